"""Keeping the network off a look-alike, by showing it a frame without one."""

from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Floats, Image
from rotowalk.masks import Box, Mask

JUMP = 0.2
"""A mask that shares less than this with the expected one is somewhere else."""

THEFT = 0.3
"""A mask that has this much of another object has mistaken it for its own."""

FRINGE = 0.08
"""What is painted over reaches beyond a mask by this part of its size."""


class Claim(NamedTuple):
    found: Mask
    expected: Mask

    @property
    def jumped(self) -> bool:
        return (self.found & self.expected).area < JUMP * min(self.found.area, self.expected.area)


def stolen(ours: Claim, theirs: Claim) -> Mask:
    """The other object, if our mask has much of it. A pixel is theirs if it is nearer to them."""
    shared = ours.found & theirs.found
    if not theirs.expected or shared.area <= THEFT * theirs.expected.area:
        return Mask.empty()
    either = ours.found | theirs.found
    box = (either | ours.expected | theirs.expected).box
    nearer = _distances(theirs.expected, box) < _distances(ours.expected, box)
    other = Mask.from_array(either.crop(box) & nearer, *box[:2])
    enough = max(THEFT * theirs.expected.area, shared.area / 3)
    return other if (shared & other).area > enough else Mask.empty()


def without(image: Image, mask: Mask) -> Image:
    """A copy in which the mask has the colour of its surroundings."""
    fringe = max(2, round(FRINGE * mask.area**0.5))
    box = mask.box.grown(2 * fringe).within(Box.of(image))
    distances, copy = _distances(mask, box), image.copy()
    ring = image[box.slices][(distances > fringe) & (distances <= 2 * fringe)]
    copy[box.slices][distances <= fringe] = np.median(ring, axis=0) if len(ring) else 0
    return copy


def _distances(mask: Mask, box: Box) -> Floats:
    """From each pixel of the box to the mask. To an empty mask, further than across any frame."""
    return np.asarray(cv2.distanceTransform((~mask.crop(box)).view(np.uint8), cv2.DIST_L2, 3))
