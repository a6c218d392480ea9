"""Where two objects that look alike have met in a way that may have mixed them up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from rotowalk.arrays import Bools, Floats, Ints
from rotowalk.guide.readings import Evidence, runs
from rotowalk.masks import Box

SAME_COLOUR = 45
SAME_SIZE = 2.5
"""Look-alikes differ by no more than that in any channel, and by this factor in area."""

TOUCHING = 3
DEEP = 0.4
"""Boxes that near touch. A meeting counts in full once they share this part of the smaller."""

CALM, UPSET = 0.25, 0.7
"""The logarithm of a change in area that is no cause for doubt, and of one that is all."""

CONTEXT = 10
"""Frames on each side of a meeting that show the usual areas."""

PAUSE = 5
"""Trouble that stops for fewer frames than this is still the same trouble."""


@dataclass(frozen=True)
class Encounter:
    ours: Evidence
    theirs: Evidence
    index: int
    """Of our reading where the trouble is over, and one can see which is which."""
    region: Box
    doubt: float
    """From 0 to 1."""


@dataclass(frozen=True)
class _Path:
    evidence: Evidence
    boxes: Ints
    """While it is lost, the box in which it was last seen."""
    colour: Floats
    area: float

    @classmethod
    def of(cls, evidence: Evidence) -> _Path:
        readings, seen = evidence.readings, evidence.readings[evidence.found]
        boxes = np.where(evidence.found[:, None], readings["box"], readings["region"])
        colour, area = np.median(seen["colour"], axis=0), float(np.median(seen["area"]))
        return cls(evidence, boxes.astype(np.int32), colour, area)

    def resembles(self, other: _Path) -> bool:
        same_size = 1 / SAME_SIZE <= self.area / other.area <= SAME_SIZE
        return same_size and bool(np.abs(self.colour - other.colour).max() <= SAME_COLOUR)


def encounters(everything: Sequence[Evidence]) -> Iterator[Encounter]:
    paths = [_Path.of(evidence) for evidence in everything if evidence.found.any()]
    for one, other in combinations(paths, 2):
        if one.resembles(other):
            yield from _between(one, other)


def _between(one: _Path, other: _Path) -> Iterator[Encounter]:
    """Two that touch and keep their sizes are in no doubt. One that hides or takes the other is."""
    pair, frames = (one, other), other.evidence.frames
    places = np.searchsorted(frames, one.evidence.frames).clip(max=len(frames) - 1)
    shared = np.flatnonzero(frames[places] == one.evidence.frames)
    indices = shared, places[shared]
    a, b = (path.boxes[at] for path, at in zip(pair, indices, strict=True))
    sides = np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2]) + TOUCHING
    smaller = np.minimum(*((each[:, 2:] - each[:, :2]).prod(axis=1) for each in (a, b)))
    depth = np.minimum(sides.clip(0).prod(axis=1) / (DEEP * smaller + 1), 1)
    depth *= one.evidence.found[indices[0]] | other.evidence.found[indices[1]]
    areas = np.stack([p.evidence.readings["area"][at] for p, at in zip(pair, indices, strict=True)])
    upsets = np.zeros(areas.shape)
    for start, stop in runs(depth > 0):
        first = max(0, start - CONTEXT)
        sizes = np.log(areas[:, first : stop + CONTEXT] + 1.0)
        changes = np.stack([_changes(each)[start - first : stop - first] for each in sizes])
        upsets[:, start:stop] = np.minimum(changes, UPSET) * depth[start:stop]
    for start, stop in runs(_bridged(upsets.max(axis=0, initial=0) > CALM)):
        worst = upsets[:, start:stop].max(axis=1)
        which = int(worst.argmax())
        ours, theirs = pair[which].evidence, pair[1 - which].evidence
        ends = max(0, start - 1), min(stop, len(shared) - 1)
        # Tracking came from the nearer keyframe, so a swap shows on the other side.
        at = max(reversed(ends), key=lambda end: int(ours.from_keyframes[indices[which][end]]))
        region = Box.around([Box(*a[at].tolist()), Box(*b[at].tolist())])
        doubt = float(worst.max() - CALM) / (UPSET - CALM)
        yield Encounter(ours, theirs, int(indices[which][at]), region, doubt)


def _changes(sizes: Floats) -> Floats:
    """How far each is from the usual size. One that comes slowly, as with distance, is nothing."""
    window = np.ones(2 * CONTEXT + 1)
    nearby = np.convolve(np.pad(sizes, CONTEXT, "edge"), window / window.sum(), "valid")
    return np.asarray(np.minimum(np.abs(sizes - np.median(sizes)), 2 * np.abs(sizes - nearby)))


def _bridged(flags: Bools) -> Bools:
    bridged = flags.copy()
    for start, stop in runs(~flags):
        bridged[start:stop] = start > 0 and stop < len(flags) and stop - start < PAUSE
    return bridged
