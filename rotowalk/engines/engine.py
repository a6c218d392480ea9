"""What an engine is given, and what it gives back. Engines know nothing of storage."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from rotowalk.engines.packing import Arrays
from rotowalk.keyframes import Keyframe, Prompt
from rotowalk.masks import Box, Mask

NOWHERE = Box(0, 0, 0, 0)


@dataclass(frozen=True)
class Anchor:
    """Some objects' masks on the frame from which they are tracked. Those with none are lost."""

    frame: int
    masks: Mapping[int, Mask]
    keyframes: Mapping[int, Keyframe] = field(default_factory=dict)
    """What each object looks like, where this frame is no keyframe that shows it."""
    fuller: Mapping[int, Keyframe] = field(default_factory=dict)
    """For an object that may be partly hidden on that keyframe, another that shows more of it."""

    def keyframe(self, number: int) -> Keyframe:
        return self.keyframes.get(number) or Keyframe(self.frame, number, self.masks[number])


@dataclass(frozen=True)
class Span:
    """Frames that lead away from a seed, forwards or backwards."""

    frames: range
    seed: Anchor
    others: Callable[[int], Mapping[int, Mask]] = lambda frame: {}
    """The masks on a frame of the objects that are not being tracked."""
    corrects: bool = False
    """Its first frames have had masks that a person found wanting, so they deserve more care."""


@dataclass(frozen=True)
class Result:
    """One object on one computed frame."""

    object: int
    mask: Mask
    confidence: float
    """From 0 to 1."""
    uncertainty: float
    """The entropy of the soft labels in and around the mask, in nats times pixels."""
    spot: tuple[int, int] = (0, 0)
    """The x and y at which it is most likely wrong."""
    region: Box = NOWHERE
    """Around the spot, what is about as likely to be wrong."""
    wrong: float = 0.0
    """The area that is expected to be wrong."""
    colour: tuple[int, ...] = (0, 0, 0)
    """The mean under the mask."""
    heat: bytes = b""
    """A packed `Heat`, if it has one."""

    @classmethod
    def absent(cls, number: int) -> Result:
        """For an object that a person has said is not there."""
        return cls(number, Mask.empty(), 1.0, 0.0)

    @classmethod
    def lost(cls, number: int, last: Mask) -> Result:
        """For an object that was not found: a toss-up over all that it last covered."""
        x, y = last.box.centre
        return cls(number, Mask.empty(), 0.0, last.area * math.log(2), (int(x), int(y)), last.box)


@dataclass(frozen=True)
class Step:
    """One computed frame, with a result for each of the span's objects."""

    frame: int
    results: tuple[Result, ...]

    @property
    def masks(self) -> dict[int, Mask]:
        return {result.object: result.mask for result in self.results}


class Front(Protocol):
    """The edge of the tracked frames, which moves away from a seed."""

    def advance(self, frames: range) -> list[Step]:
        """Steps for the first of these frames, and for as many after it as suit the engine.

        They are those of its span that are still wanted. Any passed over looked like its latest.
        """

    def save(self) -> Arrays: ...

    def restore(self, saved: Arrays) -> None:
        """Take a new front on the same span to where `save` was called."""

    def close(self) -> None: ...


class Engine(Protocol):
    """Segments one video. Use one from one thread at a time."""

    def outline(self, frame: int, prompt: Prompt) -> Mask:
        """The mask that a prompt points at. Reads only that frame, so needs no `prepare`."""

    def anticipate(self, frame: int, base: Mask | None) -> None:
        """Do now what it can of the work for a click there, on an object that has this mask."""

    def prepare(self) -> Iterator[tuple[int, int]]:
        """Build and cache the part of the graphs that no keyframe affects, yielding (done, total).

        A front does this itself where the cache lacks it.
        """

    def front(self, span: Span) -> Front: ...
