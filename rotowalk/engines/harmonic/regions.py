"""The region that one click means.

The harmonic function of the click falls off away from it, and most steeply across contours. Of
its level sets, in views of several sizes, the one that is cheapest to cut out is the region.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rotowalk.arrays import Bools, Floats, Image
from rotowalk.engines.harmonic.stills import Still
from rotowalk.graph.harmonic import harmonic_labels
from rotowalk.keyframes import Point
from rotowalk.masks import Box, Mask

SIDE = 128
"""The size of each view, in its own pixels."""

ZOOM = 2.5
"""From one view to the next larger."""

ESCAPE = 2e-4
"""Each pixel's tie to everything that is not the region, which keeps the function local."""

FRAME_EDGE = 0.25
"""The affinity across the frame's edge. Objects cross it, but skies and floors do so far more."""

SIZE_PREFERENCE = 0.15
"""A whole object should win over a part of it whose outline is only a little clearer."""

LEAST_PIXELS = 40

CLICK = 1e3


class _Candidate(NamedTuple):
    cost: float
    still: Still
    nodes: Bools


def clicked_region(frame: Image, click: Point, mask: Mask, opposed: Sequence[Point]) -> Mask:
    """What to add to `mask`, or for an excluding click to take from it, sparing `opposed`."""
    longest = max(frame.shape[:2])
    if mask:
        # A correction is no larger than the object, unless it is a part that lies far from it.
        spot = Box(click.x, click.y, click.x + 1, click.y + 1)
        longest = min(longest, max(Box.around([mask.box, spot]).size))
    candidates = []
    radius = SIDE / 2
    while True:
        still = Still.build(frame, Box(click.x, click.y, click.x, click.y).grown(int(radius)), SIDE)
        candidates.append(_cheapest(still, click, mask, opposed))
        if radius >= longest * 0.75:
            break
        radius *= ZOOM
    _, still, nodes = min(candidates, key=lambda candidate: candidate.cost)
    return still.mask(nodes)


def _cheapest(still: Still, click: Point, mask: Mask, opposed: Sequence[Point]) -> _Candidate:
    start = still.node_at(click.x, click.y)
    free = (still.covered(mask) > 0.5) != click.include
    free[start] = True
    barred = still.rim.copy()
    for point in opposed:
        x0, y0, x1, y1 = still.view.box
        if x0 <= point.x < x1 and y0 <= point.y < y1:
            barred[still.node_at(point.x, point.y)] = True
    barred[start] = False

    # Where the region meets what is already as the click wants it, there is nothing to cut.
    first, second = still.edges[:2]
    weights = still.weights * (free[first] & free[second])
    ties = np.zeros((len(free), 2))
    ties[:, 0] = ESCAPE * still.areas + CLICK * barred
    ties[start, 1] = CLICK
    potential = harmonic_labels(first, second, weights, ties, tolerance=1e-6)[:, 1]
    potential[start] = np.inf

    order = np.argsort(-potential, kind="stable")
    ranks = np.argsort(order)
    early, late = np.minimum(ranks[first], ranks[second]), np.maximum(ranks[first], ranks[second])
    cuts = (
        np.bincount(early, weights, len(order)) - np.bincount(late, weights, len(order))
    ).cumsum()
    if click.include:
        cuts += FRAME_EDGE * still.frame_edge[order].cumsum()
    sizes: Floats = still.areas[order].cumsum()
    allowed = np.logical_and.accumulate((free & ~barred & (potential > 0))[order])
    if not click.include:
        # Taking nearly everything cuts as little as taking nearly nothing, and is as wrong.
        sizes = np.minimum(sizes, mask.area / still.view.shrink**2 - sizes).clip(1)
    allowed[0] = True
    if (allowed & (sizes >= LEAST_PIXELS)).any():
        allowed &= sizes >= LEAST_PIXELS
    costs = (cuts + 1) / np.sqrt(sizes) / (sizes * still.view.shrink**2) ** SIZE_PREFERENCE
    best = int(np.where(allowed, costs, np.inf).argmin())
    chosen = ranks <= best
    # The mask's outline runs through superpixels, so those across it would leave slivers.
    beside = np.zeros_like(chosen)
    beside[first[chosen[second]]] = beside[second[chosen[first]]] = True
    return _Candidate(float(costs[best]), still, chosen | (beside & ~free))
