"""One object's pixels on one frame."""

import struct
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from rotowalk.arrays import Bools, Image, Ints, Labels
from rotowalk.errors import BadMask

MAX_OBJECT = 254
"""Objects are numbered from 1. In a picture of labels, 0 is background and 255 is unknown."""

UNKNOWN = 255

_HEADER = struct.Struct("<4H")


class Box(NamedTuple):
    """A rectangle of pixels that excludes its far edges."""

    x0: int
    y0: int
    x1: int
    y1: int

    @property
    def width(self) -> int:
        return self.x1 - self.x0

    @property
    def height(self) -> int:
        return self.y1 - self.y0

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.y0, self.y1), slice(self.x0, self.x1)

    def grown(self, margin: int) -> Box:
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def snapped(self, step: int) -> Box:
        """Grown until its edges are multiples of `step`."""
        x0, y0, x1, y1 = self
        return Box(x0 - x0 % step, y0 - y0 % step, x1 + -x1 % step, y1 + -y1 % step)

    def moved(self, dx: int, dy: int) -> Box:
        return Box(self.x0 + dx, self.y0 + dy, self.x1 + dx, self.y1 + dy)

    def within(self, other: Box) -> Box:
        """The part inside `other`, which may have no pixels."""
        x0, y0 = max(self.x0, other.x0), max(self.y0, other.y0)
        return Box(x0, y0, max(x0, min(self.x1, other.x1)), max(y0, min(self.y1, other.y1)))

    @classmethod
    def of(cls, image: Image) -> Self:
        return cls(0, 0, image.shape[1], image.shape[0])

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Self:
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return cls(min(x0), min(y0), max(x1), max(y1))


@dataclass(frozen=True, eq=False)
class Mask:
    """Pixels cropped to their box, so that a mask costs what its object covers, not the frame.

    A mask with no pixels is false, and means that the object is absent.
    """

    box: Box
    pixels: Bools

    @classmethod
    def empty(cls) -> Self:
        return cls(Box(0, 0, 0, 0), np.zeros((0, 0), bool))

    @classmethod
    def filling(cls, box: Box) -> Self:
        return cls(box, np.ones((box.height, box.width), bool))

    @classmethod
    def from_array(cls, pixels: Bools, x: int = 0, y: int = 0) -> Self:
        """The true pixels of an array whose top left corner lies at (x, y) in the frame."""
        rows, columns = np.flatnonzero(pixels.any(axis=1)), np.flatnonzero(pixels.any(axis=0))
        if not rows.size:
            return cls.empty()
        box = Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)
        return cls(box.moved(x, y), np.array(pixels[box.slices], bool))

    def crop(self, window: Box) -> Bools:
        """The pixels of any window on the frame."""
        pixels = np.zeros((window.height, window.width), bool)
        shared = self.box.within(window)
        if shared.width and shared.height:
            source = shared.moved(-self.box.x0, -self.box.y0)
            pixels[shared.moved(-window.x0, -window.y0).slices] = self.pixels[source.slices]
        return pixels

    def centred(self, x: float, y: float) -> Mask:
        """Moved until its box has its centre there."""
        now_x, now_y = self.box.centre
        return Mask(self.box.moved(round(x - now_x), round(y - now_y)), self.pixels)

    def within(self, window: Box) -> Mask:
        shared = self.box.within(window)
        return Mask.from_array(self.crop(shared), shared.x0, shared.y0)

    def to_array(self, width: int, height: int) -> Bools:
        return self.crop(Box(0, 0, width, height))

    def to_bytes(self) -> bytes:
        """The stored form: the box as four little-endian uint16, then the deflated bits by row."""
        return _HEADER.pack(*self.box) + zlib.compress(np.packbits(self.pixels).tobytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        box = Box(*_HEADER.unpack_from(data))
        packed = np.frombuffer(zlib.decompress(data[_HEADER.size :]), np.uint8)
        bits = np.unpackbits(packed, count=box.height * box.width)
        return cls(box, bits.view(bool).reshape(box.height, box.width))

    def runs(self) -> list[int]:
        """Row by row through its box, the lengths outside and inside by turns, outside first."""
        padded = np.concatenate([[False], self.pixels.ravel(), [False]])
        runs = np.flatnonzero(padded[1:] != padded[:-1])
        runs[1:] -= runs[:-1].copy()
        return list(runs.tolist())

    @classmethod
    def from_runs(cls, box: Box, runs: Sequence[int] | Ints) -> Self:
        """The inverse of `runs`, for any box. What the runs leave over is outside."""
        lengths = np.asarray(runs, np.int64)
        if ((lengths < 0) | (lengths > box.area)).any() or lengths.sum() > box.area:
            raise BadMask("a mask's run lengths do not fit its size")
        pixels = np.zeros(box.area, bool)
        pixels[: lengths.sum()] = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)
        return cls.from_array(pixels.reshape(box.height, box.width), box.x0, box.y0)

    @property
    def area(self) -> int:
        return int(np.count_nonzero(self.pixels))

    def __bool__(self) -> bool:
        return self.pixels.size > 0

    def covers(self, x: int, y: int) -> bool:
        return bool(self.crop(Box(x, y, x + 1, y + 1)).item())

    def overlap(self, other: Mask) -> float:
        """Intersection over union, which is 1 where both are empty."""
        return (self & other).area / (self | other).area if self or other else 1.0

    def __or__(self, other: Mask) -> Mask:
        if not (self and other):
            return self or other
        box = Box.around([self.box, other.box])
        return Mask(box, self.crop(box) | other.crop(box))

    def __and__(self, other: Mask) -> Mask:
        return Mask.from_array(self.pixels & other.crop(self.box), *self.box[:2])

    def __sub__(self, other: Mask) -> Mask:
        return Mask.from_array(self.pixels & ~other.crop(self.box), self.box.x0, self.box.y0)

    def __hash__(self) -> int:
        return hash(self.box)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Mask)
            and self.box == other.box
            and np.array_equal(self.pixels, other.pixels)
        )


class Shown(NamedTuple):
    """What can be seen of an object on a frame, once others have covered it."""

    mask: Mask
    confidence: float = 1.0
    keyframe: bool = False


def paint(layers: Iterable[tuple[int, Mask]], width: int, height: int) -> Labels:
    """A picture of object numbers, in which later (object, mask) layers cover earlier ones."""
    labels = np.zeros((height, width), np.uint8)
    for number, mask in layers:
        labels[mask.box.slices][mask.pixels] = number
    return labels
