"""Self-training: the metrics are learned again from each frame that is fixed. Section 4.2."""

from dataclasses import dataclass

import cv2
import numpy as np

from rotowalk.arrays import Bools, Floats
from rotowalk.engines.harmonic.graphs import AppearanceGraph, TemporalEdges
from rotowalk.engines.packing import Arrays
from rotowalk.graph.metric import fit_metric, moments, sparse_moments
from rotowalk.graph.superpixels import average

KEYFRAME_SHARE = 0.5
"""A person's labels keep this share of the evidence, so that mistakes cannot take it over."""

MEMORY = 0.87
"""What is left of the rest of the evidence after each frame."""

SURROUNDINGS = 12.0
"""Background counts e times less for each this many pixels from the object."""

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
    def from_keyframe(
        cls, graph: AppearanceGraph, shares: Floats, links: TemporalEdges
    ) -> "Metrics":
        """`shares` is (superpixels, 3): how much of each is background, object and other objects.

        One frame has no temporal edges with both ends known. Most of its `links` are right, so
        they stand for the alike, and its own boundary stands for the unlike.
        """
        evidence = _frame_evidence(graph, shares)
        evidence["temporal alike"] = moments(links.differences, links.edges.pixels)
        evidence["temporal unlike"] = evidence["spatial unlike"].copy()
        # Temporal edges have no contour and no difference in motion: the last two terms.
        evidence["temporal unlike"][-3:-1] = evidence["temporal unlike"][:, -3:-1] = 0
        return cls._fit(evidence, evidence, {})

    def learn(
        self, graph: AppearanceGraph, shares: Floats, links: TemporalEdges, before: Floats
    ) -> "Metrics":
        """The metrics after one more frame. `before` is the object's share in the previous one."""
        evidence = _frame_evidence(graph, shares)
        first, second, pixels, _ = links.edges
        crossing = (shares[first, 1] > 0.5) != (before[second] > 0.5)
        evidence |= _edge_evidence("temporal", links.differences, pixels, crossing)
        recent = {kind: _blend(self.recent[kind], new, MEMORY) for kind, new in evidence.items()}
        return self._fit(self.keyframe, recent, self.weights)

    @classmethod
    def _fit(cls, keyframe: Arrays, recent: Arrays, start: Arrays) -> "Metrics":
        sums = {kind: _blend(keyframe[kind], recent[kind], KEYFRAME_SHARE) for kind in recent}
        weights = {
            name: fit_metric(
                sums[near], sum((sums[k] for k in far[1:]), sums[far[0]]), RIDGE, start.get(name)
            )
            for name, (near, *far) in _EXAMPLES.items()
        }
        return cls(keyframe, recent, weights)


def _frame_evidence(graph: AppearanceGraph, shares: Floats) -> dict[str, Floats]:
    inside = shares[:, 1] > 0.5
    first, second, lengths, _ = graph.edges
    evidence = _edge_evidence(
        "spatial", graph.differences, lengths, inside[first] != inside[second]
    )
    superpixels = graph.superpixels
    outside = (shares[:, 1] < min(0.5, shares[:, 1].max()))[superpixels].view(np.uint8)
    distances = average(superpixels, cv2.distanceTransform(outside, cv2.DIST_L2, 3))
    nearness = graph.areas * np.exp(-distances / SURROUNDINGS)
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
