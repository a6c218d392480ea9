from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotowalk.engines import ENGINES
from rotowalk.guide.guide import Guide
from rotowalk.guide.readings import READING, Evidence
from rotowalk.guide.suggestions import MIN_SPACING

SIZE = 1000, 1000


def evidence(wrong, areas=100, number=1, keyframes=(0,), step=1, x=500, colour=0, **said):
    """`wrong` is the part of each frame's mask that is in doubt."""
    table = np.zeros(len(wrong), READING)
    table["frame"], table["area"] = step * np.arange(len(table)), areas
    table["wrong"], table["confidence"] = np.multiply(wrong, areas), 1 - np.array(wrong)
    table["uncertainty"], table["colour"] = 1, colour
    table["box"] = table["region"] = np.transpose(np.broadcast_arrays(x, 500, x + 10, 510))
    table = table[~np.isin(table["frame"], keyframes)]
    return Evidence(number, f"fly {number}", table, keyframes, **said)


def guide(*objects):
    return Guide(objects, "focus", SIZE)


def suggested(*objects):
    return [(each.frame, each.reason) for each in guide(*objects).suggestions()]


def bump(length, *stretches):
    wrong = np.full(length, 0.02)
    for start, stop, height in stretches:
        wrong[start:stop] = height
    return wrong


def test_nothing_tracked_gives_no_suggestion_and_no_quality():
    assert guide().suggestions() == guide(evidence([0])).suggestions() == []
    assert guide().summary().quality is None


@pytest.mark.parametrize("engine", ENGINES)
@given(
    st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 50, 100])), min_size=1, max_size=80),
    st.sets(st.integers(0, 80), min_size=1, max_size=4).map(sorted),
)
def test_suggestions_come_best_first_spread_out_and_never_on_a_keyframe(engine, rows, keyframes):
    wrong, areas = np.transpose(rows)
    twins = [evidence(wrong, each, k, keyframes) for k, each in ((1, areas), (2, areas[::-1]))]
    found = Guide(twins, engine, SIZE)
    assert all(((quality >= 0) & (quality <= 1)).all() for quality in found.qualities.values())
    scores = [each.score for each in found.suggestions()]
    assert scores == sorted(scores, reverse=True)
    for a, b in combinations(found.suggestions(), 2):
        assert a.object != b.object or abs(a.frame - b.frame) > MIN_SPACING
    assert not {each.frame for each in found.suggestions()} & set(keyframes)


def test_a_small_object_in_trouble_comes_before_a_large_one_that_is_fine():
    both = evidence([0.01] * 9, 90_000), evidence([0.5] * 9, 100, number=2)
    assert [each.object for each in guide(*both).suggestions()] == [2, 1]


def test_a_long_error_comes_before_a_short_one_that_is_as_bad():
    (first, _), (second, _), *_ = suggested(
        evidence(bump(3000, (500, 504, 0.5), (2000, 2100, 0.5)))
    )
    assert 2000 <= first < 2100
    assert 500 <= second < 504


def test_trouble_counts_against_the_masks_that_rest_on_it_until_a_keyframe_vouches_for_them():
    wrong = bump(60, (20, 25, 0.6))
    (alone,), (vouched,) = (
        guide(evidence(wrong, keyframes=k)).qualities.values() for k in ([0], [0, 59])
    )
    assert alone[40] < alone[10] - 0.05
    assert vouched[40] == pytest.approx(vouched[10], abs=0.01)


@pytest.mark.parametrize("step", [1, 3])
def test_of_equally_uncertain_frames_the_furthest_from_keyframes_comes_first(step):
    keyframes = [step * n for n in (0, 6, 20, 27)]
    assert suggested(evidence([0.1] * 30, keyframes=keyframes, step=step))[0][0] == 13 * step


LOST_TWICE = np.array([0] * 20 + [100] * 20 + [0] * 20)


def test_a_lost_stretch_is_suggested_once_where_it_meets_the_last_mask():
    found = suggested(evidence([0.02] * 60, LOST_TWICE, keyframes=[30]))
    assert found[:2] == [(19, "lost here"), (40, "lost here")]
    assert "lost here" not in dict(found[2:]).values()


@pytest.mark.parametrize("edge", [0, 2, 988])
def test_an_object_that_vanishes_is_more_worth_a_look_than_one_that_left_the_frame(edge):
    both = (evidence([0.02] * 40, LOST_TWICE[20:], k, x=x) for k, x in ((1, edge), (2, 500)))
    assert [each.object for each in guide(*both).suggestions()[:2]] == [2, 1]


@pytest.mark.parametrize(
    "answer",
    [{"dismissed": [(40, 41)]}, {"locked": [(35, 60)]}, {"keyframes": [30, 40], "absences": [40]}],
)
def test_a_loss_that_has_been_answered_does_not_come_back(answer):
    found = suggested(evidence([0.02] * 60, LOST_TWICE, **{"keyframes": [30], **answer}))
    assert [frame for frame, reason in found if reason == "lost here"] == [19]


def test_a_dismissed_edge_does_not_come_back_on_the_next_frame():
    wrong = bump(100, (48, 53, 0.5))
    ((frame, _), *_) = suggested(evidence(wrong))
    later = suggested(evidence(wrong, dismissed=[(frame, frame + 1)]))
    assert all(abs(other - frame) > MIN_SPACING for other, _ in later)


def meeting(colour=0, hidden=20, **said):
    """Two that pass each other around frame 50, where one has the `hidden` area."""
    frames, areas = np.arange(100), np.full(100, 100)
    areas[47:54] = hidden
    return (
        evidence([0.02] * 100, x=450 + frames, **said),
        evidence([0.02] * 100, areas, number=2, x=550 - frames, colour=colour),
    )


def test_twins_that_hide_one_another_are_suggested_where_they_have_parted():
    best = guide(*meeting()).suggestions()[0]
    assert (best.frame, best.object, best.reason) == (54, 2, "may have swapped with fly 1")
    assert best.region == (496, 500, 514, 510)


@pytest.mark.parametrize("case", [{"colour": 200}, {"hidden": 95}, {"keyframes": [0, 54]}])
def test_no_swap_is_suspected_of_unlike_or_undisturbed_or_confirmed_objects(case):
    assert {reason for _, reason in suggested(*meeting(**case))} == {"unsure edge"}


def test_the_summary_counts_poor_masks_and_rises_with_a_keyframe():
    wrong = bump(100, (40, 50, 0.6))
    before, after = (guide(evidence(wrong, keyframes=k)).summary() for k in ([0], [0, 60]))
    assert before.masks == after.masks == 100
    assert before.poor >= after.poor >= 10
    assert before.quality < after.quality < 1
