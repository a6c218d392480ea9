"""How near a mask is to the truth. Perazzi et al. 2016."""

from collections.abc import Iterable
from statistics import fmean

import cv2
import numpy as np

from rotowalk.arrays import Bools, Labels
from rotowalk.masks import Box, Mask

BOUNDARY_TOLERANCE = 0.008
"""As a part of the frame's diagonal."""


def region_similarity(mask: Bools, truth: Bools) -> float:
    """J: intersection over union, which is 1 where both are empty."""
    union = np.count_nonzero(mask | truth)
    return float(np.count_nonzero(mask & truth) / union) if union else 1.0


def contour_accuracy(mask: Bools, truth: Bools) -> float:
    """F: the harmonic mean of the shares of each boundary that lie near the other."""
    near = Mask.from_array(mask | truth).box.grown(2).within(Box(0, 0, *mask.shape[::-1])).slices
    ours, theirs = _boundary(mask[near]), _boundary(truth[near])
    if not (ours.any() and theirs.any()):
        return float(ours.any() == theirs.any())
    radius = np.ceil(BOUNDARY_TOLERANCE * np.hypot(*mask.shape))
    precision, recall = (
        np.mean(cv2.distanceTransform((~other).view(np.uint8), cv2.DIST_L2, 0)[one] <= radius)
        for one, other in ((ours, theirs), (theirs, ours))
    )
    return float(2 * precision * recall / (precision + recall)) if precision + recall else 0.0


def j_and_f(frames: Iterable[tuple[Labels | Bools, Labels | Bools]]) -> float:
    """The mean of both measures over (result, truth) pairs of one object, as a percentage."""
    measures = region_similarity, contour_accuracy
    return 100 * fmean(each(ours > 0, truth > 0) for ours, truth in frames for each in measures)


def _boundary(mask: Bools) -> Bools:
    """Pixels that differ from their neighbour to the right, below, or diagonally between."""
    padded = np.pad(mask, ((0, 1), (0, 1)), mode="edge")
    return np.asarray(
        (mask != padded[:-1, 1:]) | (mask != padded[1:, :-1]) | (mask != padded[1:, 1:])
    )
