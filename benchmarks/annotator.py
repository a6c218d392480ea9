"""A simulated annotator, who labels whole frames from the truth and has them tracked as usual."""

import copy
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from rotowalk import ranges
from rotowalk.engines.engine import Engine, Result, Step
from rotowalk.guide.guide import Guide
from rotowalk.guide.readings import Evidence, take_readings
from rotowalk.masks import Mask
from rotowalk.planner.freshness import Freshness, reach
from rotowalk.planner.running import run
from rotowalk.planner.stretches import Known, plan

type Truths = Mapping[int, Sequence[Mask]]
"""By object, and then by frame."""


class Annotator:
    """Begins with the first frame and `frames` labelled, and the rest tracked."""

    def __init__(
        self,
        name: str,
        engine: Engine,
        size: tuple[int, int],
        truths: Truths,
        frames: Iterable[int] = (),
    ) -> None:
        self._name, self._engine, self._size = name, engine, size
        self.truths = truths
        self.frames = range(len(next(iter(truths.values()))))
        self.labelled: list[int] = []
        self.results: dict[tuple[int, int], Result] = {}
        """By object and frame, where there is no keyframe."""
        self._before = self.results
        self._freshness = Freshness()
        self.label([0, *frames])

    def fork(self) -> Annotator:
        """Another, who goes on from here."""
        return copy.copy(self)

    def label(self, frames: Iterable[int]) -> None:
        """Give every object its true mask on these frames, and then track."""
        freshness = self._freshness
        for frame in frames:
            reached = reach(frame, 1, ranges.of_frames(self.labelled))
            freshness = freshness.corrected(frame, 1, reached)
            self.labelled = sorted([*self.labelled, frame])
        known = {
            k: Known({n: masks[n] for n in self.labelled}, freshness.fresh, freshness.reusable)
            for k, masks in self.truths.items()
        }
        self._before = self.results
        self.results = {at: each for at, each in self._before.items() if at[1] not in self.labelled}
        for event in run(self._engine, plan(known, self.frames), self):
            if isinstance(event, Step):
                self.results |= {(each.object, event.frame): each for each in event.results}
        self._freshness = Freshness(ranges.ALL)

    def before(self, number: int, frame: int) -> Result:
        return self._before[number, frame]

    def now(self, frame: int) -> dict[int, Mask]:
        return {k: self.results[k, frame].mask for k in self.truths if (k, frame) in self.results}

    def guide(self) -> Guide:
        evidence = []
        for k, masks in self.truths.items():
            readings = take_readings((n, self.results[k, n]) for n in self.unlabelled)
            absences = [n for n in self.labelled if not masks[n]]
            evidence.append(Evidence(k, f"object {k}", readings, self.labelled, absences))
        return Guide(evidence, self._name, self._size)

    @property
    def unlabelled(self) -> list[int]:
        return [frame for frame in self.frames if frame not in self.labelled]

    def suggested(self) -> int:
        """The guide's first suggestion, or the worst that it expects where it has none left."""
        guide = self.guide()
        if found := guide.suggestions():
            return found[0].frame
        return self.unlabelled[np.sum([*guide.qualities.values()], axis=0).argmin()]

    def overlap(self, number: int, frame: int) -> float:
        return self.results[number, frame].mask.overlap(self.truths[number][frame])


def random_frames(frames: range, count: int, seed: int) -> list[int]:
    return [frames[i] for i in np.random.default_rng(seed).permutation(len(frames))[:count]]
