"""Look-alikes that overlap, where the network sees one shape and cannot say which part is whose.

Each is then taken for a rigid body that keeps its pace, and the shape is divided between them.
"""

from collections.abc import Mapping
from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Floats
from rotowalk.engines.packing import Arrays
from rotowalk.engines.views import centroid
from rotowalk.masks import Box, Mask

SHARED = 0.3
SWOLLEN = 1.3
"""The network is confused if two masks share that part of a body, or one is this much too large."""

SWAY = 0.4
"""In its own size, how far a body may lie from where its pace would take it."""

INERTIA = 0.6
"""The part of its pace that a body keeps from one frame to the next while it overlaps another."""

WHOLE = 0.85
"""A mask within this part of a body's area shows all of it."""

HIDDEN = 0.7
"""A body without a mask goes on while this much of it lies behind its twin."""


class Body(NamedTuple):
    shape: Mask
    """Its latest whole mask, moved to where it now is."""
    pace: Floats
    """In pixels a frame."""

    def ahead(self, frames: int) -> Mask:
        return self.shape.centred(*(self.shape.box.centre + frames * self.pace))

    def seen(self, mask: Mask, frames: int) -> Body:
        """Out in the open."""
        return Body(mask, (centroid(mask) - centroid(self.shape)) / frames)

    def placed(self, shape: Mask, mask: Mask, frames: int) -> Body:
        """Beside its twin, with the shape where it was fitted and the mask that it has there."""
        pace = np.subtract(shape.box.centre, self.shape.box.centre) / frames
        whole = WHOLE <= mask.area / shape.area <= 1 / WHOLE
        return Body(mask if whole else shape, INERTIA * self.pace + (1 - INERTIA) * pace)

    def save(self) -> Arrays:
        box = np.array(self.shape.box)  # It may reach beyond the frame, which a stored mask cannot.
        return {"box": box, "pixels": self.shape.pixels, "pace": self.pace}

    @classmethod
    def restore(cls, saved: Arrays) -> Body:
        return cls(Mask(Box(*saved["box"].tolist()), saved["pixels"]), saved["pace"])


def is_confused(found: Mapping[int, Mask], shapes: Mapping[int, Mask]) -> bool:
    """Given two objects' masks by the network, and their bodies."""
    a, b = found
    if (found[a] & found[b]).area > SHARED * min(shapes[a].area, shapes[b].area):
        return True
    return any(
        found[k].area > SWOLLEN * shapes[k].area
        and (found[k] & (shapes[j] - shapes[k])).area > SHARED * shapes[j].area
        for k, j in ((a, b), (b, a))
    )


def is_hidden(shape: Mask, cover: Mask) -> bool:
    return (shape & cover).area >= HIDDEN * shape.area


def fitted(shapes: Mapping[int, Mask], cover: Mask) -> dict[int, Mask]:
    """Two bodies, each moved a little so that together they are most like the cover."""
    (a, b), moved = shapes, dict(shapes)
    for k, j in (a, b), (b, a), (a, b), (b, a):
        shape, size = shapes[k], shapes[k].area ** 0.5
        sway = max(2, round(SWAY * size))
        box = shape.box.grown(sway)
        worth = np.where(cover.crop(box), ~moved[j].crop(box), -1).astype(np.float32)
        gains = cv2.matchTemplate(worth, shape.pixels.astype(np.float32), cv2.TM_CCORR)
        strain = np.square(np.arange(-sway, sway + 1) / size)
        x, y = cv2.minMaxLoc(gains / shape.area - strain - strain[:, None])[3]
        moved[k] = Mask(shape.box.moved(x - sway, y - sway), shape.pixels)
    return moved


def divided(cover: Mask, shapes: Mapping[int, Mask]) -> dict[int, Mask]:
    """Each pixel goes to the body that it lies deepest in, or nearest to."""
    box = Box.around([cover.box, *(shape.box for shape in shapes.values())]).grown(1)
    (a, ours), (b, theirs) = ((k, _depth(shape, box)) for k, shape in shapes.items())
    first = Mask.from_array(cover.crop(box) & (ours >= theirs), *box[:2])
    return {a: first, b: cover - first}


def _depth(shape: Mask, box: Box) -> Floats:
    inside = shape.crop(box)
    within, beyond = (
        cv2.distanceTransform(side.view(np.uint8), cv2.DIST_L2, 3) for side in (inside, ~inside)
    )
    return np.asarray(within - beyond)
