"""The graphs that the agents walk on. Section 3.1."""

from collections.abc import Sequence
from dataclasses import dataclass

from rotowalk.arrays import Image
from rotowalk.engines.following.graphs import FrameGraph, measure
from rotowalk.engines.packing import Arrays
from rotowalk.engines.views import View
from rotowalk.graph.edges import Edges
from rotowalk.graph.flow import dense_flow
from rotowalk.graph.superpixels import to_lab


@dataclass(frozen=True)
class WalkersRecipe:
    finest_flow: int
    looks_back: int = 2

    @property
    def name(self) -> str:
        return f"walkers 1 graph {self.finest_flow}"

    def measure(self, image: Image, earlier: Sequence[Image]) -> Arrays:
        flows = [dense_flow(image, other, self.finest_flow) for other in earlier]
        return measure(to_lab(image), to_lab(earlier[0]), flows)

    def graph(self, view: View, image: Image, measured: Arrays) -> FrameGraph:
        return FrameGraph.restore(view, to_lab(image), measured)

    def links(self, graph: FrameGraph, previous: FrameGraph) -> Edges:
        return graph.flow_edges(previous)
