"""Sets of frames, as sorted [start, stop) pairs that neither overlap nor touch."""

from collections.abc import Iterable, Sequence

type Ranges = list[tuple[int, int]]
type Pairs = Iterable[Sequence[int]]
"""Any [start, stop) pairs, in any order."""


def of_frames(frames: Iterable[int]) -> Ranges:
    return union((frame, frame + 1) for frame in frames)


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
