"""What every engine must make of clicks, boxes and scribbles."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rotowalk.engines import ENGINES, create_engine
from rotowalk.errors import BadPrompt
from rotowalk.keyframes import Point, Prompt
from rotowalk.masks import Box, Mask
from rotowalk.video.memory import ArrayVideo
from tests.clips import iou, middle_of, moving_shapes

pytestmark = pytest.mark.parametrize("name", ENGINES)

(IMAGE,), (TRUTH,) = moving_shapes(1, 320, 240, objects=2)
ONE, TWO = TRUTH == 1, TRUTH == 2


def outline(name, prompt, image=IMAGE):
    mask = create_engine(name, "balanced", ArrayVideo([image]), None).outline(0, prompt)
    pixels = mask.to_array(image.shape[1], image.shape[0])
    assert pixels.sum() == mask.area
    return pixels


def test_one_click_gives_the_object(name):
    assert iou(outline(name, Prompt((Point(*middle_of(TWO)),))), TWO) > 0.9


def test_a_click_on_an_animal_does_not_give_its_arena(name):
    ys, xs = np.mgrid[:480, :640]
    animal = np.hypot((xs - 290) / 1.6, ys - 220) < 12
    grey = np.where(np.hypot(xs - 320, ys - 240) < 200, 170.0, 40.0)
    grey -= 130 * cv2.GaussianBlur(animal.astype(float), (0, 0), 1.5)
    image = np.dstack([grey.astype(np.uint8)] * 3)
    assert iou(outline(name, Prompt((Point(290, 220),)), image), animal) > 0.75


def test_a_small_object_in_a_4k_frame_is_outlined_in_full_detail(name):
    image = np.full((2160, 3840, 3), 200, np.uint8)
    cv2.circle(image, (3000, 500), 9, (30, 30, 30), -1)
    assert iou(outline(name, Prompt((Point(3000, 500),)), image), image[..., 0] < 100) > 0.85


def test_a_loose_box_gives_the_object(name):
    assert iou(outline(name, Prompt(box=Mask.from_array(ONE).box.grown(5))), ONE) > 0.9


@pytest.mark.parametrize("with_background", [True, False])
def test_scribbles_are_completed(name, with_background):
    rows = (np.arange(240) % 12 == 0)[:, None]
    inside = Mask.from_array(rows & (cv2.erode(ONE.view(np.uint8), np.ones((9, 9))) > 0))
    outside = Mask.from_array(TWO & with_background)
    assert iou(outline(name, Prompt(inside=inside, outside=outside)), ONE) > 0.9


def test_a_click_adds_a_missed_part_and_leaves_the_rest(name):
    x, _ = middle_of(ONE)
    left = ONE & (np.arange(320) < x + 8)
    click = Point(*middle_of(ONE & ~left))
    found = outline(name, Prompt((click,), base=Mask.from_array(left)))
    assert iou(found, ONE) > 0.9
    assert found[left].all()


def test_an_excluding_click_takes_a_bystander_off_a_mask(name):
    click = Point(*middle_of(TWO), include=False)
    assert np.array_equal(outline(name, Prompt((click,), base=Mask.from_array(ONE | TWO))), ONE)


def test_an_excluding_click_takes_a_leak_off_a_mask(name):
    x, y = middle_of(ONE)
    leak = np.zeros_like(ONE)
    right = Mask.from_array(ONE).box.x1
    leak[y - 10 : y + 10, x : right + 25] = True
    click = Point(right + 12, y, include=False)
    assert iou(outline(name, Prompt((click,), base=Mask.from_array(ONE | leak))), ONE) > 0.93


clicks = st.builds(Point, st.integers(0, 319), st.integers(0, 239), st.booleans())


@settings(max_examples=3)
@given(st.lists(clicks, min_size=2, max_size=3))
def test_every_click_is_obeyed_however_the_list_was_reached(name, more):
    points = (Point(*middle_of(ONE)), *more)
    found = outline(name, Prompt(points))
    for (x, y), include in {(p.x, p.y): p.include for p in points}.items():
        assert found[y, x] == include

    engine = create_engine(name, "balanced", ArrayVideo([IMAGE]), None)
    masks = [engine.outline(0, Prompt(points[: n + 1])) for n in range(len(points))]
    assert masks[-1] == Mask.from_array(found)


@pytest.mark.parametrize(("width", "height"), [(1, 1), (300, 2), (3, 300), (64, 64)])
def test_a_flat_frame_of_any_shape_still_gives_a_mask(name, width, height):
    image = np.zeros((height, width, 3), np.uint8)
    dot = Mask.from_array(np.ones((1, 1), bool))
    for prompt in Prompt((Point(0, 0),)), Prompt(box=Box(0, 0, 1, 1)), Prompt(inside=dot):
        assert outline(name, prompt, image)[0, 0]
    assert outline(name, Prompt(box=Box(-9, -9, 999, 999)), image).any()


@pytest.mark.parametrize(
    ("prompt", "message"),
    [
        (Prompt((Point(320, 5),)), "320,5 is outside the frame, which is 320x240"),
        (Prompt((Point(5, 5, include=False),)), "nothing marks the object"),
        (Prompt(box=Box(50, 50, 20, 80)), "is empty"),
        (Prompt(box=Box(400, 0, 500, 80)), "is outside the frame"),
    ],
)
def test_a_prompt_that_cannot_work_says_why(name, prompt, message):
    with pytest.raises(BadPrompt, match=message):
        outline(name, prompt)


def test_a_box_around_thin_legs_leaves_out_the_plain_wall_behind_them(name):
    image = np.full((240, 320, 3), 150, np.uint8)
    cv2.circle(image, (160, 120), 9, (20, 20, 20), -1)
    for foot in (110, 60), (210, 60), (110, 180), (210, 180):
        cv2.line(image, (160, 120), foot, (20, 20, 20), 3)
    truth = image[..., 0] < 100
    assert iou(outline(name, Prompt(box=Mask.from_array(truth).box), image), truth) > 0.7
