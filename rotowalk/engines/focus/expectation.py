"""Where an object should be, which tells it from others that look the same."""

from dataclasses import replace

import cv2
import numpy as np

from rotowalk.engines.focus.sightings import SURE, Sighting
from rotowalk.engines.focus.windows import coverage
from rotowalk.masks import Mask

GROWTH = 1.25
"""A mask that is this many times as large as expected may have taken in a bystander."""

ACCOUNTED = 0.6
"""If the parts at the expected place have this much of the expected area, they are the object."""

SPECK = 0.05
NEARBY = 0.4
"""A piece with less than that part of a mask must lie this near its place, in the object's sizes.

One speck further off would stretch the window, and with it the time that a look takes.
"""

PULL = 20.0
"""The log odds that a claim loses at a distance of the object's own size from its place."""


def weighed(sighting: Sighting, expected: Mask, whole: int = 0, pull: float = PULL) -> Sighting:
    """Without bystanders, and with weaker claims far from the expected mask.

    An object that is known to be partly hidden may come out in pieces, up to its `whole` area.
    """
    logits, size = sighting.logits, (sighting.logits.shape[1], sighting.logits.shape[0])
    there = coverage(expected, sighting.box, size)
    if not there.any():
        return sighting
    distances = cv2.distanceTransform((there == 0).view(np.uint8), cv2.DIST_L2, 3)
    remoteness = distances / there.sum() ** 0.5
    inside = logits > 0
    parts = np.asarray(cv2.connectedComponents(inside.view(np.uint8))[1], np.int32)
    support, nearby, areas = (
        np.bincount(parts.ravel(), each.ravel()) for each in (there, remoteness < NEARBY, inside)
    )
    dropped = (nearby == 0) & (areas < SPECK * areas.sum())
    if sighting.mask.area > GROWTH * max(expected.area, whole):
        strays = support < 0.1 * areas
        dropped |= strays & (areas[~strays].sum() > ACCOUNTED * there.sum())
    logits = np.where(dropped[parts] & inside, np.float32(-SURE / 4), logits)
    return replace(sighting, logits=logits, handicap=pull * remoteness)
