"""When a correction has run its course: its masks have come to agree with the stored ones."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.masks import Box, Mask

AGREEMENT = 0.97
TOLERANCE = 0.02
"""Masks agree if that much of each lies within this part of their size of the other."""

FADED = 0.5
NOISE = 0.2
"""So they do once their difference is down to that part of what it was, and to this of the two."""

AGREEING_FRAMES = 3
"""So many in a row show that a correction has run its course."""

BOTH_LOST = 1 / 8
"""What a frame counts on which neither found the object. The new keyframe may yet find it."""


class Agreement(NamedTuple):
    frames: float = 0.0
    """In a row, up to the latest."""
    most: float = 0.0
    """The most by which the masks have differed."""

    @property
    def is_reached(self) -> bool:
        return self.frames >= AGREEING_FRAMES

    def after(self, new: Sequence[Mask], old: Sequence[Mask], searching: bool) -> Agreement:
        """One more frame, with each object's masks. `old` is empty where none may be kept."""
        change = 1 - min(map(Mask.overlap, new, old, strict=False), default=1)
        most = max(self.most, change)
        if old and (change < min(FADED * most, NOISE) or all(map(_agree, new, old, strict=True))):
            return Agreement(self.frames + (BOTH_LOST if searching and not all(new) else 1), most)
        return Agreement(0.0, most)


def _agree(one: Mask, other: Mask) -> bool:
    """Two runs never draw quite the same edge, so what lies close to the other mask is allowed."""
    if not (one and other):
        return not (one or other)
    box, allowed = Box.around([one.box, other.box]), max(1.5, TOLERANCE * one.area**0.5)
    for ours, theirs in (one, other), (other, one):
        distances = cv2.distanceTransform((~theirs.crop(box)).view(np.uint8), cv2.DIST_L2, 3)
        if np.mean(distances[ours.crop(box)] <= allowed) < AGREEMENT:
            return False
    return True
