"""What every engine must do."""

from itertools import islice

import numpy as np
import pytest

from benchmarks.fronts import steps_of
from rotowalk.cache import Cache
from rotowalk.engines import ENGINES, QUALITIES, create_engine
from rotowalk.engines.engine import Anchor, Span
from rotowalk.keyframes import Keyframe
from rotowalk.masks import Mask
from rotowalk.planner.running import Checkpoint
from rotowalk.planner.stretches import Known, plan
from rotowalk.video.memory import ArrayVideo
from tests.clips import empty_ground, iou, moving_shapes
from tests.tracks import Memory, anchor, steps

pytestmark = pytest.mark.parametrize("name", ENGINES)


def worst_iou(found, truths):
    height, width = truths[0].shape
    return min(
        iou(result.mask.to_array(width, height), truths[step.frame] == result.object)
        for step in found
        for result in step.results
    )


@pytest.mark.parametrize("quality", QUALITIES)
def test_several_objects_are_followed_forwards(name, quality):
    images, truths = moving_shapes(5, 200, 180, objects=3)
    found = steps(name, images, Span(range(1, 5), anchor(truths, 0)), quality)
    assert [step.frame for step in found] == list(range(1, 5))
    assert all([r.object for r in step.results] == [1, 2, 3] for step in found)
    assert worst_iou(found, truths) > 0.85


def test_every_third_frame_is_followed_backwards(name):
    images, truths = moving_shapes(30)
    found = steps(name, images, Span(range(26, -1, -3), anchor(truths, 29)))
    assert [step.frame for step in found] == list(range(26, -1, -3))
    assert worst_iou(found, truths) > 0.85


def test_a_large_object_in_a_large_frame_has_a_full_resolution_mask(name):
    images, truths = moving_shapes(4, 1280, 720)
    assert worst_iou(steps(name, images, Span(range(1, 4), anchor(truths, 0))), truths) > 0.97


def test_between_two_keyframes_both_count(name):
    images, truths = moving_shapes(21, objects=2)
    # The two ends disagree on which shape is the object.
    known = Known({n: Mask.from_array(truths[n] == k) for n, k in ((0, 1), (20, 2))})
    engine = create_engine(name, "fast", ArrayVideo(images), None)
    found = {step.frame: step for step in Memory().steps(engine, plan({1: known}, range(21)))}
    assert sorted(found) == list(range(1, 20))
    for frame, shape in (1, 1), (3, 1), (17, 2), (19, 2):
        assert iou(found[frame].results[0].mask.to_array(160, 120), truths[frame] == shape) > 0.85


def test_twins_that_touch_keep_their_own_pixels(name):
    (ground, *_), (shape, *_) = moving_shapes(1)
    ground = np.tile(ground[:20], (6, 1, 1))
    assert not shape[:20].any()
    ys, xs = np.mgrid[:120, :160]
    images, truths = [], []
    for n in range(12):
        gap = 12 + 2 * abs(n - 6)
        labels = sum(
            k * (np.hypot(xs - 80 - d, ys - 60) < 13) for k, d in ((1, -gap), (2, gap + 1))
        )
        truths.append(np.minimum(labels, 2).astype(np.uint8))
        images.append(np.where(labels[..., None] > 0, (230, 60, 40), ground).astype(np.uint8))
    found = steps(name, images, Span(range(1, 12), anchor(truths, 0)))
    assert worst_iou(found, truths) > 0.7


def test_an_object_that_leaves_gets_an_empty_mask(name):
    wide, truths = moving_shapes(1, 400, 120)
    x1 = Mask.from_array(truths[0] > 0).box.x1
    starts = range(0, x1 + 40, 4)
    images = [wide[0][:, x : x + 160].copy() for x in starts]
    truths = [truths[0][:, x : x + 160] for x in starts]
    found = steps(name, images, Span(range(1, len(images)), anchor(truths, 0)))
    assert worst_iou(found[:2], truths) > 0.85
    assert not any(step.results[0].mask for step in found[-5:])


@pytest.mark.parametrize(("width", "height"), [(1, 1), (2, 3), (300, 5), (5, 300), (33, 47)])
def test_flat_frames_of_any_shape_give_masks_inside_the_frame(name, width, height):
    images = [np.full((height, width, 3), 90, np.uint8)] * 3
    for pixels in np.ones((1, 1), bool), np.ones((height, width), bool):
        found = steps(name, images, Span(range(1, 3), Anchor(0, {1: Mask.from_array(pixels)})))
        for (result,) in (step.results for step in found):
            assert result.mask.to_array(width, height).sum() == result.mask.area
            assert 0 <= result.confidence <= 1
            assert result.uncertainty >= 0
            assert 0 <= result.spot[0] < width
            assert 0 <= result.spot[1] < height


def test_renumbering_objects_renumbers_the_results(name):
    images, truths = moving_shapes(3, objects=2)
    seed = anchor(truths, 0)
    swapped = Anchor(0, {7: seed.masks[2], 9: seed.masks[1]})
    one, other = (steps(name, images, Span(range(1, 3), each))[-1] for each in (seed, swapped))
    assert [r.mask for r in one.results] == [r.mask for r in other.results[::-1]]


def test_a_resumed_run_equals_one_that_was_not_interrupted(name):
    def events(checkpoint=None):
        engine = create_engine(name, "fast", ArrayVideo(images), None, refine=True)
        return Memory().events(engine, plan(known, range(50)), checkpoint)

    images, truths = moving_shapes(50, 96, 80, objects=2)
    known = {k: Known({n: anchor(truths, n).masks[k] for n in (0, 49)}) for k in (1, 2)}
    whole = events()
    checkpoint = next(event for event in whole if isinstance(event, Checkpoint))
    expected = list(islice(whole, 10))
    whole.close()

    assert list(islice(events(checkpoint), 10)) == expected != []


@pytest.mark.parametrize("lost", [False, True])
def test_tracking_goes_on_from_a_computed_mask_or_from_none(name, lost):
    images, truths = moving_shapes(40)
    masks = {1: Mask.empty()} if lost else anchor(truths, 30).masks
    seed = Anchor(30, masks, {1: Keyframe(0, 1, anchor(truths, 0).masks[1])})
    assert worst_iou(steps(name, images, Span(range(31, 40), seed))[5 * lost :], truths) > 0.85


def test_the_cache_changes_no_result(name, tmp_path):
    images, truths = moving_shapes(4)
    span = Span(range(1, 4), anchor(truths, 0))
    cache = Cache(tmp_path, 10**8)
    plain, first, second = (steps(name, images, span, cache=c) for c in (None, cache, cache))
    assert plain == first == second


def test_a_span_is_read_as_it_is_tracked(name):
    images, truths = moving_shapes(2)
    asked = set()

    class Endless(list):
        def __len__(self):
            return 1_000_000

        def __getitem__(self, n):
            asked.add(n)
            return images[n % 2]

    engine = create_engine(name, "balanced", ArrayVideo(Endless()), None)
    span = Span(range(1, 1_000_000), anchor(truths, 0))
    tracking = steps_of(engine.front(span), span.frames)
    assert [step.frame for step in islice(tracking, 5)] == [1, 2, 3, 4, 5]
    tracking.close()
    assert len(asked) < 30


def test_a_tiny_object_does_not_wear_away(name):
    ys, xs = np.mgrid[:90, :120]
    noise = np.random.default_rng(0).normal(0, 2, (60, 90, 120, 3))
    dots = [np.clip(3.3 - np.hypot(xs - 20 - 1.3 * n, ys - 45), 0, 1) for n in range(60)]
    images = list((140 - 110 * np.array(dots)[..., None] + noise).astype(np.uint8))
    truths = [(dot > 0.5).astype(np.uint8) for dot in dots]
    assert worst_iou(steps(name, images, Span(range(1, 60), anchor(truths, 0))), truths) > 0.5


def test_an_object_that_is_hidden_for_a_moment_is_found_again(name):
    images, truths = moving_shapes(20)
    for n in range(8, 12):
        images[n] = empty_ground()
    found = steps(name, images, Span(range(1, 20), anchor(truths, 0)))
    assert not found[9].results[0].mask
    assert worst_iou(found[-6:], truths) > 0.85
