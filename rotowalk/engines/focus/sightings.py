"""An object on one frame as a map of log odds, and the masks that such maps settle on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from rotowalk.arrays import Floats, Image
from rotowalk.engines.engine import Result
from rotowalk.engines.focus.efforts import Effort
from rotowalk.engines.packing import Arrays
from rotowalk.engines.spots import entropy, inspected
from rotowalk.engines.views import resampled
from rotowalk.keyframes import Point
from rotowalk.masks import Box, Mask

SURE = 12.0
"""The log odds of a pixel that is beyond doubt."""

CLAIM_SMOOTHING = 1.0


@dataclass(frozen=True, eq=False)
class Sighting:
    box: Box
    logits: Floats
    """Stretched over the box, at any resolution."""
    confidence: float
    handicap: Floats | float = 0.0
    """Taken off the log odds where another object claims the same pixels."""

    @classmethod
    def of(cls, mask: Mask, confidence: float = 1.0) -> Sighting:
        if not mask:
            return cls.nothing()
        return cls(mask.box, np.where(mask.pixels, SURE, -SURE).astype(np.float32), confidence)

    @classmethod
    def nothing(cls) -> Sighting:
        return cls(Box(0, 0, 1, 1), np.full((1, 1), -SURE, np.float32), 0.0)

    @classmethod
    def guessed(cls, box: Box, logits: Floats, confidence: float, effort: Effort) -> Sighting:
        heights = cv2.morphologyEx(logits, cv2.MORPH_TOPHAT, np.ones((3, 3), np.uint8))
        raised = logits + effort.ridges * heights + effort.bias
        return cls(box, np.asarray(raised, np.float32), float(confidence))

    def sampled(self, box: Box, size: tuple[int, int] | None = None) -> Floats:
        """The log odds over any box of the frame, by default at the frame's resolution."""
        return resampled(self.logits, self.box, np.array(box), size or box.size, -SURE)

    @cached_property
    def mask(self) -> Mask:
        cells = Mask.from_array(self.logits > 0)
        if not cells:
            return cells
        corners = np.reshape(cells.box.grown(1), (2, 2)) * self.cell + self.box[:2]
        box = Box(*corners.round().astype(int).ravel().tolist()).within(self.box)
        return Mask.from_array(self.sampled(box) > 0, *box[:2])

    def claim(self, box: Box) -> Floats:
        """How strongly it claims each pixel. Smoothing keeps a near thing from ending in specks."""
        smooth = np.asarray(cv2.GaussianBlur(self.logits, (0, 0), CLAIM_SMOOTHING), np.float32)
        return Sighting(self.box, smooth - self.handicap, self.confidence).sampled(box)

    def at(self, point: Point) -> float:
        return float(self.sampled(Box(point.x, point.y, point.x + 1, point.y + 1)).item())

    def result(self, number: int, mask: Mask, image: Image) -> Result:
        uncertainty = float(entropy(self.logits).sum() * self.cell.prod())
        result = Result(number, mask, self.confidence, uncertainty)
        return inspected(result, image, self.logits, self.box)

    def save(self) -> Arrays:
        return {"box": np.array(self.box), "logits": self.logits, "iou": np.array(self.confidence)}

    @classmethod
    def restore(cls, saved: Arrays) -> Sighting:
        return cls(Box(*saved["box"].tolist()), saved["logits"], float(saved["iou"]))

    @property
    def cell(self) -> Floats:
        return np.asarray(np.divide(self.box.size, self.logits.shape[::-1]))


def settle(sightings: Mapping[int, Sighting]) -> dict[int, Mask]:
    """Masks that do not overlap. A pixel goes to the object with the strongest claim to it."""
    masks = {number: sighting.mask for number, sighting in sightings.items()}
    for k, ours in sightings.items():
        for j, theirs in sightings.items():
            shared = ours.mask.box.within(theirs.mask.box)
            if j != k and shared.area:
                lead = theirs.claim(shared) - ours.claim(shared)
                beaten = theirs.mask.crop(shared) & (lead >= 0 if j < k else lead > 0)
                masks[k] -= Mask.from_array(beaten, *shared[:2])
    return masks
