"""The planner, with an engine that follows strips which stand still."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rotowalk import ranges
from rotowalk.engines.engine import Result, Step
from rotowalk.keyframes import Keyframe
from rotowalk.masks import Mask, paint
from rotowalk.planner.composing import shown
from rotowalk.planner.freshness import Freshness, reach
from rotowalk.planner.meetings import Kept
from rotowalk.planner.running import Checkpoint
from rotowalk.planner.stretches import Known, plan
from tests.tracks import Memory


def strip(start, stop):
    return Mask.from_array(np.ones((1, stop - start), bool), start)


RIGHT, WRONG, NONE = strip(0, 10), strip(50, 60), Mask.empty()


class Repeater:
    """Keeps the seed's masks, or the keyframes' where it has none, three frames at a time."""

    def __init__(self):
        self.spans = []

    def front(self, span):
        self.spans.append(span)
        return RepeaterFront(
            {k: m or span.seed.keyframe(k).mask for k, m in span.seed.masks.items()}
        )


class RepeaterFront:
    close = list

    def __init__(self, masks):
        self.masks, self.calls = masks, 0

    def advance(self, frames):
        self.calls += 1
        results = tuple(Result(k, mask, 1 / self.calls, 1.0) for k, mask in self.masks.items())
        return [Step(frame, results) for frame in frames[:3]]

    def save(self):
        return {"calls": np.array(self.calls)}

    def restore(self, saved):
        self.calls = int(saved["calls"])


def corrected(old, keyframes, frame, locked=()):
    """The memory and the plan after a new keyframe, where `old` has a mask for each frame."""
    barriers = ranges.union(ranges.of_frames(set(keyframes) - {frame}), locked)
    freshness = Freshness(ranges.ALL).corrected(frame, 1, reach(frame, 1, barriers))
    known = Known(keyframes, ranges.union(freshness.fresh, locked), freshness.reusable)
    memory = Memory({n: {1: Result(1, mask, 1.0, 1.0)} for n, mask in enumerate(old)})
    return memory, plan({1: known}, range(len(old)), frame)


pairs = st.lists(st.tuples(st.integers(0, 45), st.integers(0, 45)), max_size=2).map(ranges.union)
knowns = st.builds(
    Known,
    st.dictionaries(
        st.integers(0, 45), st.sampled_from([RIGHT, WRONG, NONE]), min_size=1, max_size=3
    ),
    pairs,
    pairs,
)
frame_ranges = st.builds(range, st.integers(0, 10), st.integers(11, 46), st.integers(1, 3))
OLD = {n: {k: Result(k, RIGHT, 1.0, 1.0) for k in (1, 2, 3)} for n in range(46)}


@settings(max_examples=300)
@given(st.dictionaries(st.integers(1, 3), knowns), frame_ranges, st.none() | st.integers(0, 45))
def test_each_unsettled_frame_is_claimed_once_and_only_reusable_ones_are_kept(
    known, frames, latest
):
    planned, claimed = plan(known, frames, latest), Counter()
    for event in Memory(OLD).events(Repeater(), planned):
        if isinstance(event, Step):
            claimed.update((event.frame, k) for k in event.masks)
        elif isinstance(event, Kept):
            kept = [(n, k) for n in event.frames for k in event.objects]
            assert all(ranges.containing(known[k].reusable, n) for n, k in kept)
            claimed.update(kept)
    assert claimed == Counter(
        (n, k)
        for k, each in known.items()
        for n in frames
        if n not in each.keyframes and not ranges.containing(each.settled, n)
    )


@given(st.dictionaries(st.integers(1, 3), knowns), st.none() | st.integers(0, 45))
def test_a_run_goes_on_from_any_checkpoint_though_later_steps_were_saved(known, latest):
    planned, memory = plan(known, range(46), latest), Memory(OLD)
    events = list(memory.events(Repeater(), planned))
    for at, event in enumerate(events):
        if isinstance(event, Checkpoint):
            resumed = list(memory.events(Repeater(), planned, event))
            assert [each for each in resumed if not isinstance(each, Checkpoint)] == [
                each for each in events[at:] if not isinstance(each, Checkpoint)
            ]


def test_objects_that_are_marked_on_different_frames_go_on_together():
    engine = Repeater()
    known = {1: Known({0: RIGHT}), 2: Known({0: WRONG}), 3: Known({5: RIGHT})}
    Memory().steps(engine, plan(known, range(10)))
    assert [(span.frames, *span.seed.masks) for span in engine.spans] == [
        (range(4, -1, -1), 3),
        (range(1, 6), 1, 2),
        (range(6, 10), 1, 2, 3),
    ]
    assert engine.spans[1].others(2) == {3: RIGHT}
    assert engine.spans[2].seed.masks == {1: RIGHT, 2: WRONG, 3: RIGHT}


def test_a_correction_goes_outward_and_stops_where_it_agrees():
    old = [WRONG if 450 <= n < 550 else RIGHT for n in range(1000)]
    memory, planned = corrected(old, {0: RIGHT, 500: RIGHT}, 500)
    frames = [step.frame for step in memory.steps(Repeater(), planned)]
    assert sorted(frames[:2]) == [499, 501]
    assert sorted(frames) == [*range(447, 500), *range(501, 553)]
    assert all(memory.now(n) == {1: RIGHT} for n in range(1000) if n != 500)


def test_a_correction_that_never_agrees_leaves_the_other_keyframe_its_side():
    memory, planned = corrected([RIGHT] * 101, {0: RIGHT, 100: WRONG}, 100)
    frames = [step.frame for step in memory.steps(Repeater(), planned)]
    assert frames == list(range(99, frames[-1] - 1, -1))
    assert 10 < frames[-1] < 50


def test_a_correction_stops_at_a_lock():
    memory, planned = corrected([WRONG] * 100, {50: RIGHT}, 50, locked=[(60, 70)])
    assert max(step.frame for step in memory.steps(Repeater(), planned)) == 59


def test_an_interrupted_correction_goes_on_from_where_it_was():
    freshness = Freshness(ranges.ALL).corrected(0, 1, ranges.ALL).advanced(range(1, 9), [], 1)
    memory = Memory({n: {1: Result(1, RIGHT if n < 9 else WRONG, 1, 1)} for n in range(20)})
    known = Known({0: RIGHT}, freshness.fresh, freshness.reusable)
    found = memory.steps(Repeater(), plan({1: known}, range(20)))
    assert [(step.frame, step.masks[1]) for step in found] == [(n, RIGHT) for n in range(9, 20)]


def test_an_object_stays_absent_beyond_an_empty_keyframe():
    found = Memory().steps(Repeater(), plan({1: Known({3: RIGHT, 8: NONE})}, range(12)))
    assert {step.frame: bool(step.masks[1]) for step in found} == {
        n: n < 8 for n in range(12) if n not in (3, 8)
    }


def test_an_empty_keyframe_clears_a_bystander_but_not_the_objects_return():
    old = [RIGHT] * 10 + [WRONG] * 10 + [NONE] * 10 + [RIGHT] * 10
    memory, planned = corrected(old, {0: RIGHT, 10: NONE}, 10)
    memory.steps(Repeater(), planned)
    assert [memory.now(n)[1] for n in range(11, 40)] == [NONE] * 19 + [RIGHT] * 10


@pytest.mark.parametrize("keyframe", [0, 29])
def test_an_object_is_looked_for_again_beyond_an_absence(keyframe):
    engine = Repeater()
    Memory().steps(engine, plan({1: Known({keyframe: RIGHT}, [(10, 20)])}, range(30)))
    (beyond,) = (span.seed for span in engine.spans if span.seed.frame != keyframe)
    assert (beyond.masks, beyond.keyframe(1)) == ({1: NONE}, Keyframe(keyframe, 1, RIGHT))


def test_keyframes_beat_results_the_newer_the_older_and_the_surer_the_less_sure():
    computed = [(1, 0.9, strip(0, 3)), (2, 0.5, strip(0, 4)), (3, 1.0, strip(0, 5))]
    keyframes = [Keyframe(0, 4, strip(0, 2)), Keyframe(0, 3, strip(0, 1))]
    assert paint(
        ((k, each.mask) for k, each in shown(computed, keyframes).items()), 5, 1
    ).tolist() == [[3, 4, 1, 2, 0]]
