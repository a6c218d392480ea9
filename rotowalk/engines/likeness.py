"""Where to look for a lost object, and what not to take for it. Colours alone decide."""

from functools import cached_property

import cv2
import numpy as np

from rotowalk.arrays import Bools, Floats, Image
from rotowalk.engines.packing import Arrays
from rotowalk.masks import Box, Mask

BINS = 12

SAME_COLOURS = 0.8
"""The Bhattacharyya coefficient from which two histograms may be of one object."""

SAME_SIZE = 1.5
"""The most by which look-alikes differ in length."""

SAME_PLACE = 0.75
"""The IoU from which a mask is the object in another light."""

SIDE = 7
"""A frame is searched at the scale at which the object would fill a square of this side."""

STRENGTH = 0.6
"""A patch must stand out from its surroundings this much as well as the object on its keyframe."""

MOST_PATCHES = 16

WANDERING = 3.0
"""In the object's sizes, how far a bystander may have moved from one search to the next."""


class Likeness:
    def __init__(self, image: Image, keyframe: Mask) -> None:
        self._colours = np.stack([_colours(image, keyframe)] * 2)
        """On the keyframe, and where it was last seen."""
        self._keyframe = image, keyframe
        self._size = float(keyframe.area**0.5)
        self._elsewhere = False
        self._bystanders: Floats = np.zeros((0, 2))
        """While it is lost, the x and y of the look-alikes that were in view beside it."""

    def resembles(self, other: Likeness) -> bool:
        same_size = 1 / SAME_SIZE <= self._size / other._size <= SAME_SIZE
        return same_size and bool(self._colours[0] @ other._colours[0] >= SAME_COLOURS)

    def see(self, image: Image, mask: Mask) -> None:
        self._colours[1], self._elsewhere = _colours(image, mask), False
        self._bystanders = self._bystanders[:0]

    def lose(self, image: Image, mask: Mask) -> None:
        """Given its last mask. If that had already slipped off it, it may be any of the patches."""
        if self._colours[0] @ _colours(image, mask) >= SAME_COLOURS:
            patches = self._patches(image)
            self._bystanders = patches[~_within(patches, mask.box.grown(round(self._size)))]

    def cut(self) -> None:
        """From now on, and until it is seen again, the object has to be recognised."""
        self._elsewhere, self._bystanders = True, self._bystanders[:0]

    def search(self, image: Image) -> Floats:
        """The x and y of each patch that may be the object. The bystanders are followed."""
        patches, followed = self._patches(image), []
        for place in self._bystanders:
            distances = np.hypot(*(patches - place).T)
            if distances.min(initial=np.inf) < WANDERING * self._size:
                followed.append(patches[distances.argmin()])
                patches = np.delete(patches, distances.argmin(), axis=0)
        self._bystanders = np.reshape(followed, (-1, 2))
        return patches

    def allows(self, image: Image, mask: Mask, last_seen: Mask) -> bool:
        """It is no bystander. After a cut, it has the object's colours or its very place."""
        if _within(self._bystanders, mask.box).any():
            return False
        if not self._elsewhere or mask.overlap(last_seen) >= SAME_PLACE:
            return True
        return self.has_colours(image, mask)

    def has_colours(self, image: Image, mask: Mask) -> bool:
        return bool((self._colours @ _colours(image, mask)).max() >= SAME_COLOURS)

    def save(self) -> Arrays:
        return {
            "colours": self._colours.copy(),
            "elsewhere": np.array(self._elsewhere),
            "bystanders": self._bystanders,
        }

    def restore(self, saved: Arrays) -> None:
        self._colours, self._elsewhere = saved["colours"].copy(), bool(saved["elsewhere"])
        self._bystanders = saved["bystanders"]

    def _patches(self, image: Image) -> Floats:
        """The centres of those of about the object's size and colours, the clearest first."""
        salience = self._salience(image)
        _, parts, stats, centres = cv2.connectedComponentsWithStats(
            (salience > self._least_salience).view(np.uint8)
        )
        areas = np.asarray(stats, np.int32)[1:, cv2.CC_STAT_AREA]
        sums = np.bincount(np.asarray(parts, np.int32).ravel(), salience.ravel())[1:]
        order = np.argsort(-sums / areas, kind="stable")
        chosen = order[areas[order] < 4 * SIDE**2][:MOST_PATCHES]
        return np.asarray((centres[1:][chosen] + 0.5) * self._shrink)

    @property
    def _shrink(self) -> int:
        return max(1, round(self._size / SIDE))

    @cached_property
    def _chances(self) -> Floats:
        """For each colour, how much more it is the object's than the whole keyframe's."""
        image, ours = self._keyframe[0], self._colours[0] ** 2
        small = np.ascontiguousarray(image[:: self._shrink, :: self._shrink])
        everything = _colours(small, Mask(Box.of(small), np.ones(small.shape[:2], bool))) ** 2
        return np.asarray(ours / (ours + everything + 1e-6))

    @cached_property
    def _least_salience(self) -> float:
        image, mask = self._keyframe
        x0, y0, x1, y1 = (edge // self._shrink for edge in mask.box)
        own = self._salience(image)[max(0, y0 - 1) : y1 + 1, max(0, x0 - 1) : x1 + 1]
        return max(0.05, STRENGTH * float(own.max()))

    def _salience(self, image: Image) -> Floats:
        """How much more of the object's colours there is at each place than around it."""
        start = min(self._shrink // 2, *(length - 1 for length in image.shape[:2]))
        bins = image[start :: self._shrink, start :: self._shrink].astype(np.int16) * BINS >> 8
        chances = self._chances[(bins[..., 0] * BINS + bins[..., 1]) * BINS + bins[..., 2]]
        side = max(1, round(self._size / self._shrink))
        return np.asarray(cv2.blur(chances, (side, side)) - cv2.blur(chances, (3 * side,) * 2))


def _within(places: Floats, box: Box) -> Bools:
    return np.asarray(((places >= box[:2]) & (places <= box[2:])).all(axis=1))


def _colours(image: Image, mask: Mask) -> Floats:
    """The roots of a histogram. The dot product of two is their Bhattacharyya coefficient."""
    pixels, inside = image[mask.box.slices], mask.pixels.view(np.uint8)
    counts = cv2.calcHist([pixels], [0, 1, 2], inside, [BINS] * 3, [0, 256] * 3).ravel()
    return np.asarray(np.sqrt(counts / mask.area), np.float32)
