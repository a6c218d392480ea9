"""While nothing moves around the objects, their masks are repeated and no engine runs."""

from itertools import takewhile
from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Image
from rotowalk.engines.engine import Front, Step
from rotowalk.engines.packing import Arrays, nest, unnest
from rotowalk.engines.steps import load_steps, save_steps
from rotowalk.masks import Box, Mask
from rotowalk.video.source import Video

PATIENCE = 8
"""Still frames that the engine sees first. It works ahead, so a short rest would waste work."""

SEARCH_PATIENCE = 64
"""The same while an object is lost, which the search may yet find in this very picture."""

BATCH = 64

MARGIN = 8

NOISE = 12
CONTRAST = 0.25
"""A change counts from that many levels, or from this part of a faint object's own contrast."""


class Spot(NamedTuple):
    """How the place of one object looked. That of a lost one is the whole frame."""

    box: Box
    picture: Image
    tolerance: float

    @classmethod
    def of(cls, image: Image, mask: Mask) -> Spot:
        box = mask.box.grown(MARGIN).within(Box.of(image)) if mask else Box.of(image)
        picture = _smoothed(image, box)
        contrast = max(int(plane.max()) - int(plane.min()) for plane in cv2.split(picture))
        return cls(box, picture, min(NOISE, CONTRAST * contrast))

    def is_unchanged(self, image: Image) -> bool:
        return cv2.norm(_smoothed(image, self.box), self.picture, cv2.NORM_INF) <= self.tolerance


class RestingFront:
    def __init__(self, video: Video, front: Front) -> None:
        self._video = video
        self._front = front
        self._steps: list[Step] = []
        """The first step since anything moved, and the engine's latest."""
        self._spots: list[Spot] = []
        """On the first of those. Comparing with it, a slow drift adds up until it counts."""
        self._rested = 0
        self.close = front.close

    def advance(self, frames: range) -> list[Step]:
        if self._steps:
            latest = self._steps[-1]
            patience = PATIENCE if all(latest.masks.values()) else SEARCH_PATIENCE
            if self._rested >= patience and (still := [*takewhile(self._is_still, frames[:BATCH])]):
                return [Step(frame, latest.results) for frame in still]
        steps = self._front.advance(frames)
        if self._steps and self._is_still(steps[-1].frame):
            self._steps[-1] = steps[-1]
            self._rested += len(steps)
        else:
            self._watch([steps[-1]] * 2, 0)
        return steps

    def save(self) -> Arrays:
        return {
            "rested": np.array(self._rested),
            **nest("steps", save_steps(self._steps)),
            **nest("front", self._front.save()),
        }

    def restore(self, saved: Arrays) -> None:
        self._front.restore(unnest("front", saved))
        if steps := load_steps(unnest("steps", saved)):
            self._watch(steps, int(saved["rested"]))

    def _watch(self, steps: list[Step], rested: int) -> None:
        self._steps, self._rested = steps, rested
        image = self._video.frame(steps[0].frame)
        # One empty mask stands for all, since they share the whole frame.
        self._spots = [Spot.of(image, mask) for mask in set(steps[0].masks.values())]

    def _is_still(self, frame: int) -> bool:
        image = self._video.frame(frame)
        return all(spot.is_unchanged(image) for spot in self._spots)


def _smoothed(image: Image, box: Box) -> Image:
    return np.asarray(cv2.blur(image[box.slices], (3, 3)), np.uint8)
