"""Builds graphs on a pool of threads while the solver works, and keeps them in the cache."""

import zlib
from concurrent.futures import Executor, Future
from typing import NamedTuple

from rotowalk.arrays import Image
from rotowalk.cache import Cache
from rotowalk.engines.harmonic.graphs import FrameGraph, Links
from rotowalk.engines.harmonic.layers import Layers, measure
from rotowalk.engines.harmonic.vocabulary import Vocabulary
from rotowalk.engines.packing import pack, unpack
from rotowalk.engines.views import View
from rotowalk.video.source import Video


class Slice(NamedTuple):
    """One view of one frame, on its way to being a graph."""

    view: View
    graph: Future[FrameGraph]
    links: Future[Links] | None
    """None for a frame that has no previous one."""


class GraphBuilder:
    def __init__(
        self, video: Video, vocabulary: Vocabulary, finest: int, cache: Cache | None, pool: Executor
    ) -> None:
        self._video = video
        self._vocabulary = vocabulary
        self._finest = finest
        self._cache = cache
        self._pool = pool

    def start(self, frame: int, other: int, view: View, previous: Slice | None) -> Slice:
        """Begin on a view of `frame`, with the flow to frame `other` and links to `previous`."""
        images = [view.cut(self._video.frame(n)) for n in (other, frame)]
        key = f"layers {frame} {other} {tuple(view.box)} {view.shrink} {self._finest}"
        graph = self._pool.submit(self._graph, key, view, images[1], images[0])
        if previous is None:
            return Slice(view, graph, None)
        # The pool takes tasks in order, so the two graphs have been begun before this waits.
        before = previous.graph
        links = self._pool.submit(lambda: Links.build(graph.result(), before.result()))
        return Slice(view, graph, links)

    def _graph(self, key: str, view: View, image: Image, other: Image) -> FrameGraph:
        if self._cache and (data := self._cache.get(key)):
            stored = unpack(zlib.decompress(data))
        else:
            stored = measure(image, other, self._vocabulary.codebook, self._finest)
            if self._cache:
                self._cache.put(key, zlib.compress(pack(stored), 1))
        return FrameGraph.build(view, Layers.restore(image, stored), self._vocabulary.axes)
