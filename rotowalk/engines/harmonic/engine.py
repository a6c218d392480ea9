"""The `harmonic` engine: fix the least uncertain frame, learn from it, and go on. Section 4."""

import zlib
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_limits

from rotowalk.cache import Cache
from rotowalk.engines.engine import Checkpoint, Span, Step
from rotowalk.engines.harmonic.builder import GraphBuilder
from rotowalk.engines.harmonic.follower import Course, Effort
from rotowalk.engines.harmonic.front import Front
from rotowalk.engines.harmonic.outline import Outliner
from rotowalk.engines.harmonic.vocabulary import Vocabulary, fit_vocabulary
from rotowalk.engines.packing import nest, pack, unnest, unpack
from rotowalk.keyframes import Prompt
from rotowalk.masks import Box, Mask
from rotowalk.video.source import Video

EFFORTS = {
    "fast": Effort(object_side=64, finest_flow=1, depth=1),
    "balanced": Effort(object_side=110, finest_flow=0, depth=2),
    "best": Effort(object_side=180, finest_flow=0, depth=2),
}

CHECKPOINT_STEPS = 128

BUILDERS = 2
"""Threads that build graphs. The solver cannot keep up with more."""

CACHE_NAME = "harmonic 1"
"""Count this up whenever the vocabulary or the layers would come out differently."""


class HarmonicEngine:
    def __init__(self, video: Video, quality: str, cache: Cache | None) -> None:
        self._video = video
        self._effort = EFFORTS[quality]
        self._cache = cache and cache.within(CACHE_NAME)
        self._vocabulary: Vocabulary | None = None
        self._outliner = Outliner(video)

    def outline(self, frame: int, prompt: Prompt) -> Mask:
        prompt.check(self._video.info.width, self._video.info.height)
        return self._outliner.outline(frame, prompt)

    def prepare(self) -> Iterator[tuple[int, int]]:
        if self._vocabulary is not None:
            return
        if self._cache and (data := self._cache.get("vocabulary")):
            self._vocabulary = Vocabulary.from_bytes(data)
            return
        self._vocabulary = yield from fit_vocabulary(self._video)
        if self._cache:
            self._cache.put("vocabulary", self._vocabulary.to_bytes())

    def track(
        self, span: Span, checkpoint: Checkpoint | None = None
    ) -> Generator[Step | Checkpoint, None, None]:
        deque(self.prepare(), maxlen=0)
        assert self._vocabulary is not None
        bounds = Box(0, 0, self._video.info.width, self._video.info.height)
        # The matrices are small, and BLAS's own threads would only spin on the builders' cores.
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(BUILDERS) as pool:
            builder = GraphBuilder(
                self._video, self._vocabulary, self._effort.finest_flow, self._cache, pool
            )
            fronts = [
                Front(Course(builder, self._effort, [end.frame, *frames], bounds), end.masks)
                for end, frames in ((span.seed, span.frames), (span.goal, span.frames[::-1]))
                if end is not None
            ]
            if checkpoint is not None:
                saved = unpack(zlib.decompress(checkpoint.state))
                for i, front in enumerate(fronts):
                    front.restore(unnest(str(i), saved))

            for done in range(sum(front.fixed for front in fronts) + 1, len(span.frames) + 1):
                yield min(fronts, key=Front.uncertainty).advance()
                if done % CHECKPOINT_STEPS == 0 and done < len(span.frames):
                    yield _checkpoint(fronts)


def _checkpoint(fronts: list[Front]) -> Checkpoint:
    parts = [nest(str(i), front.save()) for i, front in enumerate(fronts)]
    arrays = {name: array for part in parts for name, array in part.items()}
    return Checkpoint(zlib.compress(pack(arrays), 1))
