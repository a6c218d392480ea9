"""What a run works with, and the span that it gives an engine from any frame."""

from collections.abc import Mapping
from dataclasses import dataclass
from heapq import nsmallest
from typing import Protocol

from rotowalk.engines.engine import Anchor, Engine, Result, Span
from rotowalk.keyframes import Keyframe
from rotowalk.masks import Mask
from rotowalk.planner.stretches import Known

NEARBY = 5
FULLER = 1.25
"""Of that many nearest keyframes, one with this many times the area may show hidden parts."""


class Stored(Protocol):
    """The computed masks."""

    def before(self, number: int, frame: int) -> Result:
        """On a reusable frame, as it was when the plan was made."""

    def now(self, frame: int) -> Mapping[int, Mask]:
        """By object, after all the steps so far."""


@dataclass(frozen=True)
class Means:
    engine: Engine
    stored: Stored
    known: Mapping[int, Known]

    def masks(self, frame: int) -> dict[int, Mask]:
        drawn = {
            k: each.keyframes[frame] for k, each in self.known.items() if frame in each.keyframes
        }
        return {**self.stored.now(frame), **drawn}

    def span(self, objects: tuple[int, ...], seed: int, frames: range) -> Span | None:
        """None if no keyframe shows the objects."""
        keyframes, fuller = {}, {}
        for k in objects:
            marked = self.known[k].keyframes
            # Those behind the seed come first: their masks are what it goes on from.
            order = sorted(marked, key=lambda n: ((n - seed) * frames.step > 0, abs(n - seed)))
            if (frame := next((n for n in order if marked[n]), None)) is None:
                return None
            keyframes[k] = Keyframe(frame, k, marked[frame])
            largest = max(
                nsmallest(NEARBY, marked, lambda n: abs(n - seed)), key=lambda n: marked[n].area
            )
            if marked[largest].area > FULLER * marked[frame].area:
                fuller[k] = Keyframe(largest, k, marked[largest])

        def others(frame: int) -> dict[int, Mask]:
            found = self.masks(frame) if len(self.known) > len(objects) else {}
            return {k: mask for k, mask in found.items() if mask and k not in objects}

        there = self.masks(seed)
        masks = {k: there.get(k, Mask.empty()) for k in objects}
        return Span(frames, Anchor(seed, masks, keyframes, fuller), others)
