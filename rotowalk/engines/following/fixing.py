"""From an object's soft labels to its mask and its uncertainty."""

import cv2
import numpy as np

from rotowalk.arrays import Bools, Floats
from rotowalk.engines.engine import Result
from rotowalk.engines.following.graphs import FrameGraph
from rotowalk.graph.harmonic import entropy

SMOOTHING = 0.7
"""The blur, in the view's pixels, that takes the corners off the superpixels."""

MASS_PULL = 0.35
"""The threshold rises by this for each factor of e by which the mask outgrows its usual area.

This is class mass normalisation (Zhu et al. 2003), in a form that lets the area change.
"""

THRESHOLDS = np.linspace(0.45, 0.9, 46)

STEEPNESS = 16
"""Takes soft labels, from the threshold, to log odds on the scale of the network's."""

STRAY = 0.3
"""A separate part goes if it has less than this share of the best-supported part's support."""


def fix(
    number: int, graph: FrameGraph, soft: Floats, carried: Floats, usual_area: float
) -> tuple[Result, Floats]:
    """The result for the object in column 1 of `soft`, and log odds over the view.

    `carried` is the share of each superpixel that the flow brings from the object's last mask.
    """
    view, superpixels = graph.view, graph.superpixels
    ours = soft[:, 1]
    lead = ours / (ours + np.delete(soft, 1, axis=1).max(axis=1))
    threshold = _threshold(lead, graph.areas * view.shrink**2 / usual_area)
    pixels = np.asarray(cv2.GaussianBlur(lead[superpixels], (0, 0), SMOOTHING), np.float32)
    pixels[_strays(pixels > threshold, carried[superpixels])] = 0
    mask = view.mask(pixels, threshold)

    doubt = entropy(np.stack([ours, 1 - ours], axis=1)) * graph.areas
    inside = graph.areas * (lead > threshold)
    overlap = inside @ ours
    expected_iou = overlap / (inside.sum() + graph.areas @ ours - overlap) if mask else 0.0
    result = Result(number, mask, float(expected_iou), float(doubt.sum()) * view.shrink**2)
    return result, (pixels - np.float32(threshold)) * STEEPNESS


def _threshold(lead: Floats, masses: Floats) -> float:
    """The lowest threshold that is as high as the area above it calls for."""
    bins = np.searchsorted(THRESHOLDS, lead)
    above = np.bincount(bins, masses, len(THRESHOLDS) + 1)[:0:-1].cumsum()[::-1]
    enough = 0.5 + MASS_PULL * np.log(above + 1e-9) <= THRESHOLDS
    return float(THRESHOLDS[enough.argmax() if enough.any() else -1])


def _strays(inside: Bools, carried: Floats) -> Bools:
    """Parts that neither their size nor the last mask speaks for. Hairline gaps do not count."""
    joined = cv2.dilate(inside.view(np.uint8), np.ones((3, 3), np.uint8))
    count, parts = cv2.connectedComponents(joined)
    parts = np.asarray(parts, np.int32)
    support = np.bincount(parts[inside], carried[inside] + 0.1, count)
    return np.asarray(inside & (support < STRAY * support.max())[parts])
