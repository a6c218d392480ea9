"""From what is known of each object to the stretches of frames that are left to track."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from rotowalk import ranges
from rotowalk.masks import Mask
from rotowalk.ranges import Ranges


@dataclass(frozen=True)
class Known:
    """One object."""

    keyframes: Mapping[int, Mask]
    settled: Ranges = field(default_factory=list)
    """Frames that are not to be computed: the fresh, the locked and the absent."""
    reusable: Ranges = field(default_factory=list)
    wanted: Ranges = field(default_factory=ranges.ALL.copy)
    """Only these are computed, and the frames on the way to them from a keyframe."""


class End(NamedTuple):
    """The frame just outside a stretch: a keyframe, or one with a settled mask."""

    frame: int
    absent: bool
    """The person's last word on that side is that the object is not there."""


@dataclass(frozen=True)
class Stretch:
    """Frames without a keyframe, in which some objects are tracked together."""

    frames: range
    """Rising."""
    low: End | None
    high: End | None
    reusable: tuple[tuple[int, int], ...]
    objects: tuple[int, ...] = ()
    waits: int = 0
    """It starts from masks that the stretches with a lower number compute."""


@dataclass(frozen=True)
class Plan:
    known: Mapping[int, Known]
    turns: Sequence[Sequence[Stretch]]
    """In order. Those of one turn are tracked by turns."""

    @property
    def total(self) -> int:
        return sum(len(stretch.frames) for turn in self.turns for stretch in turn)


def plan(known: Mapping[int, Known], frames: range, latest: int | None = None) -> Plan:
    """All of `frames` that is not settled, beginning around the keyframe on `latest`.

    Objects whose stretches have the same ends are tracked together, and compete for pixels. The
    same arguments always give the same plan, which is what a checkpoint counts on.
    """
    alone = [(k, each) for k in sorted(known) for each in _stretches(known[k], frames)]
    groups: dict[Stretch, list[tuple[int, int]]] = defaultdict(list)
    for number, stretch in _joined(alone):
        groups[replace(stretch, waits=0)].append((number, stretch.waits))
    stretches = [
        replace(key, objects=tuple(k for k, _ in group), waits=max(waits for _, waits in group))
        for key, group in groups.items()
    ]

    def distance(stretch: Stretch) -> int:
        ends = (end.frame for end in (stretch.low, stretch.high) if end)
        return stretch.frames[0] if latest is None else min(abs(n - latest) for n in ends)

    def turn(stretch: Stretch) -> object:
        return stretch.objects if latest is not None and not distance(stretch) else stretch

    stretches.sort(key=lambda each: (each.waits, distance(each), each.objects, -each.frames[0]))
    return Plan(known, [list(group) for _, group in groupby(stretches, turn)])


def _stretches(known: Known, frames: range) -> Iterator[Stretch]:
    marked = sorted(known.keyframes)
    for pair in ranges.subtract(ranges.ALL, known.settled, ranges.of_frames(marked)):
        if not (marked and (run := ranges.among(frames, *pair))):
            continue
        after = bisect_right(marked, run[0])
        low = _end(known, frames, run[0], -1, marked[after - 1] if after else None)
        high = _end(known, frames, run[-1], 1, marked[after] if after < len(marked) else None)
        # An absent object gives an engine nothing to follow, so the other end covers the stretch.
        if low and high and low.absent != high.absent:
            low, high = (None, high) if low.absent else (low, None)
        asked = (ranges.among(run, *each) for each in ranges.intersect(known.wanted, [pair]))
        if not (parts := [part for part in asked if part]):
            continue
        first, last, middle = parts[0][0], parts[-1][-1], run[len(run) // 2]
        if low and (not high or last < middle):
            run, high = ranges.among(run, run[0], last + 1), None
        elif high and (not low or first > middle):
            run, low = ranges.among(run, first, run[-1] + 1), None
        reusable = ranges.intersect(known.reusable, [(run[0], run[-1] + 1)])
        yield Stretch(run, low, high, tuple(reusable))


def _end(known: Known, frames: range, edge: int, way: int, keyframe: int | None) -> End | None:
    """Beyond the `edge` of a stretch, given the next keyframe that way."""
    beyond = edge + way * frames.step
    if keyframe is None:
        return None  # Tracking leads away from keyframes, never towards the only ones there are.
    adjoins = beyond not in frames or abs(keyframe - edge) <= frames.step
    return End(keyframe if adjoins else beyond, not known.keyframes[keyframe])


def _joined(alone: Sequence[tuple[int, Stretch]]) -> Iterator[tuple[int, Stretch]]:
    """Cut open-ended stretches where other objects' begin, so that all go on together."""

    def way(stretch: Stretch) -> int:
        ends = [end for end in (stretch.low, stretch.high) if end]
        is_open = len(ends) == 1 and not ends[0].absent and not stretch.reusable
        return is_open * (1 if stretch.low else -1)

    def goal(stretch: Stretch) -> tuple[int, int]:
        return way(stretch), stretch.frames[0 if stretch.high else -1]

    lengths = defaultdict(set)
    for _, stretch in alone:
        lengths[goal(stretch)].add(len(stretch.frames))
    ordered = {key: sorted(each) for key, each in lengths.items()}
    for number, stretch in alone:
        if not (direction := way(stretch)):
            yield number, stretch
            continue
        others, frames = ordered[goal(stretch)], stretch.frames[::direction]
        shorter = others[: bisect_left(others, len(frames))]
        cuts = [0, *(len(frames) - length for length in reversed(shorter)), len(frames)]
        for index, (start, stop) in enumerate(pairwise(cuts)):
            piece = replace(stretch, frames=frames[start:stop][::direction])
            if start:
                end, waits = End(frames[start - 1], False), len(others) - len(shorter) + index
                low, high = (end, None) if direction > 0 else (None, end)
                piece = replace(piece, low=low, high=high, waits=waits)
            yield number, piece
