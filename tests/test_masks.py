import numpy as np
from hypothesis import given
from hypothesis.extra.numpy import arrays

from rotowalk.keyframes import Prompt, marks_in
from rotowalk.masks import Box, Mask

pictures = arrays(bool, (7, 11))


@given(pictures)
def test_a_mask_survives_cropping_and_storage(pixels):
    mask = Mask.from_bytes(Mask.from_array(pixels).to_bytes())
    assert np.array_equal(mask.to_array(11, 7), pixels)
    assert (mask.area, bool(mask)) == (pixels.sum(), pixels.any())


@given(pictures, pictures)
def test_union_difference_and_intersection_match_numpy(one, other):
    a, b = Mask.from_array(one), Mask.from_array(other)
    assert a | b == Mask.from_array(one | other)
    assert a - b == Mask.from_array(one & ~other)
    assert a & b == Mask.from_array(one & other)


def test_the_stored_form_is_stable():
    mask = Mask.from_bytes(bytes.fromhex("0300040006000600789c5b010000a900a9"))
    assert mask.box == Box(3, 4, 6, 6)
    assert mask.pixels.tolist() == [[True, False, True], [False, True, False]]


def test_unknown_pixels_turn_a_picture_into_scribbles():
    assert marks_in(np.array([[0, 3]], np.uint8)) == {3: Mask.from_array(np.array([[0, 1]]) > 0)}
    inside, outside = (Mask.from_array(np.array([row]) > 0) for row in ([0, 1, 0], [1, 0, 0]))
    assert marks_in(np.array([[0, 3, 255]], np.uint8)) == {
        3: Prompt(inside=inside, outside=outside)
    }
