"""Which superpixels are neighbours, in one frame and from one frame to the next."""

from typing import NamedTuple

import numpy as np

from rotowalk.arrays import Floats, Ints
from rotowalk.graph.compiled import compiled


class Edges(NamedTuple):
    """Pairs of superpixels, each once, with the pixels that join them."""

    first: Ints
    second: Ints
    pixels: Floats
    """How many pixels join the pair."""
    mean: Floats
    """The mean over those pixels of the value that the edges were gathered with."""


def spatial_edges(superpixels: Ints, lab: Floats) -> Edges:
    """Adjacent superpixels, with the length of their shared contour and its mean strength.

    Strength is the colour difference across the contour.
    """
    return Edges(*_gather(*_contour_pixels(superpixels, lab)))


def overlaps(superpixels: Ints, others: Ints, values: Floats) -> Edges:
    """Which regions of two maps share pixels. Pixels that are -1 in `others` are left out.

    For temporal edges, `others` is the previous frame's superpixels, carried over by the flow.
    """
    return Edges(*_gather(superpixels.ravel(), others.ravel(), values.ravel()))


@compiled
def _contour_pixels(superpixels: Ints, lab: Floats) -> tuple[Ints, Ints, Floats]:
    height, width = superpixels.shape
    first = np.empty(2 * height * width, np.int32)
    second = np.empty_like(first)
    strength = np.empty(len(first), np.float32)
    count = 0
    for y in range(height):
        for x in range(width):
            for v, u in ((min(y + 1, height - 1), x), (y, min(x + 1, width - 1))):
                here, there = superpixels[y, x], superpixels[v, u]
                if here != there:
                    squared = np.float32(0)
                    for channel in range(3):
                        squared += (lab[y, x, channel] - lab[v, u, channel]) ** 2
                    first[count], second[count] = min(here, there), max(here, there)
                    strength[count] = np.sqrt(squared)
                    count += 1
    return first[:count], second[:count], strength[:count]


@compiled
def _gather(first: Ints, second: Ints, values: Floats) -> tuple[Ints, Ints, Floats, Floats]:
    """Merge equal pairs. A superpixel has few neighbours, so each keeps a linked list of them."""
    head = np.full(first.max() + 1 if len(first) else 0, -1, np.int32)
    following = np.empty(len(first), np.int32)
    ones, others = np.empty_like(following), np.empty_like(following)
    pixels, sums = np.zeros(len(first), np.float32), np.zeros(len(first), np.float32)
    count = 0
    for i in range(len(first)):
        if second[i] < 0:
            continue
        edge = head[first[i]]
        while edge >= 0 and others[edge] != second[i]:
            edge = following[edge]
        if edge < 0:
            edge, count = count, count + 1
            ones[edge], others[edge], following[edge] = first[i], second[i], head[first[i]]
            head[first[i]] = edge
        pixels[edge] += 1
        sums[edge] += values[i]
    means = sums[:count] / pixels[:count]
    return ones[:count].copy(), others[:count].copy(), pixels[:count].copy(), means
