"""Another front's steps, cut in overlapping chunks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rotowalk.engines.engine import Anchor, Front, Step
from rotowalk.engines.packing import Arrays, nest, unnest
from rotowalk.engines.refine.field import best_masks
from rotowalk.engines.refine.patches import Patch
from rotowalk.engines.steps import load_steps, save_steps
from rotowalk.masks import Mask
from rotowalk.video.source import Video

CHUNK = 4
"""Steps that one cut settles."""

OVERLAP = 1
"""Steps after those that the cut takes in as well, and leaves for the next to settle."""


class _Waiting(NamedTuple):
    step: Step
    patches: Mapping[int, Patch]


class RefinedFront:
    """Only the steps' masks change. The engine tracks on from its own, and never sees these."""

    def __init__(self, video: Video, seed: Anchor, front: Front) -> None:
        self._video = video
        self._front = front
        self._settled: list[Step] = []
        """The last step that is final, once there is one."""
        self._fixed = self._patches(seed.frame, seed.masks)
        """The neighbours of the next chunk."""
        self._waiting: list[_Waiting] = []
        self.close = front.close

    def advance(self, frames: range) -> list[Step]:
        self._waiting = [each for each in self._waiting if each.step.frame in frames]
        while len(self._waiting) < min(CHUNK + OVERLAP, len(frames)):
            self._hold(self._front.advance(frames[len(self._waiting) :]))
        done = _refine(self._fixed, self._waiting[: CHUNK + OVERLAP])[:CHUNK]
        del self._waiting[:CHUNK]
        self._settle(done[-1:])
        return done

    def save(self) -> Arrays:
        return {
            **nest("settled", save_steps(self._settled)),
            **nest("waiting", save_steps([each.step for each in self._waiting])),
            **nest("front", self._front.save()),
        }

    def restore(self, saved: Arrays) -> None:
        self._settle(load_steps(unnest("settled", saved)))
        self._hold(load_steps(unnest("waiting", saved)))
        self._front.restore(unnest("front", saved))

    def _settle(self, steps: list[Step]) -> None:
        self._settled = steps
        for step in steps:
            self._fixed = self._patches(step.frame, step.masks)

    def _hold(self, steps: Sequence[Step]) -> None:
        self._waiting += (_Waiting(step, self._patches(step.frame, step.masks)) for step in steps)

    def _patches(self, frame: int, masks: Mapping[int, Mask]) -> dict[int, Patch]:
        return {k: Patch.cut(self._video.frame(frame), m) for k, m in masks.items() if m}


def _refine(before: Mapping[int, Patch], chunk: Sequence[_Waiting]) -> list[Step]:
    """Consecutive steps, after the fixed patches of the frame before them."""
    frames = [before, *(waiting.patches for waiting in chunk)]
    masks: dict[int, dict[int, Mask]] = defaultdict(dict)
    for k in {k for waiting in chunk for k in waiting.patches}:
        for i, mask in best_masks([patches.get(k) for patches in frames]).items():
            masks[i][k] = mask
    return [_with_masks(waiting.step, masks[i]) for i, waiting in enumerate(chunk, 1)]


def _with_masks(step: Step, wanted: Mapping[int, Mask]) -> Step:
    """An object gains only pixels that no other keeps, the most confident object first."""
    masks = step.masks
    gains = {k: mask - masks[k] for k, mask in wanted.items()}
    masks |= {k: mask - gains[k] for k, mask in wanted.items()}
    for result in sorted(step.results, key=lambda result: -result.confidence):
        if gain := gains.get(result.object):
            for other in masks.values():
                gain = gain - other if all(gain.box.within(other.box).size) else gain
            masks[result.object] |= gain
    return Step(step.frame, tuple(replace(r, mask=masks[r.object]) for r in step.results))
