"""A whole mask from a part of one: the harmonic solve, self-trained on one frame."""

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from rotowalk.arrays import Bools, Floats, Image
from rotowalk.engines.outlining.stills import Still
from rotowalk.graph.flow import pixel_grid
from rotowalk.graph.harmonic import harmonic_labels
from rotowalk.graph.superpixels import average
from rotowalk.masks import Box, Mask

SIDE = 240
ROUNDS = 2

BOX_BETA = 0.08
SCRIBBLE_BETA = 0.005
SPREAD_BETA = 0.05
"""A pixel's prior edges, against a pixel of contour. In a box they are all that the object has."""

SPREAD_CHANCE = 0.2
"""That a superpixel outside a clicked region is part of the object, before its colour is seen."""

KNOWN = 1e3

FLAT = 0.7
"""Superpixels with a higher affinity than this have no contour between them at all."""


def fill_box(frame: Image, box: Box) -> Mask:
    """The object that fills a box. What is outside shows what the background looks like."""
    still = Still.build(frame, box.grown(max(4, max(box.size) // 6)), SIDE)
    height, width = still.superpixels.shape
    (x0, y0), (x1, y1) = still.view.places(np.reshape(box, (2, 2)) - 0.5)
    offsets = (pixel_grid(height, width) - ((x0 + x1) / 2, (y0 + y1) / 2)) / (x1 - x0, y1 - y0) * 2
    outside = average(still.superpixels, np.abs(offsets).max(axis=2) > 1) > 0.5
    # An object nearly always covers more of its box's middle than of its corners.
    central = average(still.superpixels, np.exp(-(offsets**2).sum(axis=2)))
    guess = (0.1 + 0.88 * central) * ~outside * np.where(_open_to(still, outside), 0.1, 1)
    soft = _self_train(still, (0 * guess, 1.0 * outside), (guess, 1 - guess), guess, BOX_BETA)
    found = still.mask(soft if (soft > 0.5).any() else guess).crop(box)
    # A box that is smaller than a superpixel is itself the best outline there is.
    return Mask.from_array(found if found.any() else ~found, box.x0, box.y0)


def fill_scribbles(frame: Image, inside: Mask, outside: Mask) -> Mask:
    """The object that has the one set of pixels, and not the other."""
    still, known = scribbled(frame, inside, outside)
    return still.mask(_self_train(still, known, known, 0.5, SCRIBBLE_BETA))


def scribbled(frame: Image, inside: Mask, outside: Mask) -> tuple[Still, tuple[Floats, Floats]]:
    """A graph around some scribbles, and each superpixel's known (object, background) shares."""
    still = Still.build(frame, inside.box.grown(max(32, *inside.box.size)), SIDE)
    ours, theirs = still.covered(inside), np.maximum(still.covered(outside), still.rim)
    if not theirs.any():
        theirs = (still.frame_edge > 0) * (ours == 0) / KNOWN
    return still, (ours, theirs)


def spread(frame: Image, core: Mask, outside: Mask) -> Mask:
    """`core`, and what is joined to it and has its colours: a tail, or a limb."""
    still = Still.build(frame, core.box.grown(max(16, max(core.box.size) * 3 // 5)), SIDE)
    ours = 1.0 * (still.covered(core) > 0.5)
    theirs = 1.0 * ((still.covered(outside) > 0) | still.rim)
    soft = _self_train(still, (ours, theirs), (ours, 1 - ours), SPREAD_CHANCE, SPREAD_BETA)
    found = still.mask(soft) | core
    _, parts = cv2.connectedComponents(found.pixels.view(np.uint8))
    return Mask.from_array(np.isin(parts, parts[core.crop(found.box)]), *found.box[:2])


def _open_to(still: Still, nodes: Bools) -> Bools:
    """Superpixels that can be reached from `nodes` without crossing a contour."""
    flat = still.affinities > FLAT
    ends = still.edges.first[flat], still.edges.second[flat]
    _, parts = connected_components(coo_array((flat[flat], ends), shape=(len(nodes),) * 2), False)
    return np.isin(parts, parts[nodes])


def _self_train(
    still: Still,
    known: tuple[Floats, Floats],
    examples: tuple[Floats, Floats],
    chance: Floats | float,
    beta: float,
) -> Floats:
    """Each superpixel's soft label. Both pairs are (object, background) shares of superpixels.

    `examples` teach the first round its colours, and `chance` is the belief before them.
    """
    ties = KNOWN * np.stack(known[::-1], axis=1)
    for _ in range(ROUNDS):
        colour = still.colour_odds(*examples)
        prior = np.stack([(1 - colour) * (1 - chance), colour * chance], axis=1)
        prior *= beta * still.areas[:, None] / (prior.sum(axis=1, keepdims=True) + 1e-9)
        soft = harmonic_labels(*still.edges[:2], still.weights, ties + prior, 1e-5)[:, 1]
        examples = 1.0 * (soft > 0.5), 1.0 * (soft <= 0.5)
    return soft
