"""What the guide keeps of each result: a few numbers, so that it never has to load a mask."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rotowalk.arrays import Bools, Ints
from rotowalk.engines.engine import Result
from rotowalk.masks import Box, Mask
from rotowalk.ranges import Ranges

READING = np.dtype(
    [
        ("frame", "<u4"),
        ("area", "<u4"),
        ("box", "<u2", 4),
        ("confidence", "<f4"),
        ("uncertainty", "<f4"),
        ("spot", "<u2", 2),
        ("region", "<u2", 4),
        ("wrong", "<f4"),
        ("colour", "u1", 3),
    ]
)

type Readings = NDArray[np.void]
"""An array of READING."""


def take_readings(results: Iterable[tuple[int, Result]]) -> Readings:
    """The readings of (frame, result) pairs."""
    rows = [
        (
            n,
            r.mask.area,
            r.mask.box,
            r.confidence,
            r.uncertainty,
            r.spot,
            r.region,
            r.wrong,
            r.colour,
        )
        for n, r in results
    ]
    return np.array(rows, READING)


def result_of(number: int, reading: Readings, mask: Mask, heat: bytes) -> Result:
    """From an array of one reading."""
    names = "confidence", "uncertainty", "spot", "region", "wrong", "colour"
    sure, entropy, (x, y), region, wrong, colour = (reading[name][0].tolist() for name in names)
    return Result(number, mask, sure, entropy, (x, y), Box(*region), wrong, tuple(colour), heat)


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the guide knows of one object."""

    number: int
    name: str
    readings: Readings
    """Of its up-to-date computed masks, by rising frame. Keyframes have none."""
    keyframes: Sequence[int]
    """Rising."""
    absences: Sequence[int] = ()
    """The keyframes that say that it is not there."""
    dismissed: Ranges = field(default_factory=list)
    locked: Ranges = field(default_factory=list)

    @cached_property
    def frames(self) -> Ints:
        return self.readings["frame"].astype(np.int64)

    @cached_property
    def found(self) -> Bools:
        return np.asarray(self.readings["area"] > 0)

    @cached_property
    def lost(self) -> Bools:
        """The engine has no mask, and the person has not said that there is none."""
        return np.asarray(~self.found & (self.readings["uncertainty"] > 0))

    @cached_property
    def gaps(self) -> Ints:
        """For each reading, how many keyframes come before it."""
        return np.searchsorted(self.keyframes, self.frames)

    @cached_property
    def from_keyframes(self) -> Ints:
        """In readings, how far each is from the nearest keyframe: 1 beside one."""
        return self.distances(self.keyframes)

    def distances(self, frames: Sequence[int] | Ints) -> Ints:
        """In readings, from each to the nearest of some rising frames."""
        far, places = len(self.frames) + 2**20, np.arange(len(self.frames))
        cuts = np.concatenate([[-far], np.searchsorted(self.frames, frames), [2 * far]])
        after = np.searchsorted(cuts, places, side="right")
        return np.asarray(np.minimum(places - cuts[after - 1] + 1, cuts[after] - places))


def runs(flags: Bools) -> list[list[int]]:
    """The start and stop of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(edges.reshape(-1, 2).tolist())
