"""The part of a frame that the network sees, and in how many pixels."""

from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Floats, Image
from rotowalk.masks import Box, Mask
from rotowalk.sam.grid import CELL, SIDES, Grid

MARGIN = 0.25
"""The room around an object, as a part of the square root of its area."""

LEAST_MARGIN = 40

MOST_ZOOM = 3.0
"""More magnification than this shows the network nothing new."""

PLAIN = 0.06
"""Three quarters of a plain picture vary locally by less than this part of its contrast."""

_GRIDS = [Grid(rows, columns) for rows in SIDES for columns in SIDES]
_LOG_AREAS, _LOG_ASPECTS = (np.log(_GRIDS) @ [[1, 1], [1, -1]]).T


class Window(NamedTuple):
    box: Box
    grid: Grid
    plain: bool = False
    """It is coarse, because it shows plain ground."""

    @classmethod
    def showing(cls, box: Box, side: float, zoom: float = MOST_ZOOM) -> Window:
        """In about the box's shape, and about as many pixels as a square of that side."""
        cells = min(side**2, zoom**2 * box.area) / CELL**2
        misfits = 4 * (_LOG_AREAS - np.log(cells)) ** 2
        misfits += (_LOG_ASPECTS - np.log(box.height / box.width)) ** 2
        return cls(box, _GRIDS[misfits.argmin()])

    @property
    def shrink(self) -> float:
        """Pixels of the frame to one of the picture's, along a side."""
        return float((self.box.area / np.prod(self.grid.pixels)) ** 0.5)

    def cut(self, frame: Image) -> Image:
        return resized(frame[self.box.slices], self.grid.pixels)

    def coverage(self, mask: Mask, stride: int = 1) -> Floats:
        """How much the mask covers of each square of `stride` of the picture's pixels."""
        width, height = self.grid.pixels
        return coverage(mask, self.box, (width // stride, height // stride))

    def cuts_off(self, mask: Mask, frame: Box) -> bool:
        """The mask reaches an edge of the window that is not the frame's."""
        needed = mask.box.grown(max(1, round(2 * self.shrink))).within(frame)
        return bool(mask) and needed.within(self.box) != needed


def is_plain(picture: Image) -> bool:
    grey = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.uint8)
    variation = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return bool(np.mean(variation < PLAIN * np.ptp(grey)) > 0.75)


def room_for(area: float) -> int:
    return max(LEAST_MARGIN, round(MARGIN * area**0.5))


def coverage(mask: Mask, box: Box, size: tuple[int, int]) -> Floats:
    return resized(mask.crop(box).view(np.uint8) * np.uint8(255), size) / np.float32(255)


def resized(pixels: Image, size: tuple[int, int]) -> Image:
    """OpenCV's area filter is slow at uneven ratios. Halving again and again does as well."""
    while (now := pixels.shape[1::-1]) != size:
        halves = [max(wanted, have // 2) for have, wanted in zip(now, size, strict=True)]
        pixels = np.asarray(cv2.resize(pixels, halves), np.uint8)
    return pixels
