"""Which of an object's computed masks are up to date, and which may turn out to be."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rotowalk import ranges
from rotowalk.ranges import Ranges


@dataclass(frozen=True)
class Freshness:
    fresh: Ranges = field(default_factory=list)
    reusable: Ranges = field(default_factory=list)
    """Stale, but kept if tracking comes to agree with them. Any other frame is *due*."""

    def corrected(self, frame: int, step: int, reached: Ranges) -> Freshness:
        """After a new keyframe. Its neighbours are due, so that tracking starts from it."""
        reusable = ranges.union(self.reusable, ranges.intersect(self.fresh, reached))
        beside = ranges.intersect([(frame - step, frame + 2 * step)], reached)
        return Freshness(ranges.subtract(self.fresh, reached), ranges.subtract(reusable, beside))

    def voided(self, pairs: Ranges) -> Freshness:
        """With these frames due, because what their masks came from is gone."""
        return Freshness(ranges.subtract(self.fresh, pairs), ranges.subtract(self.reusable, pairs))

    def advanced(self, tracked: Iterable[int], kept: Ranges, step: int) -> Freshness:
        """After some tracking. The next frame is due, so that a new plan goes on from there."""
        done = ranges.of_frames(tracked, step)
        beside = [(start - step, stop + step) for start, stop in done]
        return Freshness(
            ranges.union(self.fresh, done, kept), ranges.subtract(self.reusable, beside, kept)
        )


def reach(frame: int, step: int, barriers: Ranges) -> Ranges:
    """What an edit can affect: the frames up to the next keyframe, lock or absence on each side."""
    open_ = ranges.union(ranges.subtract(ranges.ALL, barriers), [(frame, frame + step)])
    return [pair for pair in open_ if pair[0] <= frame < pair[1]]
