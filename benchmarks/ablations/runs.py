"""The first frames of the DAVIS clips, tracked in this process."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from statistics import fmean
from unittest.mock import patch

from benchmarks.datasets import Clip, read_masks
from benchmarks.fronts import steps_of
from benchmarks.scores import j_and_f
from rotowalk.arrays import Bools
from rotowalk.engines import create_engine
from rotowalk.engines.engine import Anchor, Result, Span
from rotowalk.engines.focus.efforts import EFFORTS, Effort
from rotowalk.masks import Mask
from rotowalk.video.memory import ArrayVideo
from rotowalk.video.reading import open_video

FRAMES = 25

Results = Mapping[int, Result]
Masks = Mapping[int, Mask]


@dataclass(frozen=True, eq=False)
class Excerpt:
    video: ArrayVideo
    truths: Sequence[Bools]

    @classmethod
    def of(cls, clip: Clip) -> Excerpt:
        with closing(open_video(clip.images)) as source:
            video = ArrayVideo([source.frame(n) for n in range(FRAMES)])
        return cls(video, [labels > 0 for labels in read_masks(clip.masks)[:FRAMES]])

    @property
    def seed(self) -> Anchor:
        return Anchor(0, {1: Mask.from_array(self.truths[0])})

    def track(self, effort: Effort) -> Results:
        with patch.dict(EFFORTS, balanced=effort):
            engine = create_engine("focus", "balanced", self.video, None)
        span = Span(range(1, FRAMES), self.seed)
        return {step.frame: step.results[0] for step in steps_of(engine.front(span), span.frames)}

    def score(self, masks: Masks) -> float:
        size = self.truths[0].shape[::-1]
        return j_and_f((mask.to_array(*size), self.truths[n]) for n, mask in masks.items())


def masks_of(results: Results) -> Masks:
    return {frame: result.mask for frame, result in results.items()}


def measure(excerpts: Iterable[Excerpt], method: Callable[[Excerpt], Masks]) -> tuple[float, float]:
    """Mean J&F, and milliseconds for each mask."""
    started = time.perf_counter()
    found = {excerpt: method(excerpt) for excerpt in excerpts}
    each = 1000 * (time.perf_counter() - started) / sum(map(len, found.values()))
    return fmean(excerpt.score(masks) for excerpt, masks in found.items()), each
