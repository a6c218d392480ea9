"""The refinement, mostly after an engine that answers with the masks that a test gives it."""

import tracemalloc
from collections import Counter
from itertools import islice, product

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.fronts import steps_of
from rotowalk.engines import ENGINES, create_engine
from rotowalk.engines.assembly import AssembledEngine
from rotowalk.engines.engine import Anchor, Result, Span, Step
from rotowalk.engines.refine.field import cut_with_pulls
from rotowalk.engines.refine.front import CHUNK, OVERLAP, RefinedFront
from rotowalk.engines.refine.patches import Edges
from rotowalk.masks import Mask
from rotowalk.video.memory import ArrayVideo
from tests.clips import iou, moving_shapes


class Scripted:
    """Both an engine and its front."""

    outline = anticipate = prepare = None
    close = list

    def __init__(self, masks_on):
        self.masks_on = masks_on
        self.taken = 0

    def front(self, span):
        return self

    def advance(self, frames):
        self.taken += 1
        masks = self.masks_on(frames[0]).items()
        return [
            Step(frames[0], tuple(Result(k, m, 1 / k, frames[0] / 3, (k, 5)) for k, m in masks))
        ]


class Frames(list):
    """Any number of frames, which counts how often each is read."""

    def __init__(self, images, length):
        super().__init__(images)
        self.length, self.reads = length, Counter()

    def __len__(self):
        return self.length

    def __getitem__(self, n):
        self.reads[n] += 1
        return super().__getitem__(n % super().__len__()).copy()


def masks_in(labels, numbers=(1,)):
    return {k: Mask.from_array(labels == k) for k in numbers}


def rough(labels):
    """As superpixels would leave them: in blocks, and a little off."""
    return labels[::4, ::4].repeat(4, 0).repeat(4, 1)


def events(images, engine, span):
    return steps_of(RefinedFront(ArrayVideo(images), span.seed, engine), span.frames)


def steps(images, engine, span):
    return list(events(images, engine, span))


def refined(image, masks):
    """What becomes of masks on a still picture, by object, as arrays."""
    span = Span(range(1, 3), Anchor(0, masks))
    results = steps([image] * 3, Scripted(lambda _: masks), span)[-1].results
    return {result.object: result.mask.to_array(*image.shape[1::-1]) for result in results}


def noise(width, height):
    return np.random.default_rng(0).integers(90, 110, (height, width, 3), np.uint8)


@pytest.mark.parametrize("frames", [range(1, 14), range(26, -1, -3), range(1, 2)])
def test_rough_masks_become_exact_and_the_readings_stay(frames):
    images, truths = moving_shapes(30, objects=2)
    start = frames.start - frames.step
    engine = Scripted(lambda n: masks_in(rough(truths[n]), (1, 2)))
    found = steps(images, engine, Span(frames, Anchor(start, masks_in(truths[start], (1, 2)))))
    assert [step.frame for step in found] == list(frames)
    for step in found:
        exact = masks_in(truths[step.frame], (1, 2)).items()
        assert step.results == tuple(Result(k, m, 1 / k, step.frame / 3, (k, 5)) for k, m in exact)


@given(seed=st.integers(0, 2**32 - 1))
def test_settling_nodes_early_gives_the_labels_of_least_energy(seed):
    random = np.random.default_rng(seed)
    edges = Edges(np.arange(8), (np.arange(8) + random.integers(1, 8, 8)) % 8, random.random(8))
    pulls = random.normal(size=8)

    def energy(labels):
        return edges.weights @ (labels[edges.first] != labels[edges.second]) - pulls @ labels

    best = min(map(np.array, product([False, True], repeat=8)), key=energy)
    assert cut_with_pulls(edges, pulls).tolist() == best.tolist()


def test_a_keyframe_decides_what_the_picture_leaves_open():
    image, square, both = noise(120, 90), np.zeros((90, 120), np.uint8), np.zeros((90, 120), bool)
    square[20:70, 30:80] = 1
    both[20:70, 30:86] = True
    image[both] = 160, 40, 40
    image[20:70, 30:80] = 200, 40, 40
    unsure = both & (np.arange(120) < 83)
    engine = Scripted(lambda _: {1: Mask.from_array(unsure)})
    for said in square > 0, both:
        span = Span(range(1, 2), Anchor(0, {1: Mask.from_array(said)}))
        (step,) = steps([image] * 3, engine, span)
        assert step.results[0].mask == Mask.from_array(said)


@pytest.mark.parametrize("name", ENGINES)
def test_it_follows_every_engine(name):
    images, truths = moving_shapes(30, 96, 80)
    span = Span(range(1, 30), Anchor(0, masks_in(truths[0])))
    front = create_engine(name, "fast", ArrayVideo(images), None, True).front(span)
    found = [step.masks[1].to_array(96, 80) for step in steps_of(front, span.frames)]
    assert min(map(iou, found, (truth == 1 for truth in truths[1:]), strict=True)) > 0.98


def test_objects_that_want_the_same_pixels_do_not_both_get_them():
    image, halves = noise(120, 90), np.zeros((90, 120), np.uint8)
    image[20:70, 20:100] = 200, 40, 40
    halves[20:70, 20:59], halves[20:70, 61:100] = 1, 2
    found = refined(image, masks_in(halves, (1, 2)))
    assert not (found[1] & found[2]).any()
    assert all(found[k][halves == k].all() for k in (1, 2))


def test_an_absent_object_stays_absent_between_frames_that_have_it():
    images, truths = moving_shapes(12)
    engine = Scripted(lambda n: masks_in(truths[n] * (n % 3 > 0)))
    found = steps(images, engine, Span(range(1, 12), Anchor(0, masks_in(truths[0]))))
    assert [bool(step.results[0].mask) for step in found] == [n % 3 > 0 for n in range(1, 12)]


@pytest.mark.parametrize(("width", "height"), [(1, 1), (2, 2), (1, 70), (100, 2), (30, 30)])
def test_an_object_that_the_picture_does_not_show_is_not_erased(width, height):
    pixels = np.zeros((90, 120), bool)
    pixels[10 : 10 + height, 10 : 10 + width] = True
    assert iou(refined(noise(120, 90), {1: Mask.from_array(pixels)})[1], pixels) > 0.5


@pytest.mark.parametrize("side", [200, 1800])
def test_a_thin_part_of_a_large_object_is_kept(side):
    image, pixels = noise(side, side), np.zeros((side, side), bool)
    pixels[10 : side // 2, 10:-10] = pixels[side // 2 : -10, side // 2] = True
    image[pixels] = 200, 40, 40
    found = refined(image, {1: Mask.from_array(pixels)})[1]
    assert found[side // 2 + 10 : -10, side // 2].all()
    assert iou(found, pixels) > 0.99


@pytest.mark.parametrize(("width", "height"), [(1, 1), (2, 3), (300, 5), (5, 300), (33, 47)])
def test_flat_frames_of_any_shape_keep_a_full_mask_and_a_dot(width, height):
    image = np.full((height, width, 3), 90, np.uint8)
    for pixels in np.ones((1, 1), bool), np.ones((height, width), bool):
        assert refined(image, {1: Mask.from_array(pixels)})[1][: len(pixels), 0].all()


def test_steps_flow_as_the_engine_makes_them_and_no_frame_is_decoded_twice():
    images, truths = moving_shapes(5)
    frames, masks = Frames(images, 10**6), masks_in(truths[0])

    def reading_ahead(video):
        engine.masks_on = lambda n: [video.frame(m) for m in range(n - 1, n + 4)] and masks
        return engine

    engine = Scripted(None)
    span = Span(range(2, 10**6), Anchor(1, masks))
    front = AssembledEngine(ArrayVideo(frames), reading_ahead, refine=True).front(span)
    for step in islice(steps_of(front, span.frames), 30):
        assert engine.taken - step.frame < CHUNK + OVERLAP
    assert set(frames.reads.values()) == {1}


def test_4k_is_refined_in_bounded_memory():
    truth = cv2.circle(np.zeros((2160, 3840), np.uint8), (1900, 1080), 1000, 1, -1)
    image = noise(3840, 2160)
    image[truth > 0] += 100
    off = {1: Mask.from_array(np.roll(truth, 20, axis=1) > 0)}
    span = Span(range(1, 10**6), Anchor(0, masks_in(truth)))
    tracking = events(Frames([image], 10**6), Scripted(lambda _: off), span)
    tracemalloc.start()
    last = next(islice(tracking, 15, None))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 450e6
    assert iou(last.results[0].mask.to_array(3840, 2160), truth > 0) > 0.995
