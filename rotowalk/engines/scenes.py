"""Scene cuts. In a new scene an engine readily takes whatever stands out for the object."""

import cv2
import numpy as np

from rotowalk.arrays import Floats, Image

THUMBNAIL = 16

LEAST_CHANGE = 15
LEAST_CORRELATION = 0.5
"""Across a cut, thumbnails differ by this many levels on average, and correlate less than this."""


def is_cut(image: Image, following: Image) -> bool:
    """A change of light alone is none, since it leaves the pictures correlated."""
    one, other = _thumbnail(image), _thumbnail(following)
    if np.abs(one - other).mean() < LEAST_CHANGE:
        return False
    one, other = one - one.mean(axis=(0, 1)), other - other.mean(axis=(0, 1))
    most = np.linalg.norm(one) * np.linalg.norm(other)
    return bool(np.vdot(one, other) <= LEAST_CORRELATION * most)


def _thumbnail(image: Image) -> Floats:
    samples = cv2.resize(image, (8 * THUMBNAIL,) * 2, interpolation=cv2.INTER_NEAREST)
    return np.asarray(cv2.resize(samples, (THUMBNAIL,) * 2, None, 0, 0, cv2.INTER_AREA), np.float32)
