"""How common each colour is among some superpixels."""

import numpy as np
from scipy.ndimage import gaussian_filter

from rotowalk.arrays import Floats, Ints

_SHAPE = (16, 20, 20)
_CORNER = np.array([0, -64, -64])
_SIZE = np.array([100, 128, 128])
"""The part of CIELAB that is counted. More vivid colours count as its edge."""

_UNSEEN = 1e-4


def colour_density(colours: Floats, weights: Floats) -> Floats:
    """A smoothed histogram of weighted CIELAB colours, which sums to 1."""
    counts = np.bincount(_cells(colours), weights, int(np.prod(_SHAPE)))
    smooth = gaussian_filter(counts.reshape(_SHAPE), 0.6, radius=1)
    return np.asarray(smooth.ravel() / (counts.sum() + 1e-9), np.float32)


def colour_log_odds(colours: Floats, density: Floats, other: Floats) -> Floats:
    """How much likelier each colour is under one density than under the other."""
    cells = _cells(colours)
    return np.asarray(np.log((density[cells] + _UNSEEN) / (other[cells] + _UNSEEN)))


def _cells(colours: Floats) -> Ints:
    places = ((colours - _CORNER) / _SIZE * _SHAPE).astype(np.intp)
    return np.asarray(np.ravel_multi_index(tuple(places.T), _SHAPE, mode="clip"))
