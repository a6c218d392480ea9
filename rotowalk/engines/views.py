"""Windows on a frame, so that an engine spends its pixels near the object."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from rotowalk.arrays import Floats, Image
from rotowalk.masks import Box, Mask

SHRINKS = (0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0)

GRID = 32
"""Windows have their edges on a grid of this many of their own pixels, so that they repeat."""


def shrink_for(length: float, pixels: float) -> float:
    """The least shrink that shows `length` pixels of the frame in at most `pixels`."""
    return next((shrink for shrink in SHRINKS if length <= pixels * shrink), SHRINKS[-1])


class View(NamedTuple):
    """A box on the frame, seen `shrink` times smaller."""

    box: Box
    shrink: float

    @classmethod
    def covering(cls, box: Box, shrink: float, frame: Box) -> View:
        return cls(box.snapped(int(GRID * shrink)).within(frame), shrink)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in the view's own pixels."""
        box, shrink = self
        return max(1, round(box.width / shrink)), max(1, round(box.height / shrink))

    def cut(self, image: Image) -> Image:
        return _resized(image[self.box.slices], self.size)

    def coverage(self, mask: Mask) -> Floats:
        """How much of each of the view's pixels the mask covers, from 0 to 1."""
        pixels = mask.crop(self.box).view(np.uint8) * np.uint8(255)
        return _resized(pixels, self.size) / np.float32(255)

    def mask(self, values: Floats, threshold: float) -> Mask:
        """Where a map over the view's pixels is above the threshold, at the frame's resolution."""
        return Mask.from_array(_resized(values, self.box.size) > threshold, *self.box[:2])

    def places(self, points: Floats) -> Floats:
        """(x, y) rows of the frame, in the view's pixels."""
        matrix = np.linalg.inv(self.to_frame())
        return np.asarray(points * matrix.diagonal()[:2] + matrix[:2, 2])

    def to_frame(self) -> Floats:
        """The 3x3 matrix that takes the view's (x, y, 1) to the frame's."""
        width, height = self.size
        sx, sy = self.box.width / width, self.box.height / height
        x0, y0 = self.box.x0 + (sx - 1) / 2, self.box.y0 + (sy - 1) / 2
        return np.array([[sx, 0, x0], [0, sy, y0], [0, 0, 1]])


def values_at[Scalar: np.generic](values: NDArray[Scalar], points: Floats) -> NDArray[Scalar]:
    """A map's values at the pixels nearest to some (x, y) rows."""
    x, y = np.rint(points).astype(np.intp).clip(0, np.array(values.shape[1::-1]) - 1).T
    return np.asarray(values[y, x])


def resampled(
    values: Floats, over: Box, box: Floats, size: Sequence[int], outside: float
) -> Floats:
    """A map that is stretched over one box of the frame, as `size` cells over another.

    The other's edges, x0, y0, x1 and y1, need not be whole pixels.
    """
    cell, step = np.divide(over.size, values.shape[::-1]), (box[2:] - box[:2]) / size
    first = (box[:2] - over[:2] + step / 2) / cell - 0.5
    matrix = np.column_stack([np.diag(step / cell), first + 2])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    # The rim carries the outermost values to the box's edge, where the frame's may be.
    rimmed = np.pad(values, 2, "edge")
    found = cv2.warpAffine(rimmed, matrix, size, None, flags, cv2.BORDER_CONSTANT, (outside,))
    return np.asarray(found, np.float32)


def centroid(mask: Mask) -> Floats:
    """The mean x and y of a mask's pixels, in the frame."""
    moments = cv2.moments(mask.pixels.view(np.uint8), True)
    offset = [moments[name] / moments["m00"] for name in ("m10", "m01")]
    return np.asarray(np.add(mask.box[:2], offset))


def _resized[Scalar: np.generic](values: NDArray[Scalar], size: tuple[int, int]) -> NDArray[Scalar]:
    method = cv2.INTER_AREA if size[0] < values.shape[1] else cv2.INTER_LINEAR
    resized = cv2.resize(cast(Floats, values), size, interpolation=method)
    return np.asarray(resized, values.dtype)
