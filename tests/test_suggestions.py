from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotowalk.guide.readings import READING
from rotowalk.guide.suggestions import MIN_SPACING, suggest


def readings(uncertainties, areas=100, number=1):
    table = np.zeros(len(uncertainties), READING)
    table["frame"] = table["x"] = np.arange(len(table))
    table["object"], table["area"], table["uncertainty"] = number, areas, uncertainties
    return table


def test_nothing_tracked_or_nothing_uncertain_gives_no_suggestion():
    assert suggest(readings([])) == suggest(readings([0, 0, 0], areas=0)) == []


@given(st.lists(st.integers(1, 500), min_size=1, max_size=80, unique=True))
def test_suggestions_come_best_first_and_are_spread_out(uncertainties):
    found = suggest(readings(uncertainties)[::-1])
    assert found[0].frame == found[0].x
    scores = [suggestion.score for suggestion in found]
    assert scores == sorted(scores, reverse=True)
    assert all(abs(a.frame - b.frame) > MIN_SPACING for a, b in combinations(found, 2))


def test_a_small_object_in_trouble_comes_before_a_large_one_that_is_fine():
    both = np.concatenate([readings([900], 90_000, number=1), readings([50], 100, number=2)])
    assert [suggestion.object for suggestion in suggest(both)] == [2, 1]


def test_a_lost_stretch_is_suggested_once_where_it_meets_the_last_mask():
    areas = np.array([0] * 20 + [100] * 20 + [0] * 20)
    found = suggest(readings(np.where(areas, 5, 70), areas))
    assert [(s.frame, s.reason) for s in found[:2]] == [(19, "lost here"), (40, "lost here")]
    assert {s.reason for s in found[2:]} == {"unsure edge"}


def test_each_stretch_of_trouble_gets_one_suggestion():
    frames = np.arange(100)
    two_hills = 100 - np.minimum(abs(frames - 20), abs(frames - 70) + 10)
    assert [suggestion.frame for suggestion in suggest(readings(two_hills))] == [20, 70]


@pytest.mark.parametrize("step", [1, 3])
def test_of_equally_uncertain_frames_the_furthest_from_keyframes_comes_first(step):
    table = readings([50] * 30)
    table["frame"] *= step
    assert suggest(np.delete(table, [0, 6, 20, 27]))[0].frame == 13 * step


def test_a_stretch_of_trouble_comes_before_a_worse_frame_beside_a_keyframe():
    uncertainties = np.full(40, 10)
    uncertainties[1], uncertainties[24:31] = 60, 40
    assert suggest(readings(uncertainties)[1:])[0].frame == 27


def test_one_bad_frame_among_good_ones_comes_first():
    uncertainties = np.full(60, 10)
    uncertainties[33] = 20
    assert suggest(readings(uncertainties)[1:])[0].frame == 33
