"""An engine that costs nothing, which shows what everything around an engine costs.

Run as a module, this is the `rotowalk` command with one more engine.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from rotowalk.cache import Cache
from rotowalk.engines import ENGINES, Entry
from rotowalk.engines.engine import Result, Span, Step
from rotowalk.engines.packing import Arrays
from rotowalk.guide.quality import WEIGHTS
from rotowalk.keyframes import Prompt
from rotowalk.masks import Box, Mask
from rotowalk.video.source import Video

NAME = "trivial"


def register() -> None:
    ENGINES[NAME] = Entry("benchmarks.trivial:TrivialEngine", "", (0, 0, 0))
    WEIGHTS[NAME] = WEIGHTS["focus"]


class TrivialEngine:
    def __init__(self, video: Video, quality: str, cache: Cache | None) -> None:
        self._video = video

    def outline(self, frame: int, prompt: Prompt) -> Mask:
        return prompt.inside or Mask.empty()

    def anticipate(self, frame: int, base: Mask | None) -> None:
        pass

    def prepare(self) -> Iterator[tuple[int, int]]:
        return iter(())

    def front(self, span: Span) -> _Thresholding:
        return _Thresholding(self._video, sorted(span.seed.masks))


class _Thresholding:
    """Whatever is dark is shared out among the objects, in bands."""

    def __init__(self, video: Video, objects: list[int]) -> None:
        self._video, self._objects = video, objects

    def advance(self, frames: range) -> list[Step]:
        mask = Mask.from_array(self._video.frame(frames[0])[..., 0] < 60)
        x0, y0, x1, y1 = mask.box
        edges = np.linspace(y0, y1, len(self._objects) + 1).astype(int).tolist()
        bands = (mask.within(Box(x0, top, x1, bottom)) for top, bottom in pairwise(edges))
        results = (Result(k, band, 0.9, 10.0) for k, band in zip(self._objects, bands, strict=True))
        return [Step(frames[0], tuple(results))]

    def save(self) -> Arrays:
        return {}

    def restore(self, saved: Arrays) -> None:
        pass

    def close(self) -> None:
        pass


if __name__ == "__main__":
    from rotowalk.cli import main

    register()
    main()
