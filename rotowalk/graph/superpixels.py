"""SLIC superpixels, and sums over them."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from rotowalk.arrays import Floats, Image, Ints
from rotowalk.graph.compiled import compiled

ITERATIONS = 3
"""Superpixels a few pixels wide have all but settled by then."""


def to_lab(image: Image) -> Floats:
    """CIELAB, with L from 0 to 100. OpenCV's 8-bit conversion is several times the faster."""
    lab = cv2.cvtColor(image, cv2.COLOR_RGB2Lab).astype(np.float32)
    units = np.array([[100 / 255, 0, 0, 0], [0, 1, 0, -128], [0, 0, 1, -128]], np.float32)
    return np.asarray(cv2.transform(lab, units), np.float32)


def slic(lab: Floats, side: int, compactness: float) -> Ints:
    """Number each pixel with its superpixel, from 0 and without gaps. Achanta et al. 2012.

    Superpixels start as squares of `side` pixels. `compactness` is the colour difference that
    counts as much as a distance of one side. Connectivity is not enforced: a stray pixel stays
    with the nearby cluster that has its colour.
    """
    planes = np.ascontiguousarray(lab.transpose(2, 0, 1))
    return _slic(planes, side, np.float32((compactness / side) ** 2), ITERATIONS)


def for_painting(image: Image, side: int) -> Ints:
    """Superpixels that hug edges, with no stray pixels for a person to clean up after."""
    numbers = slic(to_lab(np.asarray(cv2.GaussianBlur(image, (3, 3), 0), np.uint8)), side, 8)
    return np.asarray(cv2.medianBlur(numbers.astype(np.float32), 3), np.int32)


@compiled
def _slic(planes: Floats, side: int, spatial_weight: np.float32, iterations: int) -> Ints:
    _, height, width = planes.shape
    columns = (width + side - 1) // side
    count = columns * ((height + side - 1) // side)
    labels = np.empty((height, width), np.int32)
    for y in range(height):
        for x in range(width):
            labels[y, x] = y // side * columns + x // side

    nearest = np.empty((height, width), np.float32)
    for _ in range(iterations):
        sums = np.zeros((count, 6), np.float32)
        for y in range(height):
            for x in range(width):
                k = labels[y, x]
                for channel in range(3):
                    sums[k, channel] += planes[channel, y, x]
                sums[k, 3] += x
                sums[k, 4] += y
                sums[k, 5] += 1
        nearest[:] = np.inf
        for k in range(count):
            size = sums[k, 5]
            if size == 0:
                continue
            light, a, b = sums[k, 0] / size, sums[k, 1] / size, sums[k, 2] / size
            cx, cy = sums[k, 3] / size, sums[k, 4] / size
            for y in range(max(0, int(cy) - side + 1), min(height, int(cy) + side + 1)):
                dy = np.float32(y) - cy
                for x in range(max(0, int(cx) - side + 1), min(width, int(cx) + side + 1)):
                    dx = np.float32(x) - cx
                    dl, da, db = planes[0, y, x] - light, planes[1, y, x] - a, planes[2, y, x] - b
                    distance = dl * dl + da * da + db * db + spatial_weight * (dx * dx + dy * dy)
                    closer = distance < nearest[y, x]
                    labels[y, x] = k if closer else labels[y, x]
                    nearest[y, x] = min(distance, nearest[y, x])

    numbers = np.full(count, -1, np.int32)
    used = 0
    for y in range(height):
        for x in range(width):
            if numbers[labels[y, x]] < 0:
                numbers[labels[y, x]] = used
                used += 1
            labels[y, x] = numbers[labels[y, x]]
    return labels


@compiled
def means(superpixels: Ints, values: Floats) -> Floats:
    """The mean of (height, width, channels) values over each superpixel."""
    sums = np.zeros((superpixels.max() + 1, values.shape[2]), np.float32)
    areas = np.zeros((len(sums), 1), np.float32)
    for y in range(superpixels.shape[0]):
        for x in range(superpixels.shape[1]):
            areas[superpixels[y, x], 0] += 1
            for channel in range(values.shape[2]):
                sums[superpixels[y, x], channel] += values[y, x, channel]
    return sums / areas


def average(superpixels: Ints, values: ArrayLike) -> Floats:
    """The mean of one (height, width) map over each superpixel."""
    return means(superpixels, np.ascontiguousarray(values, np.float32)[..., None])[:, 0]
