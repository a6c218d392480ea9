import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rotowalk.store import edits, log, tracks
from rotowalk.store.errors import EditConflict, NotFound, NothingToReverse
from rotowalk.store.states import EditKind
from tests.store.bench import Bench, dot

number, frame = st.integers(1, 2), st.integers(0, 2)
action = st.one_of(
    st.tuples(st.just(edits.mark), frame, number.map(lambda k: {k: edits.Drawing(dot(k))})),
    st.tuples(st.just(edits.unmark), frame, number),
    st.tuples(st.just(edits.name), number, st.sampled_from("ab")),
    st.tuples(st.just(edits.remove), number),
    st.just((log.reverse, EditKind.UNDO)),
    st.just((log.reverse, EditKind.REDO)),
)


def state(bench):
    with bench.store.reading() as db:
        return [
            (track.number, track.name, tracks.drawings(db, bench.session, track.number))
            for track in tracks.of_session(db, bench.session)
        ]


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(action, min_size=8, max_size=20))
def test_undo_and_redo_walk_through_the_states_that_the_session_had(store, actions):
    bench, history, at = Bench(store), [[]], 0
    for edit, *args in actions:
        if edit is log.reverse:
            to = at + (1 if args == [EditKind.REDO] else -1)
            if 0 <= to < len(history):
                bench.edit(edit, *args)
                at = to
            else:
                with pytest.raises(NothingToReverse):
                    bench.edit(edit, *args)
        else:
            try:
                bench.edit(edit, *args)
            except NotFound:
                continue
            history, at = [*history[: at + 1], state(bench)], at + 1
        assert state(bench) == history[at]


def test_the_newer_keyframe_covers_the_older_also_after_an_undo(bench):
    bench.mark(0, 2, dot(5))
    bench.mark(0, 1, dot(5))
    assert bench.labels(0)[0, 5] == 1
    bench.mark(0, 2, dot(5))
    assert bench.labels(0)[0, 5] == 2
    bench.edit(log.reverse, EditKind.UNDO)
    assert bench.labels(0)[0, 5] == 1


def test_an_edit_conflicts_only_with_later_changes_to_its_object_and_frame(bench):
    bench.mark(5, 1)
    bench.mark(6, 1, seen=0)
    bench.mark(5, 2, seen=0)
    bench.edit(edits.name, 1, "fly", seen=1)
    with pytest.raises(EditConflict, match="object 1 has changed on frame 5"):
        bench.mark(5, 1, seen=0)
    with pytest.raises(EditConflict):
        bench.edit(edits.remove, 1, seen=1)
    with pytest.raises(EditConflict):
        bench.edit(log.reverse, EditKind.UNDO, seen=3)

    bench.edit(edits.remove, 2, seen=3)
    with pytest.raises(EditConflict):
        bench.mark(9, 2, seen=4)
    assert list(bench.tracks()) == [1]
