"""Taking an object to another frame by optical flow, which costs far less than the network."""

from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Floats, Image
from rotowalk.engines.focus.sightings import Sighting
from rotowalk.engines.focus.windows import coverage, resized, room_for
from rotowalk.graph.flow import dense_flow, warped
from rotowalk.masks import Box, Mask

SEARCH_SIDE = 128
"""Movement is found on a picture with as many pixels as a square of this side."""

UNLIKE = 30
"""A pixel whose colour is this far from both of those carried to it shows something else."""


class Seen(NamedTuple):
    image: Image
    sighting: Sighting


def movement(mask: Mask, image: Image, later: Image) -> Floats:
    """The median of an object's flow, as x and y."""
    box = mask.box.grown(2 * room_for(mask.area)).within(Box.of(image))
    size = _size(box, SEARCH_SIDE)
    flow = dense_flow(resized(image[box.slices], size), resized(later[box.slices], size), finest=1)
    inside = coverage(mask, box, size)
    return np.asarray(np.median(flow[inside >= inside.max() / 2], axis=0) * box.size / size)


def between(
    before: Seen, after: Seen, image: Image, part: float, side: int
) -> tuple[Sighting, float]:
    """The object `part` of the way from one sighting to another, and how well the two agree."""
    one, other = before.sighting.mask, after.sighting.mask
    travel = np.subtract(other.box.centre, one.box.centre)
    # Laying centre on centre first leaves the flow little to find, however fast the object.
    onward, back = np.rint(np.outer([part, part - 1], travel)).astype(int).tolist()
    box = Box.around([one.box.moved(*onward), other.box.moved(*back)])
    box = box.grown(room_for(one.area) // 2).within(Box.of(image))
    picture = resized(image[box.slices], _size(box, side))
    (early, early_error), (late, late_error) = (
        _carry(end, box.moved(-dx, -dy), picture)
        for end, (dx, dy) in ((before, onward), (after, back))
    )
    shared = (early > 0) & (late > 0) & (np.minimum(early_error, late_error) < UNLIKE)
    agreement = np.count_nonzero(shared) / max(1, int(((early > 0) | (late > 0)).sum()))
    confidence = min(before.sighting.confidence, after.sighting.confidence) * agreement**0.5
    return Sighting(box, (1 - part) * early + part * late, confidence), float(agreement)


def _carry(end: Seen, box: Box, picture: Image) -> tuple[Floats, Image]:
    """The log odds that the flow brings from a box to a picture, and each pixel's colour error."""
    size = picture.shape[1], picture.shape[0]
    # Where the box leaves the frame, this repeats the frame's edge.
    patch = cv2.getRectSubPix(end.image, box.size, np.subtract(box.centre, 0.5).tolist())
    source = resized(np.asarray(patch, np.uint8), size)
    flow = dense_flow(picture, source, finest=1)
    errors = cv2.blur(cv2.absdiff(warped(source, flow), picture), (5, 5))
    return warped(end.sighting.sampled(box, size), flow), np.max(cv2.split(errors), axis=0)


def _size(box: Box, side: int) -> tuple[int, int]:
    scale = min(2, side / box.area**0.5)
    return max(1, round(box.width * scale)), max(1, round(box.height * scale))
