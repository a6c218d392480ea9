"""Absences, locks, and the edits that say which object is which."""

import pytest

from rotowalk.errors import BadInput, Conflict, Locked, NotTracked
from rotowalk.store import edits, identities, range_edits, sessions
from tests.store.bench import FRAMES, dot


@pytest.fixture
def two(bench):
    """Objects 1 and 2 as dots in rows 0 and 1, each with a keyframe on frame 0."""
    for number in 1, 2:
        bench.mark(0, number, dot(0, number - 1))
    bench.propagate()
    return bench


def rows(bench, number):
    masks = bench.masks(number)
    return [masks[n].box.y0 if n in masks else None for n in range(FRAMES)]


def test_an_absence_takes_the_masks_and_keyframes_there_and_leaves_the_rest_fresh(two):
    two.edit(edits.confirm, 70, 1)
    two.edit(range_edits.set_absent, 1, (50, 140), True)
    assert rows(two, 1) == [0] * 50 + [None] * 90 + [0] * 60
    assert (two.tracks()[1].keyframes, two.tracks()[1].untracked) == ([0], [])

    two.edit(range_edits.set_absent, 1, (100, None), False)
    assert two.tracks()[1].untracked == [(100, 140)]


def test_a_mark_within_an_absence_shows_the_object_on_that_frame(two):
    two.edit(range_edits.set_absent, 1, (50, 140), True)
    two.mark(60)
    assert two.tracks()[1].absent == [(50, 60), (61, 140)]


def test_an_absence_may_not_take_the_last_keyframe(two):
    with pytest.raises(Conflict, match="every keyframe"):
        two.edit(range_edits.set_absent, 1, (0, 10), True)


def test_locked_masks_outlast_corrections_and_new_settings_until_they_are_unlocked(two):
    two.edit(range_edits.set_locked, 1, (50, 100), True)
    two.mark(20)
    assert two.tracks()[1].untracked == [(1, 20), (21, 50)]
    two.edit(sessions.configure, {"quality": "best"})
    two.propagate(row=5)
    assert rows(two, 1)[21:] == [5] * 29 + [0] * 50 + [5] * 100

    two.edit(range_edits.set_locked, 1, (0, None), False)
    assert two.tracks()[1].untracked == [(50, 100)]


@pytest.mark.parametrize(
    "edit",
    [
        (edits.mark, 60, {1: edits.Drawing(dot(0))}),
        (edits.unmark, 0, 1),
        (range_edits.set_absent, 1, (90, 120), True),
        (identities.swap, (2, 1), (99, None)),
        (identities.split, 1, 10, None),
        (identities.merge, (2, 1)),
        (sessions.configure, {"step": 2}),
    ],
)
def test_no_edit_changes_a_locked_mask(two, edit):
    two.edit(range_edits.set_locked, 1, (50, 100), True)
    with pytest.raises(Locked, match="unlock"):
        two.edit(*edit)


def test_only_masks_that_there_are_can_be_locked_or_confirmed(bench):
    bench.mark(0)
    for edit in (range_edits.set_locked, 1, (1, 5), True), (edits.confirm, 1, 1):
        with pytest.raises(NotTracked, match="frame 1"):
            bench.edit(*edit)
    bench.edit(range_edits.set_locked, 1, (0, None), True)
    assert bench.tracks()[1].locked == [(0, 1)]


def test_clearing_a_range_with_the_only_keyframe_keeps_the_masks_around_it(two):
    two.edit(range_edits.clear, 1, (0, 50))
    track = two.tracks()[1]
    assert (track.keyframes, track.untracked) == ([50], [(0, 50)])
    assert two.masks(1) == {n: dot(n) for n in range(50, FRAMES)}


def test_attributes_of_frames_have_one_value_there_and_go_with_the_masks(two):
    two.edit(range_edits.set_attribute, 1, (10, 100), ("pose", "up"))
    two.edit(range_edits.set_attribute, 1, (40, 60), ("pose", "down"))
    two.edit(range_edits.set_attribute, 1, (90, None), ("pose", None))
    two.edit(identities.swap, (1, 2), (50, None))
    assert [track.frame_attributes for track in two.tracks().values()] == [
        [("pose", "down", 40, 50), ("pose", "up", 10, 40)],
        [("pose", "down", 50, 60), ("pose", "up", 60, 90)],
    ]
    two.edit(identities.merge, (1, 2))
    assert two.tracks()[1].frame_attributes[0] == ("pose", "down", 40, 60)


def test_a_swap_exchanges_the_masks_and_makes_keyframes_so_that_it_lasts(two):
    two.edit(identities.swap, (1, 2), (50, 150))
    assert rows(two, 1) == [0] * 50 + [1] * 100 + [0] * 50
    assert rows(two, 2) == [1] * 50 + [0] * 100 + [1] * 50
    assert [(t.keyframes, t.untracked) for t in two.tracks().values()] == [([0, 50], [])] * 2
    with pytest.raises(BadInput, match="two objects"):
        two.edit(identities.swap, (1, 1), (0, None))


def test_a_split_gives_the_rest_to_a_new_object_and_a_merge_takes_it_back(two):
    whole = two.masks(1)
    two.edit(identities.split, 1, 130, None)
    assert rows(two, 1) == [0] * 130 + [None] * 70
    assert rows(two, 3) == [None] * 130 + [0] * 70
    assert not any(track.untracked for track in two.tracks().values())

    two.edit(identities.merge, (1, 3))
    assert (two.masks(1), list(two.tracks())) == (whole, [1, 2])
    assert (two.tracks()[1].absent, two.tracks()[1].untracked) == ([], [])


def test_a_split_that_would_leave_nothing_is_refused(two):
    with pytest.raises(NotTracked, match="object 1 would be left without any mask"):
        two.edit(identities.split, 1, 0, None)
    with pytest.raises(Conflict, match="free number"):
        two.edit(identities.split, 1, 9, 2)


def test_a_merge_has_the_pixels_of_both(two):
    two.edit(identities.merge, (2, 1))
    assert two.masks(2) == {n: dot(n, 0) | dot(n, 1) for n in range(FRAMES)}


def test_what_lies_beyond_a_narrowed_session_can_be_lifted_and_is_never_made_a_keyframe(two):
    two.edit(range_edits.set_locked, 1, (0, None), True)
    two.edit(range_edits.set_attribute, 1, (150, None), ("pose", "up"))
    assert two.tracks()[1].frame_attributes == [("pose", "up", 150, FRAMES)]
    two.edit(sessions.configure, {"stop": 100})
    two.edit(range_edits.set_locked, 1, (0, FRAMES), False)
    two.edit(range_edits.set_attribute, 1, (150, FRAMES), ("pose", None))
    two.edit(range_edits.clear, 1, (0, 100))
    track = two.tracks()[1]
    assert (track.locked, track.frame_attributes, track.keyframes) == ([], [], [])
