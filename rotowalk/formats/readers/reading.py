"""What a reader finds in a file, in the file's own terms."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rotowalk.errors import BadAnnotations
from rotowalk.formats.polygons import turned
from rotowalk.masks import Box, Mask
from rotowalk.ranges import Ranges
from rotowalk.video.source import VideoInfo

INTERPOLATED = "shapes that CVAT interpolated, left to tracking"

type Picture = int | str
"""A frame's number, or the name of its image."""


@dataclass(frozen=True)
class Target:
    """The video that annotations are for."""

    name: str
    info: VideoInfo
    images: Sequence[str] = ()
    """The names of its frames, if it is a sequence of images."""
    clip: str | None = None
    """What the file calls it."""
    offset: int | None = None
    """Added to the file's numbers, it gives the video's."""


class Traits(NamedTuple):
    track: Hashable = None
    """The same for all of one object's shapes. A number from 1 to 254 stays its number."""
    category: str | None = None
    name: str | None = None
    attributes: Mapping[str, object] = {}
    score: float | None = None
    interpolated: bool = False
    """It shows that the object is there, but nobody drew it."""


class Shape(NamedTuple):
    picture: Picture
    mark: bytes | Box
    """A packed mask, or a box."""
    traits: Traits


@dataclass
class Reading:
    format: str
    target: Target
    alive: Callable[[], None]
    shapes: list[Shape] = field(default_factory=list)
    """Where they overlap, the later is on top."""
    pictures: set[Picture] = field(default_factory=set)
    """All that the file lists, with shapes or without."""
    absences: dict[Hashable, Ranges] = field(default_factory=lambda: defaultdict(list))
    """For each track of which the file says outright where it is absent."""
    complete: bool = False
    """An object that is not on a listed picture is absent there."""
    own: bool = False
    """Rotowalk wrote it, so its numbers are the video's."""
    losses: Counter[str] = field(default_factory=Counter)
    """How often each thing was dropped or flattened."""

    @property
    def frame(self) -> Box:
        return Box(0, 0, *self.target.info.size)

    def check_size(self, width: int | None, height: int | None) -> None:
        if width and height and (width, height) != self.frame.size:
            raise BadAnnotations(
                f"the annotations are for pictures of {width}x{height}, but the video is "
                f"{self.frame.width}x{self.frame.height}"
            )

    def box(self, corners: Sequence[float], degrees: float = 0) -> Box:
        """The upright box around x0, y0, x1, y1 when that is turned about its centre."""
        if not all(map(math.isfinite, (*corners, degrees))):
            raise BadAnnotations("a box has a corner that is not a number")
        low, high = np.reshape(corners, (2, 2)).clip(-1e9, 1e9)
        half = (high - low) / 2
        reach = np.abs(turned(np.array([half, half * [1, -1]]), degrees)).max(axis=0)
        return Box(*map(round, [*(low + half - reach), *(low + half + reach)])).within(self.frame)

    def add(self, picture: Picture, mark: Mask | Box, traits: Traits) -> None:
        self.alive()
        self.pictures.add(picture)
        if not mark.area:
            self.losses["shapes that cover no pixel, dropped"] += 1
        else:
            packed = mark.to_bytes() if isinstance(mark, Mask) else mark
            self.shapes.append(Shape(picture, packed, traits))


class Clip(NamedTuple):
    """One video's part of one file."""

    name: str
    format: str
    read: Callable[[Reading], None]
