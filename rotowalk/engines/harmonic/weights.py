"""The weights W = Ws + alpha Wt + beta Wk of the frames next to a front."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rotowalk.arrays import Floats, Ints
from rotowalk.engines.harmonic.graphs import AppearanceGraph, TemporalEdges
from rotowalk.engines.harmonic.metrics import Metrics
from rotowalk.engines.harmonic.priors import Expectation, prior_weights

ALPHA = 0.2
"""A pixel that flows between two superpixels, against a pixel of contour between two."""

BETA = 0.037
"""A pixel of a superpixel's own area, against the same."""

SPATIAL_SHARPNESS = 6.0
TEMPORAL_SHARPNESS = 4.0
"""The finite stand-ins for equation 5's infinite distance."""

MATCH_PIXELS = 10.0
"""A SIFT match counts as much as this many pixels of perfect flow."""


class System(NamedTuple):
    """The arguments of `harmonic_labels`. Each frame's nodes follow those of the one before."""

    first: Ints
    second: Ints
    weights: Floats
    ties: Floats


def weigh(
    frames: Sequence[tuple[AppearanceGraph, TemporalEdges]],
    fixed: Floats,
    metrics: Metrics,
    objects: Sequence[Expectation],
) -> System:
    """The graph of the frames that follow a fixed one, whose labels are (superpixels, classes)."""
    edges, all_ties = [], []
    start = before = 0
    for ahead, (graph, links) in enumerate(frames, 1):
        first, second, lengths, _ = graph.edges
        unlikeness = graph.differences @ metrics.weights["spatial"]
        edges.append(
            (first + start, second + start, lengths * np.exp(-SPATIAL_SHARPNESS * unlikeness))
        )
        ties = BETA * prior_weights(graph, metrics.weights["background"], objects, ahead)
        here, there, weights = _temporal(links, metrics)
        if ahead == 1:
            for k, labels in enumerate(fixed.T):
                ties[:, k] += np.bincount(here, weights * labels[there], len(ties))
        else:
            edges.append((here + start, there + before, weights))
        all_ties.append(ties)
        before, start = start, start + len(ties)
    firsts, seconds, all_weights = map(np.concatenate, zip(*edges, strict=True))
    return System(firsts, seconds, all_weights, np.concatenate(all_ties))


def _temporal(links: TemporalEdges, metrics: Metrics) -> tuple[Ints, Ints, Floats]:
    first, second, pixels, _ = links.edges
    flowed = pixels * np.exp(
        -TEMPORAL_SHARPNESS * (links.differences @ metrics.weights["temporal"])
    )
    ours, theirs = links.matches
    matched = np.full(len(ours), MATCH_PIXELS, np.float32)
    weights = ALPHA * np.concatenate([flowed, matched])
    return np.concatenate([first, ours]), np.concatenate([second, theirs]), weights
