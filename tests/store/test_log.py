from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rotowalk.errors import BadInput, Conflict, EditConflict, NotFound, NothingToReverse
from rotowalk.store import edits, identities, log, range_edits, sessions
from rotowalk.store.states import EditKind
from tests.store.bench import Bench, dot

TRAITS = [{"name": "a"}, {"category": "fly", "colour": "#010203"}, {"attributes": {"sex": "f"}}]

number, frame = st.integers(1, 2), st.sampled_from([0, 10, 64, 70, 190])
wanted = st.tuples(frame, st.sampled_from([None, 12, 64, 130]))
both = st.sampled_from([(1, 2), (2, 1), (1, 3)])
action = st.one_of(
    st.tuples(st.just(edits.mark), frame, number.map(lambda k: {k: edits.Drawing(dot(k))})),
    st.tuples(st.sampled_from([edits.unmark, edits.confirm, range_edits.dismiss]), frame, number),
    st.tuples(st.just(edits.describe), number, st.sampled_from(TRAITS)),
    st.tuples(st.just(range_edits.clear), number, wanted),
    st.tuples(
        st.just(range_edits.set_attribute),
        number,
        wanted,
        st.tuples(st.just("pose"), st.sampled_from(["up", "down", None])),
    ),
    st.tuples(st.just(sessions.configure), st.sampled_from([{"quality": "best"}, {"stop": 150}])),
    st.tuples(st.just(edits.remove), number),
    st.tuples(
        st.sampled_from([range_edits.set_absent, range_edits.set_locked]),
        number,
        wanted,
        st.booleans(),
    ),
    st.tuples(st.just(identities.swap), both, wanted),
    st.tuples(st.just(identities.split), number, frame, st.none()),
    st.tuples(st.just(identities.merge), both),
)


def state(bench):
    return [
        (replace(t, computed=[], freshness=None), t.untracked, bench.masks(k))
        for k, t in bench.tracks().items()
    ]


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(action, min_size=4, max_size=8))
def test_undo_and_redo_bring_back_exactly_what_there_was_however_it_was_tracked_since(
    store, actions
):
    bench = Bench(store)
    bench.mark(5, 1)
    bench.mark(100, 2)
    bench.propagate()
    history = [state(bench)]
    for row, (edit, *args) in enumerate(actions, 1):
        revision = bench.do(lambda _, session: session.revision)
        with suppress(BadInput, Conflict, NotFound):
            bench.edit(edit, *args)
            bench.propagate(10 * row)
        if bench.do(lambda _, session: session.revision) > revision:
            history.append(state(bench))
        assert state(bench) == history[-1]
    for kind, states in (EditKind.UNDO, history[-2::-1]), (EditKind.REDO, history[1:]):
        for expected in states:
            bench.edit(log.reverse, kind)
            assert state(bench) == expected
    with pytest.raises(NothingToReverse):
        bench.edit(log.reverse, EditKind.REDO)


def test_undoing_a_change_of_settings_brings_back_the_settings_and_their_masks(bench):
    bench.mark(0)
    bench.propagate(row=1)
    bench.edit(sessions.configure, {"quality": "best"})
    bench.propagate(row=2)
    bench.edit(log.reverse, EditKind.UNDO)
    assert bench.do(lambda _, session: session.quality) == "fast"
    assert (bench.masks(1)[150], bench.tracks()[1].stale) == (dot(150, 1), [])


def test_changes_to_different_settings_or_traits_do_not_conflict(bench):
    bench.mark(0)
    for edit, *one, other, same in [
        (sessions.configure, {"quality": "best"}, {"refine": True}, {"quality": "balanced"}),
        (edits.describe, 1, {"category": "a"}, {"colour": "#000000"}, {"category": "b"}),
    ]:
        bench.edit(edit, *one, seen=1)
        bench.edit(edit, *one[:-1], other, seen=1)
        with pytest.raises(EditConflict):
            bench.edit(edit, *one[:-1], same, seen=1)


def test_an_edit_of_a_range_conflicts_with_later_changes_within_it(bench):
    bench.mark(0)
    bench.mark(50)
    bench.edit(range_edits.set_absent, 1, (60, 70), True, seen=1)
    with pytest.raises(EditConflict, match="object 1 has changed on frame 50"):
        bench.edit(range_edits.set_absent, 1, (40, 55), True, seen=1)
    with pytest.raises(EditConflict, match="on frame 65"):
        bench.mark(65, seen=2)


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
    bench.edit(edits.describe, 1, {"name": "fly"}, seen=1)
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
