"""Scene cuts. In a new scene the network readily takes whatever stands out for the object."""

import cv2
import numpy as np

from rotowalk.arrays import Floats, Image
from rotowalk.masks import Mask

THUMBNAIL = 16

LEAST_CHANGE = 15
LEAST_CORRELATION = 0.5
"""Across a cut, thumbnails differ by this many levels on average, and correlate less than this."""

BINS = 12

SAME_COLOURS = 0.8
"""The Bhattacharyya coefficient from which two histograms may be of one object."""

SAME_PLACE = 0.75
"""The IoU from which a mask is the object in another light."""


def is_cut(image: Image, following: Image) -> bool:
    """A change of light alone is none, since it leaves the pictures correlated."""
    one, other = _thumbnail(image), _thumbnail(following)
    if np.abs(one - other).mean() < LEAST_CHANGE:
        return False
    one, other = one - one.mean(axis=(0, 1)), other - other.mean(axis=(0, 1))
    most = np.linalg.norm(one) * np.linalg.norm(other)
    return bool(np.vdot(one, other) <= LEAST_CORRELATION * most)


def colours_of(image: Image, mask: Mask) -> Floats:
    """The roots of a histogram. The dot product of two is their Bhattacharyya coefficient."""
    pixels, inside = image[mask.box.slices], mask.pixels.view(np.uint8)
    counts = cv2.calcHist([pixels], [0, 1, 2], inside, [BINS] * 3, [0, 256] * 3).ravel()
    return np.asarray(np.sqrt(counts / mask.area), np.float32)


def is_familiar(image: Image, mask: Mask, colours: Floats, last_seen: Mask) -> bool:
    """It has the colours in one of those rows, or lies just where the object did."""
    if (mask & last_seen).area >= SAME_PLACE * (mask | last_seen).area:
        return True
    return bool((colours @ colours_of(image, mask)).max() >= SAME_COLOURS)


def _thumbnail(image: Image) -> Floats:
    samples = cv2.resize(image, (8 * THUMBNAIL,) * 2, interpolation=cv2.INTER_NEAREST)
    return np.asarray(cv2.resize(samples, (THUMBNAIL,) * 2, None, 0, 0, cv2.INTER_AREA), np.float32)
