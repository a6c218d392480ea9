"""The steps that lead away from one keyframe, cut in overlapping chunks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rotowalk.engines.engine import Anchor, Result, Step
from rotowalk.engines.packing import Arrays, nest, unnest
from rotowalk.engines.refine.field import best_masks
from rotowalk.engines.refine.patches import Patch
from rotowalk.masks import Mask
from rotowalk.video.source import Video

CHUNK = 4
"""Steps that one cut settles."""

OVERLAP = 1
"""Steps after those that the cut takes in as well, and leaves for the next to settle."""


class _Waiting(NamedTuple):
    step: Step
    patches: Mapping[int, Patch]


class Front:
    def __init__(self, video: Video, start: Anchor) -> None:
        self._video = video
        self._settled = start
        """The last masks that are final: the fixed neighbours of the next chunk."""
        self._fixed = self._patches(start)
        self._waiting: list[_Waiting] = []
        self.taken = 0
        """How many of the engine's steps have come to this front."""

    def take(self, step: Step) -> list[Step]:
        """The steps that are final once this one has come."""
        self.taken += 1
        self._hold(step)
        if len(self._waiting) < CHUNK + OVERLAP:
            return []
        done = _refine(self._fixed, self._waiting, {})[:CHUNK]
        del self._waiting[:CHUNK]
        self._settled = _masks_of(done[-1])
        self._fixed = self._patches(self._settled)
        return done

    def finish(self, facing: Front | None = None) -> list[Step]:
        """The steps that are left. Where two fronts have met, one cut settles those of both."""
        if facing is None:
            return _refine(self._fixed, self._waiting, {})
        done = _refine(self._fixed, self._waiting + facing._waiting[::-1], facing._fixed)
        return done[: len(self._waiting)] + done[len(self._waiting) :][::-1]

    def save(self) -> Arrays:
        saved = {"taken": np.array(self.taken), "held": np.array(len(self._waiting))}
        saved |= nest("settled", _dump(self._settled))
        for i, (step, _) in enumerate(self._waiting):
            readings = np.array([(r.confidence, r.uncertainty, *r.spot) for r in step.results])
            saved |= nest(str(i), {"readings": readings, **_dump(_masks_of(step))})
        return saved

    def restore(self, saved: Arrays) -> None:
        self.taken = int(saved["taken"])
        self._settled = _load(unnest("settled", saved))
        self._fixed = self._patches(self._settled)
        for part in (unnest(str(i), saved) for i in range(int(saved["held"]))):
            held = _load(part)
            rows = zip(held.masks.items(), part["readings"].tolist(), strict=True)
            results = (
                Result(k, mask, confidence, uncertainty, (int(x), int(y)))
                for (k, mask), (confidence, uncertainty, x, y) in rows
            )
            self._hold(Step(held.frame, tuple(results)))

    def _hold(self, step: Step) -> None:
        self._waiting.append(_Waiting(step, self._patches(_masks_of(step))))

    def _patches(self, at: Anchor) -> dict[int, Patch]:
        return {k: Patch.cut(self._video.frame(at.frame), m) for k, m in at.masks.items() if m}


def _refine(
    before: Mapping[int, Patch], chunk: Sequence[_Waiting], after: Mapping[int, Patch]
) -> list[Step]:
    """Consecutive steps, between the fixed patches of the frames next to them."""
    frames = [before, *(waiting.patches for waiting in chunk), after]
    masks: dict[int, dict[int, Mask]] = defaultdict(dict)
    for k in {k for waiting in chunk for k in waiting.patches}:
        for i, mask in best_masks([patches.get(k) for patches in frames]).items():
            masks[i][k] = mask
    return [_with_masks(waiting.step, masks[i]) for i, waiting in enumerate(chunk, 1)]


def _with_masks(step: Step, wanted: Mapping[int, Mask]) -> Step:
    """An object gains only pixels that no other keeps, the most confident object first."""
    masks = {r.object: r.mask for r in step.results}
    gains = {k: mask - masks[k] for k, mask in wanted.items()}
    masks |= {k: mask - gains[k] for k, mask in wanted.items()}
    for result in sorted(step.results, key=lambda result: -result.confidence):
        if gain := gains.get(result.object):
            for other in masks.values():
                gain = gain - other if all(gain.box.within(other.box).size) else gain
            masks[result.object] |= gain
    return Step(step.frame, tuple(replace(r, mask=masks[r.object]) for r in step.results))


def _masks_of(step: Step) -> Anchor:
    return Anchor(step.frame, {result.object: result.mask for result in step.results})


def _dump(at: Anchor) -> Arrays:
    masks = {str(k): np.frombuffer(mask.to_bytes(), np.uint8) for k, mask in at.masks.items()}
    return {"frame": np.array(at.frame), "objects": np.array(list(at.masks)), **masks}


def _load(saved: Arrays) -> Anchor:
    masks = {k: Mask.from_bytes(saved[str(k)].tobytes()) for k in saved["objects"].tolist()}
    return Anchor(int(saved["frame"]), masks)
