"""What is particular to `focus`: when it saves the network a look, and when it must not."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import entr, expit

from rotowalk.engines import create_engine
from rotowalk.engines.engine import Anchor, Span
from rotowalk.engines.focus.carrying import Carried, Seen, between
from rotowalk.engines.focus.expectation import weighed
from rotowalk.engines.focus.lookalikes import Claim, stolen, without
from rotowalk.engines.focus.sightings import Sighting, settle
from rotowalk.engines.focus.windows import Window
from rotowalk.engines.scenes import is_cut
from rotowalk.engines.spots import entropy
from rotowalk.keyframes import Point, Prompt
from rotowalk.masks import Box, Mask
from rotowalk.sam.grid import SIDES
from rotowalk.sam.network import Network
from rotowalk.video.demo import DEMO_CLIP
from rotowalk.video.memory import ArrayVideo
from rotowalk.video.reading import open_video
from tests.clips import BACKGROUND, empty_ground, iou, middle_of, moving_shapes
from tests.tracks import steps


@pytest.fixture
def looks(monkeypatch):
    pictures, encode = [], Network.encode
    monkeypatch.setattr(Network, "encode", lambda self, p: pictures.append(p) or encode(self, p))
    return pictures


def track(images, first):
    found = steps(
        "focus", images, Span(range(1, len(images)), Anchor(0, {1: Mask.from_array(first)}))
    )
    return [first, *(step.masks[1].to_array(*first.shape[::-1]) for step in found)]


def test_smooth_motion_saves_the_network_many_looks(looks):
    images, truths = moving_shapes(41, 400, 300)
    masks = track(images, truths[0] > 0)
    assert min(map(iou, masks, (truth > 0 for truth in truths), strict=True)) > 0.9
    assert len(looks) < 0.6 * len(images)


def test_what_is_hidden_on_one_side_is_carried_from_the_other():
    (image,), (shape,) = moving_shapes(1, 320, 240)
    whole = Mask.from_array(shape > 0)
    post = Mask.filling(Box(whole.box.x0 + 30, 0, whole.box.x0 + 44, 240))
    covered = image.copy()
    covered[post.box.slices] = 250
    seen = Seen(image, Sighting.of(whole)), Seen(covered, Sighting.of(whole - post))
    for picture, expected in (image, whole), (covered, whole - post):
        found = between(*seen, picture, 0.5, 256).sighting.mask
        assert (found & post).area == pytest.approx((expected & post).area, abs=0.2 * 14 * 68)


def test_a_rough_look_gets_its_edges_from_the_flow_and_keeps_what_is_new():
    true, limb = Mask.filling(Box(40, 40, 100, 100)), Mask.filling(Box(100, 55, 140, 85))
    window = Box(0, 0, 160, 160)

    def seen(mask):
        logits = np.where(mask.crop(window), 6, -6).astype(np.float32)
        return Sighting(window, cv2.GaussianBlur(logits, (0, 0), 3), 0.9)

    carried = Carried(seen(true), np.ones((160, 160), np.float32), 0.9)
    rough = Mask.filling(true.box.grown(2)) | limb
    joined = carried.joined(seen(rough)).mask
    assert (joined & limb).area > 0.85 * limb.area
    assert (joined - limb - true).area < 0.7 * (seen(rough).mask - limb - true).area


def test_a_blink_between_two_looks_is_not_painted_over():
    (image,), (truth,) = moving_shapes(1)
    images = [image] * 25
    images[19] = empty_ground()
    masks = track(images, truth > 0)
    assert [n for n, mask in enumerate(masks) if iou(mask, truth > 0) < 0.9] == [19]


def test_an_object_that_returns_far_away_is_found():
    (ground,), (shape,) = moving_shapes(1)
    sprite = Mask.from_array(shape > 0)
    images = [np.full((240, 480, 3), BACKGROUND, np.uint8) for _ in range(60)]
    truths = [np.zeros((240, 480), bool) for _ in images]
    for n in *range(3), *range(8, 60):
        box = sprite.box.moved(10, 10) if n < 3 else sprite.box.moved(380, 110)
        truths[n][box.slices] = sprite.pixels
        images[n][truths[n]] = ground[shape > 0]
    masks = track(images, truths[0])
    assert not any(mask.any() for mask in masks[3:8])
    assert iou(masks[-1], truths[-1]) > 0.9


def test_a_change_of_light_is_no_cut():
    image = open_video(DEMO_CLIP).frame(0)
    assert not is_cut(image, image // 3)
    assert is_cut(image, empty_ground(*image.shape[1::-1]))


@pytest.mark.parametrize("tracked", [(1,), (1, 2)])
def test_an_object_that_changes_is_not_left_for_a_twin_that_looks_as_it_did(tracked):
    (picture,), (shape,) = moving_shapes(1)
    sprite, skin = Mask.from_array(shape > 0), picture[shape > 0]
    images, truths = [empty_ground(240, 140) for _ in range(12)], np.zeros((12, 140, 240), int)
    for n, image in enumerate(images):
        for k, place in (1, (100, 45)), (2, (max(105, 205 - 20 * n), 84)):
            there = sprite.centred(*place).to_array(240, 140)
            image[there], truths[n][there] = skin * (0.6 if k == 1 and n > 6 else 1), k
    first = {k: Mask.from_array(truths[0] == k) for k in tracked}
    overlaps = [
        iou(result.mask.to_array(240, 140), truths[step.frame] == result.object)
        for step in steps("focus", images, Span(range(1, 12), Anchor(0, first)))
        for result in step.results
    ]
    assert len(overlaps) == 11 * len(tracked)
    assert min(overlaps) > 0.8


def strip(start, stop):
    return Mask.from_array(np.ones((10, stop - start), bool), start, 0)


@pytest.mark.parametrize(
    ("ours", "theirs", "hidden"),
    [
        # Each is what was found, and what was expected.
        ([(0, 20), (0, 20)], [(20, 40), (20, 40)], (0, 0)),
        ([(20, 40), (0, 20)], [(20, 40), (20, 40)], (20, 40)),
        ([(0, 40), (0, 20)], [(20, 40), (20, 40)], (20, 40)),
        ([(0, 20), (0, 20)], [(0, 40), (20, 40)], (0, 0)),
        ([(0, 40), (0, 20)], [(0, 40), (20, 40)], (20, 40)),
        ([(0, 32), (0, 20)], [(0, 32), (12, 32)], (0, 0)),
    ],
    ids=["side by side", "jumped", "has both", "they have both", "both have both", "crossing"],
)
def test_another_object_is_painted_out_only_where_it_is_clearly_theirs(ours, theirs, hidden):
    claims = (Claim(*(strip(*ends) for ends in each)) for each in (ours, theirs))
    assert stolen(*claims) == strip(*hidden)


def test_what_is_painted_out_takes_the_colour_around_it():
    plain = np.full((30, 60, 3), BACKGROUND, np.uint8)
    marked = plain.copy()
    marked[:10, 20:40] = 255
    assert np.array_equal(without(marked, strip(20, 40)), plain)


def test_a_click_that_was_anticipated_on_a_mask_encodes_nothing(looks):
    (image,), (truth,) = moving_shapes(1, 640, 480, objects=2)
    base = Mask.from_array(truth > 0)
    engine = create_engine("focus", "balanced", ArrayVideo([image]), None)
    engine.anticipate(0, base)
    engine.outline(0, Prompt((Point(*middle_of(truth == 2), include=False),), base=base))
    assert len(looks) == 1


def test_an_excluding_click_far_away_leaves_a_first_click_the_whole_object():
    video = open_video(DEMO_CLIP)
    engine = create_engine("focus", "balanced", video, None)
    click, far = Point(470, 292), Point(215, 150, include=False)
    alone, both = (engine.outline(0, Prompt(points)) for points in ((click,), (far, click)))
    assert alone.area > 1000
    assert both == alone


@given(st.floats(-40, 40, width=32))
def test_a_pixels_uncertainty_is_the_entropy_of_its_label(logit):
    expected = entr(expit(logit)) + entr(expit(-logit))
    assert entropy(np.float32(logit)) == pytest.approx(expected, abs=1e-5)


@given(st.integers(0, 2**32 - 1), st.integers(2, 4))
def test_settled_masks_share_no_pixel_and_lose_none(seed, count):
    rng = np.random.default_rng(seed)
    sightings = {}
    for k in range(1, count + 1):
        box = Box(0, 0, 40, 30).moved(*rng.integers(0, 20, 2).tolist())
        sightings[k] = Sighting(box, rng.normal(1, 4, (8, 10)).astype(np.float32), 1.0)
    settled = sum(mask.to_array(60, 50).astype(int) for mask in settle(sightings).values())
    claimed = np.any([each.mask.to_array(60, 50) for each in sightings.values()], axis=0)
    assert np.array_equal(settled, claimed)


@given(st.integers(1, 8000), st.integers(1, 8000))
def test_any_box_is_shown_on_a_grid_of_bounded_size(width, height):
    grid = Window.showing(Box(0, 0, width, height), 448).grid
    assert set(grid) <= set(SIDES)
    assert np.prod(grid.pixels) < 1.35 * 448**2


def test_a_speck_far_from_the_object_is_dropped_and_a_piece_beside_it_is_kept():
    logits = np.full((40, 80), -8, np.float32)
    logits[10:30, 10:30] = logits[20:22, 32:34] = logits[2:4, 70:72] = 8
    seen = Sighting(Box(0, 0, 80, 40), logits, 1.0)
    assert weighed(seen, Mask.from_array(np.ones((20, 20), bool), 10, 10)).mask.box == (
        10,
        10,
        34,
        30,
    )
