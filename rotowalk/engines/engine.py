"""What an engine is given, and what it yields. Engines know nothing of storage."""

import math
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from rotowalk.keyframes import Prompt
from rotowalk.masks import Mask


@dataclass(frozen=True)
class Anchor:
    """The keyframes of a span's objects at one of its ends."""

    frame: int
    masks: Mapping[int, Mask]


@dataclass(frozen=True)
class Span:
    """A stretch without keyframes, in which some objects are tracked together.

    `frames` leads away from `seed`, forwards or backwards. `goal`, where there is one, lies just
    past its far end and has the same objects.
    """

    frames: range
    seed: Anchor
    goal: Anchor | None = None


@dataclass(frozen=True)
class Result:
    """One object on one computed frame."""

    object: int
    mask: Mask
    confidence: float
    """From 0 to 1."""
    uncertainty: float
    """The entropy of the soft labels in and around the mask, in nats times pixels."""
    spot: tuple[int, int]
    """The x and y at which a click would settle most."""

    @classmethod
    def lost(cls, number: int, last: Mask) -> Result:
        """For an object that was not found: a toss-up over all that it last covered."""
        x, y = last.box.centre
        return cls(number, Mask.empty(), 0.0, last.area * math.log(2), (int(x), int(y)))


@dataclass(frozen=True)
class Step:
    """One computed frame, with a result for each of the span's objects."""

    frame: int
    results: tuple[Result, ...]


@dataclass(frozen=True)
class Checkpoint:
    """The state from which a run goes on, just after the steps yielded before it."""

    state: bytes


class Engine(Protocol):
    """Segments one video. Use one from one thread at a time."""

    def outline(self, frame: int, prompt: Prompt) -> Mask:
        """The mask that a prompt points at. Reads only that frame, so needs no `prepare`."""

    def anticipate(self, frame: int, base: Mask | None) -> None:
        """Do now what it can of the work for a click there, on an object that has this mask."""

    def prepare(self) -> Iterator[tuple[int, int]]:
        """Build and cache the part of the graphs that no keyframe affects, yielding (done, total).

        `track` does this itself where the cache lacks it.
        """

    def track(
        self, span: Span, checkpoint: Checkpoint | None = None
    ) -> Generator[Step | Checkpoint]:
        """A step for each frame of the span, and a checkpoint now and then.

        Steps lead away from the seed. With a goal, those from the two ends are interleaved, so
        the frames still to do are always one unbroken stretch.
        """
