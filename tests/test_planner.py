from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotowalk import planner
from rotowalk.engines import DEFAULT_ENGINE, create_engine
from rotowalk.engines.engine import Checkpoint, Result, Step
from rotowalk.errors import NoKeyframe
from rotowalk.keyframes import Keyframe
from rotowalk.masks import Mask
from rotowalk.video.memory import ArrayVideo
from tests.clips import moving_shapes


def strip(start, stop):
    return Mask.from_array(np.ones((1, stop - start), bool), start)


DOT = strip(0, 1)

marks = st.dictionaries(
    st.tuples(st.integers(0, 30), st.integers(1, 3)), st.booleans(), min_size=1, max_size=8
)
ranges = st.builds(range, st.integers(0, 10), st.integers(11, 31), st.integers(1, 4))


@given(marks, ranges)
def test_each_object_gets_each_frame_once_from_its_nearest_keyframes(present, frames):
    keyframes = [Keyframe(*key, DOT if there else Mask.empty()) for key, there in present.items()]
    spans = planner.plan(keyframes, frames)

    covered = Counter((n, k) for span in spans for n in span.frames for k in span.seed.masks)
    assert covered == Counter({(n, k) for n in frames for _, k in present} - set(present))
    for span in spans:
        away = [abs(n - span.seed.frame) for n in span.frames]
        assert away == sorted(away)
        low, high = sorted([span.seed.frame, span.goal.frame if span.goal else span.frames[-1]])
        assert not any(low < n < high and k in span.seed.masks for n, k in present)


def test_objects_with_the_same_keyframes_are_tracked_together():
    keyframes = [Keyframe(0, 1, DOT), Keyframe(0, 2, DOT), Keyframe(5, 3, DOT)]
    plans = {(span.frames, *span.seed.masks) for span in planner.plan(keyframes, range(10))}
    assert plans == {(range(1, 10), 1, 2), (range(4, -1, -1), 3), (range(6, 10), 3)}


def test_only_what_a_correction_reaches_is_planned_again():
    keyframes = [Keyframe(n, 1, DOT) for n in (10, 20, 25, 40)] + [Keyframe(0, 2, DOT)]
    stale = planner.reach(25, [10, 20, 25, 40], range(50))
    assert stale == range(21, 40)
    spans = planner.plan(keyframes, range(50), {1: [stale]})
    assert [(span.frames, span.goal.frame) for span in spans] == [
        (range(21, 25), 25),
        (range(26, 40), 40),
    ]


def test_there_is_no_plan_without_a_keyframe():
    with pytest.raises(NoKeyframe):
        planner.plan([], range(10))


@pytest.fixture(scope="module")
def tracked():
    images, truths = moving_shapes(12)
    keyframes = [Keyframe(3, 1, Mask.from_array(truths[3] > 0)), Keyframe(8, 1, Mask.empty())]
    engine = create_engine(DEFAULT_ENGINE, "fast", ArrayVideo(images), None)
    spans = planner.plan(keyframes, range(12))
    return engine, spans, list(planner.run(engine, spans))


def test_an_object_stays_absent_beyond_an_empty_keyframe(tracked):
    steps = [event for event in tracked[2] if isinstance(event, Step)]
    assert {step.frame: bool(step.results[0].mask) for step in steps} == {
        n: n < 8 for n in range(12) if n not in (3, 8)
    }


def test_a_run_goes_on_from_any_checkpoint(tracked):
    engine, spans, events = tracked
    stops = [i for i, event in enumerate(events) if isinstance(event, Checkpoint)]
    assert len(stops) == 3
    for i in stops:
        assert list(planner.run(engine, spans, events[i])) == events[i + 1 :]


def test_keyframes_beat_results_the_newer_the_older_and_the_surer_the_less_sure():
    results = [
        Result(k, strip(0, stop), confidence, 0, (0, 0))
        for k, stop, confidence in ((1, 3, 0.9), (2, 4, 0.5), (3, 5, 1.0))
    ]
    keyframes = [Keyframe(0, 4, strip(0, 2)), Keyframe(0, 3, strip(0, 1))]
    assert planner.compose(results, keyframes, 5, 1).tolist() == [[3, 4, 1, 2, 0]]
