"""Where a mask is most likely wrong: where the engine wavers, and the colours speak against it."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Bools, Floats, Image
from rotowalk.engines.engine import Result
from rotowalk.engines.views import resampled
from rotowalk.heat import Heat
from rotowalk.masks import Box, Mask

OBJECT_SIDE = 64
MOST_SIDE = 128
"""Only every n-th pixel is rated, so that the object and its box fit in squares of these sides."""

LEVELS = 24
"""Of each colour channel, in one bin of a histogram."""

# The log odds that a pixel lies in a wrong patch: a logistic regression on SegTrack v2, rounded.
BASE = -2.65
WAVERING = 2.6
SURENESS = -0.2
NEARBY_COLOURS = 0.8
OVERALL_COLOURS = 0.55
INSIDE = 0.7

SURE = 5
"""In log odds. Pixels from here on add nothing to the area that is expected to be wrong."""

# What is added to tell the pixel that is itself wrong, from those beside it that are right.
ODD_ONE_OUT = 2.3
ADJACENT_COLOURS = 1.5
LESS_WAVERING = -2.7
WRONG_AROUND = 2.0


class Sample(NamedTuple):
    """Every `stride`-th pixel of a box."""

    box: Box
    stride: int

    @classmethod
    def around(cls, mask: Mask, image: Image) -> Sample:
        size = mask.area**0.5
        box = mask.box.grown(int(4 + 0.15 * size)).within(Box.of(image))
        return cls(box, max(1, round(max(size / OBJECT_SIDE, box.area**0.5 / MOST_SIDE))))

    def of(self, values: Floats, over: Box, outside: float) -> Floats:
        """From a map that is stretched over a box of the frame."""
        size = [-(-length // self.stride) for length in self.box.size]
        corner = np.subtract(self.box[:2], (self.stride - 1) / 2)
        cells = np.append(corner, corner + np.multiply(size, self.stride))
        return resampled(values, over, cells, size, outside)


def inspected(result: Result, image: Image, logits: Floats, over: Box) -> Result:
    """With its spot, region, wrong area, heat and colour, from the engine's log odds over a box."""
    mask = result.mask
    box, stride = sample = Sample.around(mask, image)
    picture = np.ascontiguousarray(image[box.slices][::stride, ::stride])
    inside = mask.crop(box)[::stride, ::stride]
    logits = sample.of(logits, over, -2 * SURE)
    sureness, ours, sign = (
        np.minimum(np.abs(logits), 8),
        chances(logits / 2),
        inside * np.float32(2) - 1,
    )
    shares = ours**2, (1 - ours) ** 2
    adjacent, nearby = _local(picture, shares)
    wavering = _smoothed(entropy(sureness))
    odds = BASE + WAVERING * wavering + SURENESS * sureness + np.float32(INSIDE) * inside
    odds += sign * (NEARBY_COLOURS * nearby + OVERALL_COLOURS * _overall(picture, shares))
    wrong = chances(odds)

    odds += ODD_ONE_OUT * np.abs(sign - _smoothed(sign)) / 2
    odds += ADJACENT_COLOURS * sign * adjacent + LESS_WAVERING * wavering
    odds += WRONG_AROUND * cv2.GaussianBlur(wrong, (0, 0), 2)
    y, x = map(int, np.unravel_index(odds.argmax(), odds.shape))
    patch = _patch(wrong >= wrong[y, x] / 2, x, y, max(2, round(mask.area**0.5 / stride / 3)))
    return replace(
        result,
        spot=(box.x0 + x * stride, box.y0 + y * stride),
        region=Box(*(edge * stride for edge in patch)).moved(*box[:2]).within(box),
        wrong=float(wrong[sureness < SURE].sum()) * stride**2,
        heat=Heat.of(wrong * (sureness < SURE), box).to_bytes(),
        colour=tuple(map(round, cv2.mean(picture, inside.view(np.uint8))[:3])),
    )


def chances(logits: Floats) -> Floats:
    """SciPy's `expit`, whose import would be a quarter of the default engine's start-up."""
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def entropy(logits: Floats) -> Floats:
    sureness = np.abs(logits)
    return np.asarray(np.log1p(np.exp(-sureness)) + sureness * chances(-sureness))


def _smoothed(values: Floats) -> Floats:
    return np.asarray(cv2.GaussianBlur(values, (5, 5), 1), np.float32)


def _local(picture: Image, shares: tuple[Floats, Floats]) -> list[Floats]:
    """From -1 to 1, how much nearer each colour is to the ground's there than to the object's.

    Once for about 3 pixels around, and once for about 8.
    """
    colours, size = picture.astype(np.float32), picture.shape[1::-1]
    planes = cv2.split(colours)
    sums = [cv2.merge([*(plane * share for plane in planes), share]) for share in shares]
    leanings = []
    for blur in 1.4, 1.7:
        sums = [cv2.GaussianBlur(cv2.pyrDown(each), (0, 0), blur) for each in sums]
        means = (cv2.resize(each[..., :3] / (each[..., 3:] + 1e-4), size) for each in sums)
        ours, theirs = (
            np.sqrt(cv2.transform(np.square(mean - colours), np.ones((1, 3)))) for mean in means
        )
        leanings.append((ours - theirs) / (ours + theirs + 10))
    return leanings


def _overall(picture: Image, shares: tuple[Floats, Floats]) -> Floats:
    """From -1 to 1, how much more common each colour is on the ground than on the object."""
    count = 255 // LEVELS + 1
    red, green, blue = (plane.astype(np.intp) for plane in cv2.split(picture // LEVELS))
    bins = (red * count + green) * count + blue
    ours, theirs = (
        np.bincount(bins.ravel(), each.ravel()) / (each.sum() + 1e-6) for each in shares
    )
    return _smoothed(((theirs - ours) / (ours + theirs + 1e-3)).astype(np.float32)[bins])


def _patch(likely: Bools, x: int, y: int, reach: int) -> Box:
    """The box of what is joined to a pixel, within reach of it."""
    near = Box(x, y, x + 1, y + 1).grown(reach).within(Box(0, 0, *likely.shape[::-1]))
    joined = cv2.dilate(likely[near.slices].astype(np.uint8), np.ones((3, 3), np.uint8))
    parts = cv2.connectedComponents(joined)[1]
    return Mask.from_array(parts == parts[y - near.y0, x - near.x0], *near[:2]).box
