"""How near a mask is to the truth. Perazzi et al. 2016."""

import cv2
import numpy as np

from rotowalk.arrays import Bools

BOUNDARY_TOLERANCE = 0.008
"""As a part of the frame's diagonal."""


def region_similarity(mask: Bools, truth: Bools) -> float:
    """J: intersection over union, which is 1 where both are empty."""
    union = np.count_nonzero(mask | truth)
    return float(np.count_nonzero(mask & truth) / union) if union else 1.0


def contour_accuracy(mask: Bools, truth: Bools) -> float:
    """F: the harmonic mean of the shares of each boundary that lie near the other."""
    ours, theirs = _boundary(mask), _boundary(truth)
    if not (ours.any() and theirs.any()):
        return float(ours.any() == theirs.any())
    radius = np.ceil(BOUNDARY_TOLERANCE * np.hypot(*mask.shape))
    precision, recall = (
        np.mean(cv2.distanceTransform((~other).view(np.uint8), cv2.DIST_L2, 0)[one] <= radius)
        for one, other in ((ours, theirs), (theirs, ours))
    )
    return float(2 * precision * recall / (precision + recall)) if precision + recall else 0.0


def _boundary(mask: Bools) -> Bools:
    """Pixels that differ from their neighbour to the right, below, or diagonally between."""
    padded = np.pad(mask, ((0, 1), (0, 1)), mode="edge")
    return np.asarray(
        (mask != padded[:-1, 1:]) | (mask != padded[1:, :-1]) | (mask != padded[1:, 1:])
    )
