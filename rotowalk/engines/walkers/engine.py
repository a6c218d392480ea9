"""The `walkers` engine."""

from collections.abc import Iterator

from rotowalk.cache import Cache
from rotowalk.engines.engine import Front, Span
from rotowalk.engines.following.fronts import GraphFront
from rotowalk.engines.following.trail import Effort
from rotowalk.engines.outlining.graph_outliner import GraphOutliner
from rotowalk.engines.walkers.follower import WalkersFollower
from rotowalk.engines.walkers.graphs import WalkersRecipe
from rotowalk.engines.walkers.scribbles import walk_from_scribbles
from rotowalk.video.source import Video

EFFORTS = {
    "fast": Effort(object_side=56, finest_flow=1),
    "balanced": Effort(object_side=80, finest_flow=0),
    "best": Effort(object_side=120, finest_flow=0),
}


class WalkersEngine:
    def __init__(self, video: Video, quality: str, cache: Cache | None) -> None:
        self._video = video
        self._effort = EFFORTS[quality]
        self._cache = cache
        outliner = GraphOutliner(video, walk_from_scribbles)
        self.outline, self.anticipate = outliner.outline, outliner.anticipate

    def prepare(self) -> Iterator[tuple[int, int]]:
        """Every part of these graphs lies in a window, so none can be built before tracking."""
        return iter(())

    def front(self, span: Span) -> Front:
        recipe = WalkersRecipe(self._effort.finest_flow)
        return GraphFront(self._video, self._cache, recipe, self._effort, WalkersFollower, span)
