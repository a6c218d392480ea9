"""Taking an object to another frame by optical flow, which costs far less than the network."""

from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Floats, Image
from rotowalk.engines.focus.sightings import Sighting
from rotowalk.engines.focus.windows import coverage, resized, room_for
from rotowalk.engines.views import resampled
from rotowalk.graph.flow import dense_flow, warped
from rotowalk.masks import Box, Mask

SEARCH_SIDE = 128
"""Movement is found on a picture with as many pixels as a square of this side."""

UNLIKE = 30
"""A pixel whose colour is this far from both of those carried to it shows something else."""

DOUBTFUL = 20
LEAST_TRUST = 0.02
"""Trust in a carried pixel falls off from that colour error on, down to this."""

SAY = 2
CLEAR = 6
"""A trusted pixel counts that many times as much as a rough look, with log odds up to this."""

QUARREL = 3
QUARREL_BLUR = 6
"""Where the two differ by those log odds, over this many pixels, it is in more than detail."""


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


class Carried(NamedTuple):
    """What the flow brings to a frame from both sides."""

    sighting: Sighting
    trust: Floats
    """From 0 to 1, for each of its log odds."""
    agreement: float
    """The IoU of the two sides' masks."""

    def joined(self, look: Sighting) -> Sighting:
        """A rough look has what is new on this frame, and the flow has the finer looks' detail."""
        box, ours = look.box, self.sighting
        size = np.rint(box.size / ours.cell).clip(1).astype(int).tolist()
        carried, seen = ours.sampled(box, size).clip(-CLEAR, CLEAR), look.sampled(box, size)
        quarrel = cv2.GaussianBlur(carried - seen.clip(-CLEAR, CLEAR), (0, 0), QUARREL_BLUR)
        trust = resampled(self.trust, ours.box, np.array(box), size, 0).clip(0)
        weights = SAY * trust * _bell(np.asarray(quarrel) / QUARREL)
        handicap = look.handicap
        if isinstance(handicap, np.ndarray):
            handicap = np.asarray(cv2.resize(handicap, size), np.float32)
        return Sighting(box, (weights * carried + seen) / (weights + 1), look.confidence, handicap)


def between(before: Seen, after: Seen, image: Image, part: float, side: int) -> Carried:
    """The object `part` of the way from one sighting to another."""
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
    # What was hidden on one side comes with the wrong colour, so the other side decides.
    sooner, later = (
        share * (_bell(error / np.float32(DOUBTFUL)) + LEAST_TRUST)
        for share, error in ((1 - part, early_error), (part, late_error))
    )
    logits = (sooner * early + later * late) / (sooner + later)
    return Carried(Sighting(box, logits, confidence), sooner + later, float(agreement))


def _bell(values: Floats) -> Floats:
    return np.exp(-np.square(values))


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
