"""One object's bands on consecutive frames as one graph, and its cut."""

from collections.abc import Sequence

import numpy as np

from rotowalk.arrays import Bools, Floats, Ints
from rotowalk.engines.refine.patches import Edges, Patch
from rotowalk.graph.cuts import minimum_cut
from rotowalk.masks import Mask

SETTLING_ROUNDS = 3
"""Each settles fewer nodes than the last, and more would cost more than they save."""


def best_masks(frames: Sequence[Patch | None]) -> dict[int, Mask]:
    """The masks of least energy, by their place in `frames`. None is for an absent object.

    The first is a fixed neighbour, and gets no mask.
    """
    patches = {i: patch for i, patch in enumerate(frames) if patch}
    inner = {i: patch for i, patch in patches.items() if i}
    ends = np.cumsum([patch.inside.size if patch else 0 for patch in frames]).tolist()
    starts = [0, *ends]

    labels = np.concatenate([patch.inside.ravel() for patch in patches.values()])
    nodes = np.concatenate([starts[i] + np.flatnonzero(p.band) for i, p in inner.items()])
    pulls = np.concatenate([patch.pulls for patch in inner.values()])
    parts = [(i, i, patch.neighbours) for i, patch in inner.items()]
    parts += [(i, i - 1, p.links(patches[i - 1])) for i, p in patches.items() if i - 1 in patches]
    edges = Edges(
        np.concatenate([part.first + starts[i] for i, _, part in parts]),
        np.concatenate([part.second + starts[j] for _, j, part in parts]),
        np.concatenate([part.weights for *_, part in parts]),
    )

    labels[nodes] = cut_with_pulls(*_restricted(edges, nodes, pulls, labels))
    return {
        i: patch.to_mask(labels[starts[i] : ends[i]].reshape(patch.inside.shape))
        for i, patch in inner.items()
    }


def cut_with_pulls(edges: Edges, pulls: Floats, rounds: int = SETTLING_ROUNDS) -> Bools:
    """The labels of least energy, where a positive pull draws a node into the object.

    A node whose pull outweighs all its edges is settled first, which leaves a smaller graph.
    """
    first, second, weights = edges
    if not rounds:
        return minimum_cut(*edges, np.stack([-pulls, pulls], axis=1).clip(0))
    degrees = np.bincount(first, weights, len(pulls)) + np.bincount(second, weights, len(pulls))
    labels, unsettled = pulls > 0, np.flatnonzero(np.abs(pulls) < degrees)
    labels[unsettled] = cut_with_pulls(
        *_restricted(edges, unsettled, pulls[unsettled], labels), rounds - 1
    )
    return labels


def _restricted(edges: Edges, nodes: Ints, pulls: Floats, labels: Bools) -> tuple[Edges, Floats]:
    """The graph of some nodes alone. Their edges to the others, whose labels hold, become pulls."""
    numbers = np.full(len(labels), -1, np.int32)
    numbers[nodes] = np.arange(len(nodes))
    first, second = numbers[edges.first], numbers[edges.second]
    for ours, theirs, fixed in (first, second, edges.second), (second, first, edges.first):
        tied = np.flatnonzero((ours >= 0) & (theirs < 0))
        signed = np.where(labels[fixed[tied]], 1, -1) * edges.weights[tied]
        pulls = pulls + np.bincount(ours[tied], signed, len(nodes))
    free = (first >= 0) & (second >= 0)
    return Edges(first[free], second[free], edges.weights[free]), pulls
