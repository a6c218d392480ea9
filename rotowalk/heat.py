"""Where in and around a mask it may be wrong: a coarse map that is kept beside it, for viewing."""

import struct
import zlib
from typing import NamedTuple, Self

import cv2
import numpy as np

from rotowalk.arrays import Floats, Labels
from rotowalk.masks import Box

MOST_SIDE = 48
LEVELS = 15
"""With no more cells and levels than these, a map takes a few hundred bytes."""

_HEADER = struct.Struct("<6H")


class Heat(NamedTuple):
    box: Box
    levels: Labels
    """Stretched over the box: each cell's chance of being wrong, from 0 to LEVELS."""

    @classmethod
    def of(cls, chances: Floats, box: Box) -> Self:
        """A cell has the highest chance within it, so that a thin doubt does not fade."""
        stride = -(-max(chances.shape) // MOST_SIDE)
        peaks = cv2.dilate(chances, np.ones((stride, stride), np.uint8), anchor=(0, 0))
        return cls(box, np.rint(peaks[::stride, ::stride] * LEVELS).astype(np.uint8))

    def to_bytes(self) -> bytes:
        """The stored form: the box and the shape as little-endian uint16, then deflated cells."""
        return _HEADER.pack(*self.box, *self.levels.shape) + zlib.compress(self.levels.tobytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        *box, rows, columns = _HEADER.unpack_from(data)
        levels = np.frombuffer(zlib.decompress(data[_HEADER.size :]), np.uint8)
        return cls(Box(*box), levels.reshape(rows, columns))
