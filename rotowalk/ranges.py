"""Sets of frames, as sorted [start, stop) pairs that neither overlap nor touch."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

import numpy as np

from rotowalk.arrays import Bools, Ints

type Ranges = list[tuple[int, int]]
type Pairs = Iterable[Sequence[int]]
"""Any [start, stop) pairs, in any order."""


END = 2**31 - 1
"""Past the last frame of any video."""

ALL: Ranges = [(0, END)]


def of_frames(frames: Iterable[int], step: int = 1) -> Ranges:
    """Where only every `step`-th frame is used, each stands for those up to the next."""
    return union((frame, frame + step) for frame in frames)


def union(*sets: Pairs) -> Ranges:
    merged: Ranges = []
    for start, stop in sorted((start, stop) for pairs in sets for start, stop in pairs):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(stop, merged[-1][1])
        elif start < stop:
            merged.append((start, stop))
    return merged


def subtract(pairs: Pairs, *others: Pairs) -> Ranges:
    holes = union(*others)[::-1]
    left: Ranges = []
    for start, stop in union(pairs):
        while holes and holes[-1][0] < stop:
            hole_start, hole_stop = holes[-1]
            left.append((start, hole_start))
            start = max(start, hole_stop)
            if hole_stop > stop:
                break
            holes.pop()
        left.append((start, stop))
    return union(left)


def intersect(pairs: Pairs, other: Pairs) -> Ranges:
    return subtract(pairs, subtract(ALL, other))


def overwrite(pairs: Pairs, scope: Pairs, new: Pairs) -> Ranges:
    return union(subtract(pairs, scope), new)


def containing(ranges: Ranges, frame: int) -> tuple[int, int] | None:
    after = bisect_right(ranges, frame, key=lambda pair: pair[0])
    return ranges[after - 1] if after and frame < ranges[after - 1][1] else None


def holds(ranges: Ranges, frames: Ints) -> Bools:
    """A frame lies in a range when an odd number of the ranges' ends are at or before it."""
    return np.asarray(np.searchsorted(np.ravel(ranges), frames, side="right") % 2 == 1)


def among(frames: range, start: int, stop: int) -> range:
    """Those of some rising frames that lie in one pair."""
    return frames[bisect_left(frames, start) : bisect_left(frames, stop)]


def count(frames: range, pairs: Pairs) -> int:
    return sum(len(among(frames, *pair)) for pair in pairs)
