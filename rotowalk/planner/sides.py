"""One end of a stretch, which claims frames by tracking them or by keeping their stored masks."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from heapq import nsmallest
from typing import Protocol

import cv2
import numpy as np

from rotowalk.engines.engine import Anchor, Engine, Front, Result, Span, Step
from rotowalk.engines.packing import Arrays, nest, unnest
from rotowalk.engines.steps import load_steps, save_steps
from rotowalk.keyframes import Keyframe
from rotowalk.masks import Box, Mask
from rotowalk.planner.stretches import End, Known

AGREEMENT = 0.97
TOLERANCE = 0.02
"""Masks agree if that much of each lies within this part of their size of the other."""

FADED = 0.5
NOISE = 0.2
"""So they do once their difference is down to that part of what it was, and to this of the two."""

AGREEING_FRAMES = 3
"""So many in a row show that a correction has run its course."""

BOTH_LOST = 1 / 8
"""What a frame counts on which neither found the object. The new keyframe may yet find it."""

ELSEWHERE = 0.5
OVERRULING = 0.25
"""Below that IoU a stored mask was on something else, and a side's doubt counts only this much."""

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
    """What a side works with."""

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


class Side:
    def __init__(self, means: Means, objects: tuple[int, ...], end: End, way: int) -> None:
        self._means = means
        self._objects = objects
        self._absent = end.absent
        self.way = way
        """1 if it moves forwards, and -1 if backwards."""
        self.edge = end.frame
        """The frame that it claimed last."""
        self._origin: tuple[int, range, bool] | None = None
        """While it is tracking: its seed, and the arguments of `start`."""
        self._front: Front | None = None
        self._ahead: deque[Step] = deque()
        self._agreed = 0.0
        self._most = 0.0
        """The most by which its masks have differed from the stored ones."""
        self._doubt = 0.0
        """Of all the frames that it has claimed."""

    @property
    def is_tracking(self) -> bool:
        return self._origin is not None

    @property
    def has_converged(self) -> bool:
        return self._agreed >= AGREEING_FRAMES

    def start(self, frames: range, corrects: bool) -> None:
        self._origin, self._agreed, self._most = (self.edge, frames, corrects), 0.0, 0.0
        span = self._means.span(self._objects, self.edge, frames)
        if span and (not self._absent or any(span.seed.masks.values())):
            self._front = self._means.engine.front(replace(span, corrects=corrects))

    def stop(self) -> None:
        if self._front:
            self._front.close()
        self._origin = self._front = None
        self._ahead.clear()

    def doubt(self, frames: range, reusable: bool) -> float:
        """The next frame's entropy, added to that of the frames it would rest on.

        Fathi et al. take fixed frames as certain. Then a front that has shrunk to a part of its
        object wins every time, and runs right up to the keyframe that was meant to correct it.
        """
        old = self._stored(frames[0]) if reusable else []
        if not self.is_tracking:
            return self._doubt + sum(map(_doubt, old))
        new = self._next(frames).results
        overrules = any(
            _overlap(a.mask, b.mask) < ELSEWHERE for a, b in zip(new, old, strict=False)
        )
        return self._doubt + (OVERRULING if overrules else 1) * sum(map(_doubt, new))

    def claim(self, frames: range, reusable: bool) -> Step | None:
        """Take the first of these frames. Without a step, its stored masks stand."""
        self._doubt, self.edge = self.doubt(frames, reusable), frames[0]
        if not self.is_tracking:
            return None
        step = self._ahead.popleft()
        masks = [result.mask for result in step.results]
        old = [result.mask for result in self._stored(step.frame)] if reusable else []
        change = 1 - min(map(_overlap, masks, old), default=1)
        self._most = max(self._most, change)
        faded = change < min(FADED * self._most, NOISE)
        if old and (faded or all(map(_agree, masks, old, strict=True))):
            self._agreed += BOTH_LOST if self._front and not all(masks) else 1
        else:
            self._agreed = 0.0
        return step

    def save(self) -> Arrays:
        saved = {
            "edge": np.array(self.edge),
            "counts": np.array([self._agreed, self._most, self._doubt]),
        }
        if self._origin:
            seed, frames, corrects = self._origin
            saved["origin"] = np.array([seed, corrects, frames.start, frames.stop, frames.step])
            saved |= nest("ahead", save_steps(self._ahead))
            saved |= nest("front", self._front.save() if self._front else {})
        return saved

    def restore(self, saved: Arrays) -> None:
        if "origin" in saved:
            self.edge, corrects, *frames = saved["origin"].tolist()
            self.start(range(*frames), bool(corrects))
            self._ahead += load_steps(unnest("ahead", saved))
            if self._front:
                self._front.restore(unnest("front", saved))
        self.edge = int(saved["edge"])
        self._agreed, self._most, self._doubt = saved["counts"].tolist()

    def _next(self, frames: range) -> Step:
        if not self._ahead and self._front:
            self._ahead += self._front.advance(frames)
        elif not self._ahead:
            self._ahead.append(Step(frames[0], tuple(map(Result.absent, self._objects))))
        return self._ahead[0]

    def _stored(self, frame: int) -> list[Result]:
        return [self._means.stored.before(k, frame) for k in self._objects]


def _doubt(result: Result) -> float:
    return result.uncertainty / max(result.mask.area, 1)


def _overlap(one: Mask, other: Mask) -> float:
    return (one & other).area / (one | other).area if one or other else 1.0


def _agree(one: Mask, other: Mask) -> bool:
    """Two runs never draw quite the same edge, so what lies close to the other mask is allowed."""
    if not (one and other):
        return not (one or other)
    box, allowed = Box.around([one.box, other.box]), max(1.5, TOLERANCE * one.area**0.5)
    for ours, theirs in (one, other), (other, one):
        distances = cv2.distanceTransform((~theirs.crop(box)).view(np.uint8), cv2.DIST_L2, 3)
        if np.mean(distances[ours.crop(box)] <= allowed) < AGREEMENT:
            return False
    return True
