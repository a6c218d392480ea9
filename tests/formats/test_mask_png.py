"""Masks as people really save them."""

import io

import cv2
import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from rotowalk.errors import BadMask
from rotowalk.formats.mask_png import read_labels, write_labels
from rotowalk.formats.palette import DAVIS_PALETTE, object_colour
from tests.clips import moving_shapes

(PHOTO,), (THREE,) = moving_shapes(1, objects=3)
ONE = (THREE == 2).astype(np.uint8)
VOID = np.where(THREE == 3, 255, THREE).astype(np.uint8)
EMPTY = np.zeros_like(ONE)
BLACK, WHITE, CLEAR = (0, 0, 0, 255), (255, 255, 255, 255), (0, 0, 0, 0)
PRIMARIES = [(0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255)]
GREYS = [(n, n, n) for n in range(256)]


def png(pixels, palette=None, **options):
    picture, file = PIL.Image.fromarray(pixels), io.BytesIO()
    if palette is not None:
        picture.putpalette(np.array(palette, np.uint8).tobytes())
    picture.save(file, "PNG", **options)
    return file.getvalue()


def painted(labels, colours):
    return np.array(colours, np.uint8)[labels]


def smooth(pixels):
    return cv2.GaussianBlur(pixels, (3, 3), 0.6)


def through_jpeg(pixels):
    return cv2.imdecode(cv2.imencode(".jpg", pixels)[1], cv2.IMREAD_UNCHANGED)


EXACT = {
    "indexed": (png(THREE, DAVIS_PALETTE), THREE),
    "indexed with unknown": (png(VOID, DAVIS_PALETTE), VOID),
    "indexed with unknown alone": (png(ONE * 255, DAVIS_PALETTE), ONE * 255),
    "indexed with a grey ramp": (png(VOID, GREYS), VOID),
    "indexed on transparent": (png(THREE, DAVIS_PALETTE, transparency=0), THREE),
    "palette, white at 255": (png(ONE * 255, GREYS), ONE),
    "palette, white first": (png(1 - ONE, [WHITE[:3], BLACK[:3]]), ONE),
    "palette, transparent second": (png(1 - ONE, [(9, 99, 9), BLACK[:3]], transparency=1), ONE),
    "palette, first unused": (
        png(ONE + 1, [WHITE[:3], BLACK[:3], (9, 99, 9)], transparency=1),
        ONE,
    ),
    "palette, anti-aliased": (png(smooth(ONE * 255), GREYS), ONE),
    "grey 0 and 255": (png(ONE * 255), ONE),
    "grey numbers": (png(THREE * 84), THREE * 84),
    "grey shades up to white": (png(THREE * 85), THREE),
    "grey, anti-aliased": (png(smooth(ONE * 255)), ONE),
    "grey, once a JPEG": (png(through_jpeg(ONE * 255)), ONE),
    "grey with alpha": (png(painted(ONE, [(255, 0), (255, 255)])), ONE),
    "1-bit": (png(ONE > 0), ONE),
    "16-bit numbers": (png(THREE.astype(np.uint16)), THREE),
    "16-bit white": (png(ONE.astype(np.uint16) * 65535), ONE),
    "RGB black and white": (png(painted(ONE, [BLACK[:3], WHITE[:3]])), ONE),
    "RGB numbers": (png(painted(THREE, GREYS)), THREE),
    "RGB primaries": (png(painted(THREE, PRIMARIES)), THREE),
    "RGB on white": (png(painted(THREE, [WHITE[:3], *PRIMARIES[1:]])), THREE),
    "RGB of DAVIS": (png(painted(THREE * 5, DAVIS_PALETTE)), THREE * 5),
    "RGB of DAVIS with void": (png(painted(VOID, DAVIS_PALETTE)), VOID % 255),
    "RGB of the editor": (png(painted(ONE, [BLACK[:3], object_colour(4)])), ONE * 4),
    "RGB, anti-aliased": (png(smooth(painted(THREE, PRIMARIES))), THREE),
    "white on transparent": (png(painted(ONE, [CLEAR, WHITE])), ONE),
    "white on opaque black": (png(painted(ONE, [BLACK, WHITE])), ONE),
    "black on transparent": (png(painted(ONE, [CLEAR, BLACK])), ONE),
    "white and black strokes": (png(painted(THREE, [CLEAR, BLACK, WHITE, BLACK])), ONE),
    "a translucent tint": (png(painted(ONE, [CLEAR, (255, 0, 0, 100)])), ONE),
    "colours on transparent": (
        png(np.dstack([painted(THREE, PRIMARIES), THREE.clip(0, 1) * 255])),
        THREE,
    ),
    "a cut-out": (png(np.dstack([PHOTO, smooth(ONE * 255)])), ONE),
    "a cut-out of a grey video": (png(np.dstack([PHOTO[..., 0], ONE * 255])), ONE),
    "all black": (png(painted(EMPTY, [BLACK])), EMPTY),
    "all transparent": (png(painted(EMPTY, [(255, 255, 255, 0)])), EMPTY),
    "all white": (png(painted(EMPTY, [WHITE])), EMPTY + 1),
}


@pytest.mark.parametrize("kind", EXACT)
def test_every_kind_of_mask_gives_its_objects(kind):
    data, expected = EXACT[kind]
    labels = read_labels(data, 160, 120)
    assert labels.dtype == np.uint8
    assert np.array_equal(labels, expected)


def test_colours_that_were_once_a_jpeg_are_still_three_objects():
    truth = moving_shapes(1, 640, 480, objects=3)[1][0]
    labels = read_labels(png(through_jpeg(painted(truth, PRIMARIES))), 640, 480)
    assert np.unique(labels).tolist() == [0, 1, 2, 3]
    assert np.mean(labels == truth) > 0.995


def test_objects_of_one_pixel_keep_their_own_colours():
    labels = EMPTY.copy()
    labels[5, [10, 20, 30]] = 1, 2, 3
    assert np.array_equal(read_labels(png(painted(labels, PRIMARIES)), 160, 120), labels)


REFUSED = {
    "not a PNG": cv2.imencode(".jpg", ONE)[1].tobytes(),
    "damaged": png(PHOTO)[:2000],
    "photograph": png(PHOTO),
    "photograph, not": png(PHOTO[..., 1]),
    "palette PNG": png(VOID),
    "the value 1000": png(ONE.astype(np.uint16) * 1000),
    "mask is 160x60, but the video is 160x120": png(ONE[:60])[:-30],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_picture_that_is_no_mask_is_refused_with_the_cause(cause):
    with pytest.raises(BadMask, match=cause):
        read_labels(REFUSED[cause], 160, 120)


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=20)))
def test_pillow_and_rotowalk_read_back_any_labels(labels):
    data = write_labels(labels)
    picture = PIL.Image.open(io.BytesIO(data))
    assert picture.mode == "P"
    assert np.array_equal(picture, labels)
    assert np.array_equal(read_labels(data, *picture.size), labels)
