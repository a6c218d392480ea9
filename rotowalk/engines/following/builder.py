"""Builds graphs on a pool of threads while the solver works, and keeps them in the cache."""

from collections.abc import Sequence
from compression import zstd
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from typing import Protocol

from rotowalk.arrays import Image
from rotowalk.cache import Cache
from rotowalk.engines.following.graphs import FrameGraph
from rotowalk.engines.packing import Arrays, pack, unpack
from rotowalk.engines.views import View
from rotowalk.video.source import Video


class Recipe[Graph: FrameGraph, Links](Protocol):
    """How one engine makes its graphs. Its methods run on any thread."""

    @property
    def name(self) -> str:
        """For the cache. It must change whenever `measure` would come out differently."""

    @property
    def looks_back(self) -> int:
        """How many earlier frames a graph is linked to."""

    def measure(self, image: Image, earlier: Sequence[Image]) -> Arrays:
        """What is worth caching of a picture, given the same view of the frames before it."""

    def graph(self, view: View, image: Image, measured: Arrays) -> Graph: ...

    def links(self, graph: Graph, previous: Graph) -> Links: ...


@dataclass(frozen=True)
class Slice[Graph: FrameGraph, Links]:
    """One view of one frame, on its way to being a graph."""

    view: View
    graph: Future[Graph]
    links: Future[Links] | None
    """None for a frame that has no previous one."""


@dataclass(frozen=True)
class GraphBuilder[Graph: FrameGraph, Links]:
    video: Video
    recipe: Recipe[Graph, Links]
    cache: Cache | None
    pool: Executor

    def start(
        self, frame: int, earlier: Sequence[int], view: View, previous: Slice[Graph, Links] | None
    ) -> Slice[Graph, Links]:
        """Begin on a view of `frame`, with flow to the `earlier` frames and links to `previous`."""
        images = [view.cut(self.video.frame(n)) for n in (*reversed(earlier), frame)][::-1]
        key = f"{self.recipe.name} {frame} {tuple(earlier)} {tuple(view.box)} {view.shrink}"
        graph = self.pool.submit(self._graph, key, view, images[0], images[1:])
        if previous is None:
            return Slice(view, graph, None)
        # The pool takes tasks in order, so the two graphs have been begun before this waits.
        before = previous.graph
        links = self.pool.submit(lambda: self.recipe.links(graph.result(), before.result()))
        return Slice(view, graph, links)

    def _graph(self, key: str, view: View, image: Image, earlier: Sequence[Image]) -> Graph:
        if self.cache and (data := self.cache.get(key)):
            measured = unpack(zstd.decompress(data))
        else:
            measured = self.recipe.measure(image, earlier)
            if self.cache:
                self.cache.put(key, zstd.compress(pack(measured), 1))
        return self.recipe.graph(view, image, measured)
