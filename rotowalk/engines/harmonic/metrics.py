"""Self-training: the metrics are learned again from each frame that is fixed. Section 4.2."""

from dataclasses import dataclass

import cv2
import numpy as np

from rotowalk.arrays import Bools, Floats
from rotowalk.engines.harmonic.graphs import AppearanceGraph, TemporalEdges
from rotowalk.engines.packing import Arrays
from rotowalk.graph.metric import fit_metric, moments, sparse_moments

KEYFRAME_SHARE = 0.5
"""A person's labels keep this share of the evidence, so that mistakes cannot take it over."""

MEMORY = 0.87
"""What is left of the rest of the evidence after each frame."""

RIDGE = 0.05

THINNING = 3
"""Nearly all edges join superpixels of one class, and one in this many is plenty of those."""

_EXAMPLES = {
    "spatial": ("spatial alike", "spatial unlike"),
    "temporal": ("temporal alike", "temporal unlike"),
    "background": ("background", "object", "others"),
    "object": ("object", "background", "others"),
}
"""For each metric: the examples that should be near under it, then those that should be far."""


@dataclass(frozen=True, eq=False)
class Metrics:
    """The diagonals of the paper's matrices, scaled so that unlike things are 1 apart."""

    keyframe: Arrays
    """The normal equations of each kind of example in the keyframe."""
    recent: Arrays
    """The same of the frames fixed since, as a moving average."""
    weights: Arrays

    @classmethod
    def from_keyframe(cls, graph: AppearanceGraph, shares: Floats, links: TemporalEdges) -> Metrics:
        """`shares` is (superpixels, 3): how much of each is background, object and other objects.

        One frame has no temporal edges with both ends known. Most of its `links` are right, so
        they stand for the alike, and its own boundary stands for the unlike.
        """
        evidence = _frame_evidence(graph, shares)
        evidence["temporal alike"] = moments(links.differences, links.edges.pixels)
        evidence["temporal unlike"] = evidence["spatial unlike"].copy()
        # Temporal edges have no contour and no difference in motion: the last two terms.
        evidence["temporal unlike"][-3:-1] = evidence["temporal unlike"][:, -3:-1] = 0
        return cls.fit(evidence, evidence, {})

    def learn(
        self, graph: AppearanceGraph, shares: Floats, links: TemporalEdges, before: Floats
    ) -> Metrics:
        """The metrics after one more frame."""
        evidence = gather_evidence(graph, shares, links, before)
        recent = {kind: _blend(self.recent[kind], new, MEMORY) for kind, new in evidence.items()}
        return self.fit(self.keyframe, recent, self.weights)

    @classmethod
    def fit(cls, keyframe: Arrays, recent: Arrays, start: Arrays) -> Metrics:
        sums = {kind: _blend(keyframe[kind], recent[kind], KEYFRAME_SHARE) for kind in recent}
        weights = {
            name: fit_metric(
                sums[near], sum((sums[k] for k in far[1:]), sums[far[0]]), RIDGE, start.get(name)
            )
            for name, (near, *far) in _EXAMPLES.items()
        }
        return cls(keyframe, recent, weights)


def gather_evidence(
    graph: AppearanceGraph, shares: Floats, links: TemporalEdges, before: Floats
) -> Arrays:
    """The normal equations of a fixed frame. `before` is the object's share in the previous one."""
    first, second, pixels, _ = links.edges
    crossing = (shares[first, 1] > 0.5) != (before[second] > 0.5)
    temporal = _edge_evidence("temporal", links.differences, pixels, crossing)
    return _frame_evidence(graph, shares) | temporal


def _frame_evidence(graph: AppearanceGraph, shares: Floats) -> dict[str, Floats]:
    inside = shares[:, 1] > 0.5
    first, second, lengths, _ = graph.edges
    evidence = _edge_evidence(
        "spatial", graph.differences, lengths, inside[first] != inside[second]
    )
    nearness = graph.nearness(shares[:, 1])
    for kind, share in zip(("background", "object", "others"), shares.T, strict=True):
        evidence[kind] = sparse_moments(graph.histograms, (nearness * share).astype(np.float32))
    return evidence


def _edge_evidence(
    kind: str, differences: Floats, pixels: Floats, crossing: Bools
) -> dict[str, Floats]:
    return {
        f"{kind} alike": moments(differences[::THINNING], (pixels * ~crossing)[::THINNING]),
        f"{kind} unlike": moments(differences, pixels * crossing),
    }


def _blend(one: Floats, other: Floats, share: float) -> Floats:
    return np.asarray(cv2.addWeighted(one, share, other, 1 - share, 0), np.float32)
