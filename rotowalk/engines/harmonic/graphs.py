"""Appearance, and what an edge's weight is computed from. Section 3.2."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rotowalk.arrays import Floats, Image, Ints, Sparse
from rotowalk.engines.following.graphs import FrameGraph, measure
from rotowalk.engines.harmonic.vocabulary import VERSION, Vocabulary
from rotowalk.engines.packing import Arrays
from rotowalk.engines.views import View, values_at
from rotowalk.graph.appearance import histograms, project
from rotowalk.graph.compiled import compiled
from rotowalk.graph.edges import Edges
from rotowalk.graph.flow import Keypoints, dense_flow, sift_keypoints, sift_matches
from rotowalk.graph.superpixels import to_lab

COLOUR_UNIT = 10.0
"""CIELAB differences are divided by this, to be about as large as the other features."""


@dataclass(frozen=True, eq=False)
class AppearanceGraph(FrameGraph):
    keypoints: Keypoints
    histograms: Sparse
    features: Floats
    """The PCA of the histograms, and the mean colour."""
    differences: Floats
    """A row of `_differences` for each spatial edge."""


@dataclass(frozen=True, eq=False)
class TemporalEdges:
    """From a frame's superpixels (first) to the previous frame's (second)."""

    edges: Edges
    differences: Floats
    matches: tuple[Ints, Ints]
    """Pairs of superpixels that a SIFT match joins."""


@dataclass(frozen=True)
class HarmonicRecipe:
    vocabulary: Vocabulary
    finest_flow: int
    looks_back: int = 1

    @property
    def name(self) -> str:
        return f"{VERSION} graph {self.finest_flow}"

    def measure(self, image: Image, earlier: Sequence[Image]) -> Arrays:
        lab = to_lab(image)
        return {
            **measure(lab, to_lab(earlier[0]), [dense_flow(image, earlier[0], self.finest_flow)]),
            **sift_keypoints(image)._asdict(),
            "words": self.vocabulary.codebook.words(image, lab),
        }

    def graph(self, view: View, image: Image, measured: Arrays) -> AppearanceGraph:
        plain = FrameGraph.restore(view, to_lab(image), measured)
        counts = histograms(plain.superpixels, measured["words"])
        features = np.hstack([project(counts, self.vocabulary.axes), plain.colours / COLOUR_UNIT])
        first, second, _, contour = plain.edges
        slip = np.log1p(np.hypot(*(plain.motions[first] - plain.motions[second]).T))
        return AppearanceGraph(
            **vars(plain),
            keypoints=Keypoints(measured["positions"], measured["descriptors"]),
            histograms=counts,
            features=features,
            differences=_differences(features, features, first, second, contour, slip),
        )

    def links(self, graph: AppearanceGraph, previous: AppearanceGraph) -> TemporalEdges:
        edges = graph.flow_edges(previous)
        ours, theirs = sift_matches(graph.keypoints, previous.keypoints)
        no_slip = np.zeros_like(edges.mean)
        return TemporalEdges(
            edges,
            _differences(graph.features, previous.features, *edges[:2], edges.mean, no_slip),
            (values_at(graph.superpixels, ours), values_at(previous.superpixels, theirs)),
        )


@compiled
def _differences(
    ours: Floats, theirs: Floats, first: Ints, second: Ints, contrast: Floats, slip: Floats
) -> Floats:
    """The g squared of equation 1 for each edge, with three more terms at its end.

    They are the colour distance, the contrast between the pixels themselves (the contour's
    strength, or the flow's mismatch), and the difference in motion.
    """
    size = ours.shape[1]
    squares = np.empty((len(first), size + 3), np.float32)
    for edge in range(len(first)):
        one, other, row = ours[first[edge]], theirs[second[edge]], squares[edge]
        for d in range(size):
            row[d] = (one[d] - other[d]) * (one[d] - other[d])
        row[size] = np.sqrt(row[size - 3] + row[size - 2] + row[size - 1])
        row[size + 1] = contrast[edge] / COLOUR_UNIT
        row[size + 2] = slip[edge]
    return squares
