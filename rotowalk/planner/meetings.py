"""The two sides of a stretch, which move towards each other until they meet."""

from dataclasses import dataclass

import numpy as np

from rotowalk import ranges
from rotowalk.engines.engine import Step
from rotowalk.engines.packing import Arrays, nest, unnest
from rotowalk.planner.means import Means
from rotowalk.planner.sides import Side
from rotowalk.planner.stretches import Stretch


@dataclass(frozen=True)
class Kept:
    """Frames whose stored masks are up to date after all."""

    frames: range
    """Rising."""
    objects: tuple[int, ...]


class Meeting:
    def __init__(self, means: Means, stretch: Stretch) -> None:
        self._objects = stretch.objects
        self._reusable = list(stretch.reusable)
        ends = (stretch.low, 1), (stretch.high, -1)
        self._sides = [Side(means, stretch.objects, end, way) for end, way in ends if end]
        self.left = stretch.frames
        """The frames that neither side has claimed."""
        self.steps = 0

    def advance(self) -> Step | Kept:
        """The side with less doubt behind it takes its next frame."""
        for side in self._sides:
            if not (side.is_tracking or self._is_reusable(side)):
                side.start(self._ahead(side), corrects=self._is_reusable(side, 1))
            elif side.agreement.is_reached and self._is_reusable(side):
                side.stop()
        side = self._sides[0]
        if not any(each.is_tracking for each in self._sides):
            kept = ranges.among(self.left, *self._reusable_at(side, 0))
            side.edge = kept[:: side.way][-1]
            return Kept(self._take(side, len(kept)), self._objects)
        if len(self._sides) > 1:
            side = min(self._sides, key=lambda s: s.doubt(self._ahead(s), self._is_reusable(s)))
        step = side.claim(self._ahead(side), self._is_reusable(side))
        self.steps += step is not None
        frames = self._take(side, 1)
        return step or Kept(frames, self._objects)

    def save(self) -> Arrays:
        saved = {"progress": np.array([self.left.start, self.left.stop, self.steps])}
        for side in self._sides:
            saved |= nest(str(side.way), side.save())
        return saved

    def restore(self, saved: Arrays) -> None:
        start, stop, self.steps = saved["progress"].tolist()
        self.left = range(start, stop, self.left.step)
        for side in self._sides:
            side.restore(unnest(str(side.way), saved))

    def close(self) -> None:
        for side in self._sides:
            side.stop()

    def _ahead(self, side: Side) -> range:
        return self.left[:: side.way]

    def _reusable_at(self, side: Side, offset: int) -> tuple[int, int]:
        """The reusable range that holds a frame ahead of a side, or an empty one."""
        frames = self._ahead(side)[offset:]
        return (ranges.containing(self._reusable, frames[0]) if frames else None) or (0, 0)

    def _is_reusable(self, side: Side, offset: int = 0) -> bool:
        return any(self._reusable_at(side, offset))

    def _take(self, side: Side, count: int) -> range:
        frames = self._ahead(side)
        self.left = frames[count:][:: side.way]
        if not self.left:
            self.close()
        return frames[:count][:: side.way]
