"""A whole mask from a box or scribbles: the harmonic solve, self-trained on one frame."""

import numpy as np

from rotowalk.arrays import Floats, Image
from rotowalk.engines.harmonic.stills import Still
from rotowalk.graph.harmonic import harmonic_labels
from rotowalk.graph.superpixels import average, pixel_grid
from rotowalk.masks import Box, Mask

SIDE = 240
ROUNDS = 2

BOX_BETA = 0.08
SCRIBBLE_BETA = 0.005
"""A pixel's prior edges, against a pixel of contour. In a box they are all that the object has."""

KNOWN = 1e3


def fill_box(frame: Image, box: Box) -> Mask:
    """The object that fills a box. What is outside shows what the background looks like."""
    still = Still.build(frame, box.grown(max(4, max(box.size) // 6)), SIDE)
    height, width = still.superpixels.shape
    (x0, y0), (x1, y1) = still.view.places(np.reshape(box, (2, 2)) - 0.5)
    offsets = (pixel_grid(height, width) - ((x0 + x1) / 2, (y0 + y1) / 2)) / (x1 - x0, y1 - y0) * 2
    outside = average(still.superpixels, np.abs(offsets).max(axis=2) > 1) > 0.5
    # An object nearly always covers more of its box's middle than of its corners.
    central = average(still.superpixels, np.exp(-(offsets**2).sum(axis=2)))
    guess = (0.1 + 0.88 * central) * ~outside
    soft = _self_train(still, np.zeros_like(guess), outside.astype(float), guess, BOX_BETA)
    found = still.mask(soft if (soft > 0.5).any() else guess).crop(box)
    # A box that is smaller than a superpixel is itself the best outline there is.
    return Mask.from_array(found if found.any() else ~found, box.x0, box.y0)


def fill_scribbles(frame: Image, inside: Mask, outside: Mask) -> Mask:
    """The object that has the one set of pixels, and not the other."""
    still = Still.build(frame, inside.box.grown(max(32, *inside.box.size)), SIDE)
    ours, theirs = still.covered(inside), still.covered(outside)
    if not (theirs.any() or still.rim.any()):
        theirs = (still.frame_edge > 0) * (ours == 0) / KNOWN
    theirs = np.maximum(theirs, still.rim)
    return still.mask(_self_train(still, ours, theirs, np.full(len(ours), 0.5), SCRIBBLE_BETA))


def _self_train(
    still: Still, inside: Floats, outside: Floats, guess: Floats, beta: float
) -> Floats:
    """Soft labels, given how much of each superpixel is known, and a first guess at the rest."""
    known = KNOWN * np.stack([outside, inside], axis=1)
    ours, theirs = (inside, outside) if inside.any() else (guess, 1 - guess)
    for _ in range(ROUNDS):
        colour = average(still.superpixels, still.colour_odds(ours, theirs))
        prior = np.stack([(1 - colour) * (1 - guess), colour * guess], axis=1)
        prior *= beta * still.areas[:, None] / (prior.sum(axis=1, keepdims=True) + 1e-9)
        soft = harmonic_labels(*still.edges[:2], still.weights, known + prior, 1e-5)[:, 1]
        ours, theirs = (soft > 0.5).astype(float), (soft <= 0.5).astype(float)
    return soft
