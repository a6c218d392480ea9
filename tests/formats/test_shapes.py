"""Run lengths and polygons, against the libraries that define them."""

import numpy as np
import pytest
from cvat_sdk.masks import encode_mask
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from pycocotools import mask as coco_mask
from skimage.measure import points_in_poly

from rotowalk.errors import BadMask
from rotowalk.formats import polygons, run_lengths
from rotowalk.masks import Box, Mask

pictures = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=12))


@given(pictures, st.integers(1, 40))
def test_run_lengths_are_those_of_pycocotools_both_ways(small, zoom):
    pixels = np.kron(small, np.ones((zoom, zoom), bool))
    mask, (height, width) = Mask.from_array(pixels), pixels.shape
    theirs = coco_mask.encode(np.asfortranarray(pixels, np.uint8))["counts"].decode()
    assert run_lengths.segmentation(mask, width, height)["counts"] == theirs
    assert run_lengths.mask_of(run_lengths.expand(theirs), width, height) == mask


@given(pictures.filter(np.any))
def test_run_lengths_in_a_box_are_those_of_cvat(pixels):
    *runs, x0, y0, x1, y1 = encode_mask(pixels)
    mask = Mask.from_array(pixels)
    assert Mask.from_runs(Box(x0, y0, x1 + 1, y1 + 1), runs) == mask
    assert mask.runs() == runs[: len(runs) // 2 * 2]


@pytest.mark.parametrize("counts", [[3, 4], [13, -1], [10**30, 2]])
def test_run_lengths_that_do_not_fit_are_refused(counts):
    with pytest.raises(BadMask, match="4x3"):
        run_lengths.mask_of(counts, 4, 3)


@given(st.integers(0, 10**6), st.integers(3, 12))
def test_a_polygon_covers_the_pixels_whose_centres_it_holds(seed, count):
    corners = np.random.default_rng(seed).uniform(-10, 40, (count, 2))
    centres = np.dstack(np.mgrid[:20, :30][::-1]).reshape(-1, 2) + 0.5
    expected = points_in_poly(centres, corners).reshape(20, 30)
    assert polygons.fill(corners, Box(0, 0, 30, 20)) == Mask.from_array(expected)
