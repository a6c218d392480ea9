"""Keeping the network off a look-alike, by showing it a frame without one."""

from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Floats, Image
from rotowalk.masks import Box, Mask

APART = 0.25
"""Two masks that share no more than this part of the smaller are in different places."""

THEFT = 0.3
"""A mask that has this much of another object has mistaken it for its own."""

COLLIDING = 0.1
"""Objects whose expected masks overlap by more than this are moving into one another."""

FORESEEN = 0.88
"""Two objects that cover this much of their expected masks are where they were expected."""

FRINGE = 0.08
"""What is painted over reaches beyond a mask by this part of its size."""


class Claim(NamedTuple):
    found: Mask
    expected: Mask


def apart(mask: Mask, other: Mask) -> bool:
    return (mask & other).area <= APART * min(mask.area, other.area)


def stolen(ours: Claim, theirs: Claim) -> Mask:
    """The other object, if our mask has much of it and it is clear which pixels are whose."""
    if not 0 < THEFT * theirs.expected.area < (ours.found & theirs.found).area:
        return Mask.empty()
    if apart(theirs.found, ours.expected):
        return theirs.found
    found, expected = ours.found | theirs.found, ours.expected | theirs.expected
    least = min(ours.expected.area, theirs.expected.area)
    colliding = (ours.expected & theirs.expected).area > COLLIDING * least
    foreseen = (found & expected).area >= FORESEEN * expected.area
    if colliding or not foreseen or apart(ours.found, theirs.expected):
        return Mask.empty()  # One may be passing behind the other, so appearance must decide.
    box = (found | expected).box
    nearer = _distances(theirs.expected, box) < _distances(ours.expected, box)
    return Mask.from_array(found.crop(box) & nearer, *box[:2])


def largest_part(mask: Mask) -> Mask:
    _, parts, stats, _ = cv2.connectedComponentsWithStats(mask.pixels.view(np.uint8))
    return Mask.from_array(parts == 1 + stats[1:, cv2.CC_STAT_AREA].argmax(), *mask.box[:2])


def without(image: Image, mask: Mask) -> Image:
    """A copy in which the mask has the colour of its surroundings."""
    fringe = max(2, round(FRINGE * mask.area**0.5))
    box, copy = mask.box.grown(2 * fringe).within(Box.of(image)), image.copy()
    distances = _distances(mask, box)
    ring = image[box.slices][(distances > fringe) & (distances <= 2 * fringe)]
    copy[box.slices][distances <= fringe] = np.median(ring, axis=0) if len(ring) else 0
    return copy


def _distances(mask: Mask, box: Box) -> Floats:
    return np.asarray(cv2.distanceTransform((~mask.crop(box)).view(np.uint8), cv2.DIST_L2, 3))
