"""One end of a stretch, which claims frames by tracking them or by keeping their stored masks."""

from collections import deque
from dataclasses import replace

import numpy as np

from rotowalk.engines.engine import Front, Result, Step
from rotowalk.engines.packing import Arrays, nest, unnest
from rotowalk.engines.steps import load_steps, save_steps
from rotowalk.planner.agreement import Agreement
from rotowalk.planner.means import Means
from rotowalk.planner.stretches import End

ELSEWHERE = 0.5
OVERRULING = 0.25
"""Below that IoU a stored mask was on something else, and a side's doubt counts only this much."""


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
        self.agreement = Agreement()
        self._doubt = 0.0
        """Of all the frames that it has claimed."""

    @property
    def is_tracking(self) -> bool:
        return self._origin is not None

    def start(self, frames: range, corrects: bool) -> None:
        self._origin, self.agreement = (self.edge, frames, corrects), Agreement()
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
        overrules = any(a.mask.overlap(b.mask) < ELSEWHERE for a, b in zip(new, old, strict=False))
        return self._doubt + (OVERRULING if overrules else 1) * sum(map(_doubt, new))

    def claim(self, frames: range, reusable: bool) -> Step | None:
        """Take the first of these frames. Without a step, its stored masks stand."""
        self._doubt, self.edge = self.doubt(frames, reusable), frames[0]
        if not self.is_tracking:
            return None
        step = self._ahead.popleft()
        old = [result.mask for result in self._stored(step.frame)] if reusable else []
        self.agreement = self.agreement.after([*step.masks.values()], old, self._front is not None)
        return step

    def save(self) -> Arrays:
        saved = {
            "edge": np.array(self.edge),
            "counts": np.array([self._doubt, *self.agreement]),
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
        self._doubt, *agreement = saved["counts"].tolist()
        self.agreement = Agreement(*agreement)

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
