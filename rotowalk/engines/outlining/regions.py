"""The region that one click means.

The harmonic function of the click falls off away from it, and most steeply across contours. Of
its level sets, in views of several sizes, the one that is cheapest to cut out is the region.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from rotowalk.arrays import Floats, Image, Ints
from rotowalk.engines.outlining.stills import Still
from rotowalk.graph.flow import pixel_grid
from rotowalk.graph.harmonic import harmonic_labels
from rotowalk.graph.superpixels import means
from rotowalk.keyframes import Point
from rotowalk.masks import Box, Mask

SIDE = 128
"""The size of each view, in its own pixels. Each view shows twice as much as the one before."""

ESCAPE = 5e-4
"""Each pixel's tie to everything that is not the region, which keeps the function local."""

CLICK = 1e3

LEAST_PIXELS = 40

FRAME_EDGE = 1.0
"""The affinity across the frame's edge. Objects cross it, but skies and floors do so far more."""

SIZE_PREFERENCE = 0.12
"""A whole object should win over a part of it whose outline is only a little clearer."""

CENTRING = 2.0
"""People click near the middle of what they mean."""

RESTRAINT = 1.5
"""A correction is seldom as large as the mask that it corrects."""

CLEAR = 0.3
SETTING = 10.0
"""Around a region that costs less than CLEAR, one SETTING times its area is only where it lies.

A dish or an arena has a sharper outline than the animal in it.
"""


class _Candidate(NamedTuple):
    cost: float
    region: Mask
    clipped: bool
    """It reaches the rim of its view, so it may go on beyond."""


def clicked_region(frame: Image, click: Point, mask: Mask, opposed: Sequence[Point]) -> Mask:
    """What to add to `mask`, or for an excluding click to take from it, sparing `opposed`."""
    spot = Box(click.x, click.y, click.x + 1, click.y + 1)
    extent = max(Box.around([mask.box, spot]).size if mask else frame.shape[:2])
    doublings = int(np.ceil(np.log2(max(1, 1.5 * extent / SIDE))))
    stills = (Still.build(frame, spot.grown(SIDE // 2 << n), SIDE) for n in range(doublings + 1))
    return reduce(_better, (_cheapest(still, click, mask, opposed) for still in stills)).region


def _better(closer: _Candidate, wider: _Candidate) -> _Candidate:
    if closer.clipped:
        return wider
    growth = wider.region.area / max(1, closer.region.area)
    if wider.cost >= closer.cost or (closer.cost < CLEAR and growth > SETTING):
        return closer
    # The same region in both views has the finer outline in the closer one.
    return closer._replace(cost=wider.cost) if abs(growth - 1) < 0.2 else wider


def _cheapest(still: Still, click: Point, mask: Mask, opposed: Sequence[Point]) -> _Candidate:
    start = still.node_at(click.x, click.y)
    free = (still.covered(mask) > 0.5) != click.include
    barred = still.rim.copy()
    x0, y0, x1, y1 = still.view.box
    barred[[still.node_at(p.x, p.y) for p in opposed if x0 <= p.x < x1 and y0 <= p.y < y1]] = True
    free[start], barred[start] = True, False

    # Where the region meets what is already as the click wants it, there is nothing to cut.
    first, second = still.edges[:2]
    weights = still.weights * (free[first] & free[second])
    ties = np.zeros((len(free), 2))
    ties[:, 0] = ESCAPE * still.areas + CLICK * barred
    ties[start, 1] = CLICK
    potential = harmonic_labels(first, second, weights, ties, tolerance=1e-6)[:, 1]
    potential[start] = np.inf

    order = np.argsort(-potential, kind="stable")
    order = order[np.logical_and.accumulate((free & ~barred & (potential > 0))[order])]
    costs = _costs(still, order, weights, click.include, mask.area / still.view.shrink**2)
    chosen = np.zeros_like(free)
    chosen[order[: costs.argmin() + 1]] = True
    # The mask's outline runs through superpixels, so those across it would leave slivers.
    beside = np.zeros_like(free)
    beside[first[chosen[second]]] = beside[second[chosen[first]]] = True
    region = still.mask(chosen | (beside & ~free))
    return _Candidate(float(costs.min()), region, bool((beside & free & still.rim).any()))


def _costs(still: Still, order: Ints, weights: Floats, include: bool, mask_area: float) -> Floats:
    """For each n, the cost of the region made of the first n + 1 nodes in `order`."""
    count = len(order)
    ranks = np.full(len(still.areas), count)
    ranks[order] = np.arange(count)
    # An edge is cut from when its first end joins the region until its second does.
    joins, closes = np.sort([ranks[still.edges.first], ranks[still.edges.second]], axis=0)
    cuts = (
        np.bincount(joins, weights, count)[:count] - np.bincount(closes, weights, count)[:count]
    ).cumsum()
    areas = sizes = still.areas[order].cumsum()
    if include:
        cuts = cuts + FRAME_EDGE * still.frame_edge[order].cumsum()
    else:
        # Taking nearly everything cuts as little as taking nearly nothing, and is as wrong.
        sizes = np.minimum(areas, mask_area - areas).clip(1)

    centres = means(still.superpixels, pixel_grid(*still.superpixels.shape))[order]
    pull = ((centres - centres[0]) * still.areas[order, None]).cumsum(axis=0)
    costs = (cuts + 1) / np.sqrt(sizes) / (sizes * still.view.shrink**2) ** SIZE_PREFERENCE
    costs *= np.exp(CENTRING * np.hypot(*pull.T) / areas**1.5)
    if mask_area:
        costs *= (1 + areas / mask_area) ** RESTRAINT
    return np.where(sizes >= min(LEAST_PIXELS, float(sizes.max())), costs, np.inf)
