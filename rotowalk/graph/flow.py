"""Correspondence between two pictures: dense optical flow, and sparse SIFT matches."""

from typing import NamedTuple, cast

import cv2
import numpy as np

from rotowalk.arrays import Floats, Image

MIN_SIDE = 32
"""DIS cannot take a smaller picture, so those are padded."""

RATIO = 0.75
"""Lowe's test: a match must be this much nearer than the next best."""


class Keypoints(NamedTuple):
    positions: Floats
    """(keypoints, 2), x then y."""
    descriptors: Floats


def pixel_grid(height: int, width: int) -> Floats:
    """Each pixel's own (x, y), as (height, width, 2)."""
    grid = np.empty((height, width, 2), np.float32)
    grid[..., 0] = np.arange(width)
    grid[..., 1] = np.arange(height)[:, None]
    return grid


def dense_flow(image: Image, other: Image, finest: int = 0) -> Floats:
    """For each pixel, the (dx, dy) to its place in `other`. DIS flow: Kroeger et al. 2016."""
    height, width = image.shape[:2]
    padding = (0, max(0, MIN_SIDE - height), 0, max(0, MIN_SIDE - width), cv2.BORDER_REPLICATE)
    one, two = (cv2.copyMakeBorder(_grey(each), *padding) for each in (image, other))
    dis = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    dis.setFinestScale(finest)
    dis.setPatchStride(4 if finest == 0 else 3)
    dis.setGradientDescentIterations(12)
    # The variational step smooths across the edges of objects, which is where flow matters here.
    dis.setVariationalRefinementIterations(0)
    flow = dis.calc(one, two, None)  # type: ignore[call-overload]  # None: no first guess
    return np.asarray(flow, np.float32)[:height, :width]


def dominant_motion(flow: Floats) -> Floats:
    """The flow of the one affine motion that most pixels follow, which is the background's."""
    grid = pixel_grid(*flow.shape[:2])
    starts, shifts = grid[::8, ::8].reshape(-1, 2).copy(), flow[::8, ::8].reshape(-1, 2)
    if len(starts) < 3:
        return np.zeros_like(flow)
    motion = cv2.estimateAffine2D(starts, starts + shifts, ransacReprojThreshold=1.0)[0]
    if motion is None:
        return np.zeros_like(flow)
    return np.asarray(cv2.transform(grid, motion) - grid, np.float32)


def warped[Plane: (Floats, Image)](other: Plane, flow: Floats) -> Plane:
    """For each pixel, the value at the place in `other` that the flow gives it."""
    places = pixel_grid(*flow.shape[:2]) + flow
    return cast(Plane, cv2.remap(other, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))


def mismatch(lab: Floats, other: Floats, flow: Floats) -> Floats:
    """The colour difference between each pixel and the place in `other` that the flow gives it."""
    error = warped(other, flow) - lab
    return np.asarray(np.sqrt(cv2.transform(error * error, np.ones((1, 3)))), np.float32)


def sift_keypoints(image: Image) -> Keypoints:
    """SIFT doubles its input first, so it is given half the picture."""
    found, descriptors = cv2.SIFT.create(nfeatures=300).detectAndCompute(
        cv2.pyrDown(_grey(image)), None
    )
    if not found:
        return Keypoints(np.zeros((0, 2), np.float32), np.zeros((0, 128), np.uint8))
    return Keypoints(2 * np.asarray(cv2.KeyPoint.convert(found)), descriptors.astype(np.uint8))


def sift_matches(one: Keypoints, other: Keypoints) -> tuple[Floats, Floats]:
    """The positions, in each picture, of keypoints that are clearly each other's best match."""
    if min(len(one.positions), len(other.positions)) < 2:
        return one.positions[:0], other.positions[:0]
    a, b = one.descriptors.astype(np.float32), other.descriptors.astype(np.float32)
    squared = (a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T
    best = squared.argmin(axis=1)
    nearest, second = np.partition(squared, 1, axis=1)[:, :2].T
    kept = (nearest < RATIO**2 * second) & (squared.argmin(axis=0)[best] == np.arange(len(a)))
    return one.positions[kept], other.positions[best[kept]]


def _grey(image: Image) -> Image:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)
