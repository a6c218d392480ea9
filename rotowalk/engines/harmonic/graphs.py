"""One frame's part of the graph: nodes, spatial edges, and temporal edges. Section 3.2."""

from dataclasses import dataclass

import cv2
import numpy as np

from rotowalk.arrays import Floats, Ints, Sparse
from rotowalk.engines.harmonic.layers import Layers
from rotowalk.engines.views import View, values_at
from rotowalk.graph.appearance import histograms, project
from rotowalk.graph.compiled import compiled
from rotowalk.graph.edges import Edges, overlaps, spatial_edges
from rotowalk.graph.flow import sift_matches
from rotowalk.graph.superpixels import average, means, pixel_grid

COLOUR_UNIT = 10.0
"""CIELAB differences are divided by this, to be about as large as the other features."""


@dataclass(frozen=True, eq=False)
class FrameGraph:
    """The superpixels of one view of one frame."""

    view: View
    layers: Layers
    areas: Floats
    centres: Floats
    """(x, y) in the frame's pixels."""
    histograms: Sparse
    features: Floats
    """The PCA of the histograms, and the mean colour."""
    change: Floats
    """How unlike the previous frame each superpixel is, once the background's motion is undone."""
    edges: Edges
    differences: Floats
    """For each edge, `differences` and then the difference in motion."""

    @classmethod
    def build(cls, view: View, layers: Layers, axes: Floats) -> "FrameGraph":
        superpixels = layers.superpixels
        counts = histograms(superpixels, layers.words)
        features = np.hstack([project(counts, axes), means(superpixels, layers.lab) / COLOUR_UNIT])
        edges = spatial_edges(superpixels, layers.lab)
        motion = means(superpixels, layers.flow)
        slip = np.hypot(*(motion[edges.first] - motion[edges.second]).T)
        centres = means(superpixels, pixel_grid(*superpixels.shape))
        return cls(
            view,
            layers,
            np.bincount(superpixels.ravel()).astype(np.float32),
            cv2.transform(centres[None], view.to_frame()[:2])[0],
            counts,
            features,
            average(superpixels, layers.change),
            edges,
            _differences(features, features, *edges[:2], edges.mean, np.log1p(slip)),
        )


@dataclass(frozen=True, eq=False)
class Links:
    """Temporal edges from a frame's superpixels (first) to the previous frame's (second)."""

    edges: Edges
    differences: Floats
    matches: tuple[Ints, Ints]
    """Pairs of superpixels that a SIFT match joins."""

    @classmethod
    def build(cls, graph: FrameGraph, previous: FrameGraph) -> "Links":
        here, there = graph.layers, previous.layers
        across = (np.linalg.inv(previous.view.to_frame()) @ graph.view.to_frame())[:2]
        places = cv2.transform(pixel_grid(*here.superpixels.shape) + here.flow, across)
        sources = cv2.remap(there.superpixels, places, None, cv2.INTER_NEAREST, borderValue=(-1,))
        edges = overlaps(here.superpixels, np.asarray(sources, np.int32), here.mismatch)
        ours, theirs = sift_matches(here.keypoints, there.keypoints)
        no_slip = np.zeros_like(edges.mean)
        return cls(
            edges,
            _differences(graph.features, previous.features, *edges[:2], edges.mean, no_slip),
            (values_at(here.superpixels, ours), values_at(there.superpixels, theirs)),
        )

    def carry(self, labels: Floats, graph: FrameGraph) -> Floats:
        """The share of each superpixel that the flow brings from labelled ones."""
        first, second, pixels, _ = self.edges
        return np.bincount(first, pixels * labels[second], len(graph.areas)) / graph.areas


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
