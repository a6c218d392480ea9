import random
from contextlib import suppress

from rotowalk.errors import RotowalkError
from rotowalk.store import edits, history, identities, log, range_edits
from rotowalk.store.states import EditKind
from tests.store.bench import FRAMES


def state(bench):
    return {k: (track, bench.masks(k)) for k, track in bench.tracks().items()}


def test_any_revision_comes_back_with_the_masks_that_the_next_edit_found(bench):
    pick, states = random.Random(0), {}
    for turn in range(16):
        if any(track.drawings for track in bench.tracks().values()):
            bench.propagate(row=3 * turn)
        states[bench.do(lambda _, session: session.revision)] = state(bench)
        k, (start, stop) = pick.choice([1, 2]), sorted(pick.sample(range(FRAMES), 2))
        action = pick.choice(
            [
                (range_edits.set_absent, k, (start, stop), True),
                (range_edits.clear, k, (start, stop)),
                (identities.swap, (1, 2), (start, stop)),
                (edits.describe, k, {"name": str(turn)}),
                (edits.remove, k),
                (log.reverse, EditKind.UNDO),
                *[None] * 4,
            ]
        )
        with suppress(RotowalkError):
            bench.edit(*action) if action else bench.mark(start, k)
    assert len(states) > 8
    for revision in pick.sample(sorted(states), 5):
        before = state(bench)
        bench.edit(history.restore, revision)
        assert state(bench) == states[revision]
        bench.edit(log.reverse, EditKind.UNDO)
        assert state(bench) == before
