"""A simulated annotator, who labels whole frames from the truth. Section 5.1."""

from collections.abc import Iterable

import numpy as np

from benchmarks.fathi.trials import OBJECT, Trial
from rotowalk import planner
from rotowalk.engines.engine import Result, Step
from rotowalk.guide.readings import take_readings
from rotowalk.guide.suggestions import suggest
from rotowalk.keyframes import Keyframe
from rotowalk.masks import Mask


class Annotator:
    """Begins with the first frame and `frames` labelled, and the rest tracked."""

    def __init__(self, trial: Trial, frames: Iterable[int] = ()) -> None:
        self._trial = trial
        self.keyframes: dict[int, Keyframe] = {}
        self.results: dict[int, Result] = {}
        """For each frame that is not a keyframe."""
        self.label([0, *frames])

    def label(self, frames: Iterable[int]) -> None:
        """Make these keyframes, and track again what they make stale."""
        whole = range(len(self._trial.truths))
        stale = []
        for frame in frames:
            self.keyframes[frame] = Keyframe(frame, OBJECT, self._trial.truths[frame])
            self.results.pop(frame, None)
            stale.append(planner.reach(frame, self.keyframes, whole))
        spans = planner.plan(self.keyframes.values(), whole, {OBJECT: stale})
        for step in planner.run(self._trial.engine, spans):
            if isinstance(step, Step):
                (self.results[step.frame],) = step.results

    def masks(self) -> dict[int, Mask]:
        computed = {frame: result.mask for frame, result in self.results.items()}
        return computed | {frame: keyframe.mask for frame, keyframe in self.keyframes.items()}

    def suggested(self) -> int:
        """The guide's first suggestion."""
        return suggest(take_readings(self.results.items()))[0].frame

    def highest_entropy(self) -> int:
        """The paper's rule, equation 3."""
        return max(self.results, key=lambda frame: self.results[frame].uncertainty)


def random_frames(frames: range, count: int, seed: int) -> list[int]:
    return [frames[i] for i in np.random.default_rng(seed).permutation(len(frames))[:count]]
