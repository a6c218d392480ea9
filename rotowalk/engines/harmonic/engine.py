"""The `harmonic` engine."""

from collections import deque
from collections.abc import Iterator

from rotowalk.cache import Cache
from rotowalk.engines.engine import Front, Span
from rotowalk.engines.following.fronts import GraphFront
from rotowalk.engines.following.trail import Effort
from rotowalk.engines.harmonic.follower import HarmonicFollower
from rotowalk.engines.harmonic.graphs import HarmonicRecipe
from rotowalk.engines.harmonic.vocabulary import VERSION, Vocabulary, fit_vocabulary
from rotowalk.engines.outlining.completion import fill_scribbles
from rotowalk.engines.outlining.graph_outliner import GraphOutliner
from rotowalk.video.source import Video

EFFORTS = {
    "fast": Effort(object_side=64, finest_flow=1, depth=1),
    "balanced": Effort(object_side=110, finest_flow=0, depth=2),
    "best": Effort(object_side=180, finest_flow=0, depth=2),
}


class HarmonicEngine:
    def __init__(self, video: Video, quality: str, cache: Cache | None) -> None:
        self._video = video
        self._effort = EFFORTS[quality]
        self._cache = cache
        self._vocabulary: Vocabulary | None = None
        outliner = GraphOutliner(video, fill_scribbles)
        self.outline, self.anticipate = outliner.outline, outliner.anticipate

    def prepare(self) -> Iterator[tuple[int, int]]:
        if self._vocabulary is not None:
            return
        key = f"{VERSION} vocabulary"
        if self._cache and (data := self._cache.get(key)):
            self._vocabulary = Vocabulary.from_bytes(data)
            return
        self._vocabulary = yield from fit_vocabulary(self._video)
        if self._cache:
            self._cache.put(key, self._vocabulary.to_bytes())

    def recipe(self) -> HarmonicRecipe:
        deque(self.prepare(), maxlen=0)
        assert self._vocabulary is not None
        return HarmonicRecipe(self._vocabulary, self._effort.finest_flow)

    def front(self, span: Span) -> Front:
        recipe = self.recipe()
        return GraphFront(self._video, self._cache, recipe, self._effort, HarmonicFollower, span)
