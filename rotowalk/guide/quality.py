"""The expected quality of each mask: its intersection over union with the truth.

Minus its logarithm is a sum of signs of trouble, with weights that are fitted for each engine.
"""

import numpy as np

from rotowalk.arrays import Bools, Floats, Ints
from rotowalk.guide.readings import Evidence, runs

SIGNS = ("any mask", "wrong", "worst", "usual", "unsure", "moving", "resized", "distance")

WEIGHTS: dict[str, tuple[float, ...]] = {
    "focus": (0.03, 0.0, 0.08, 0.36, 1.98, 0.39, 0.0, 0.0),
    "harmonic": (0.0, 0.51, 0.0, 1.08, 1.22, 0.0, 0.24, 0.03),
    "walkers": (0.0, 1.78, 2.37, 0.56, 9.39, 0.0, 0.36, 0.19),
}
"""Fitted on SegTrack v2 by `benchmarks.guidance.calibration`, which prints them."""

MEMORY = 100
"""In frames. Trouble between a mask and its keyframe counts against it for about this long."""

SMOOTHING = 7

HALF_DISTANCE = 10

LEFT, VANISHED = 0.85, 0.4
"""The chance that an empty mask is right, if the object was last at the frame's edge and if not."""

NEAR_EDGE = 0.15
"""In the object's lengths. One that hurries out, or meets a black border, never touches it."""

POOR = 0.7


def expected_quality(evidence: Evidence, engine: str, size: tuple[int, int]) -> Floats:
    """From 0 to 1 for each reading, on frames of that width and height."""
    quality = np.where(evidence.found, np.exp(-signs(evidence) @ WEIGHTS[engine]), 1.0)
    boxes = evidence.readings["box"].astype(np.int64)
    gaps = np.minimum(boxes[:, :2], size - boxes[:, 2:])
    at_edge = evidence.found & (gaps <= 1 + NEAR_EDGE * (boxes[:, 2:] - boxes[:, :2])).any(axis=1)
    beside_absence = evidence.distances(evidence.absences) == 1
    for start, stop in runs(evidence.lost):
        if beside_absence[start:stop].any():
            continue  # It runs up to a keyframe on which the person agrees.
        ends = at_edge[max(0, start - 1) : stop + 1]
        quality[start:stop] = LEFT if ends.any() else VANISHED
    return np.asarray(quality)


def signs(evidence: Evidence) -> Floats:
    """(readings, SIGNS), each 0 for a mask that gives no cause for doubt."""
    readings, found = evidence.readings, evidence.found
    if not readings.size:
        return np.zeros((0, len(SIGNS)))
    areas = np.maximum(readings["area"], 1).astype(np.float64)
    wrong = np.minimum(readings["wrong"] / areas, 1)
    unsure = np.square(1 - readings["confidence"]) * found
    unsure = np.convolve(
        np.pad(unsure, SMOOTHING // 2, "edge"), np.ones(SMOOTHING) / SMOOTHING, "valid"
    )
    # A mask is as good as its better way to a keyframe.
    gaps, last = evidence.gaps, len(evidence.keyframes)
    onward = np.where(gaps[:, None] > 0, _history(wrong, areas, found, gaps), np.inf)
    back = _history(wrong[::-1], areas[::-1], found[::-1], last - gaps[::-1])[::-1]
    worst, usual, resized = np.minimum(onward, np.where(gaps[:, None] < last, back, np.inf)).T
    distance = evidence.from_keyframes / (evidence.from_keyframes + HALF_DISTANCE)
    moving = wrong * _movement(readings["box"].astype(np.int64))
    return np.column_stack(
        [np.ones(len(wrong)), wrong, worst, usual, unsure, moving, resized, distance]
    )


def _history(wrong: Floats, areas: Floats, found: Bools, gaps: Ints) -> Floats:
    """Since the keyframe before each reading: the worst doubt, the mean, and the change of size."""
    places, first = np.arange(len(wrong)), np.searchsorted(gaps, gaps)
    # Adding this makes a running maximum fade, and start afresh at each keyframe.
    rise = places / MEMORY + 20 * gaps
    worst = np.exp(np.maximum.accumulate(np.log(wrong + 1e-6) + rise) - rise)
    since, sums = np.maximum(first, places - MEMORY), np.append(0, np.cumsum(wrong))
    usual = (sums[places + 1] - sums[since]) / (places + 1 - since)
    resized = np.minimum(np.abs(np.log(areas / areas[since])), 2) * found[since]
    return np.column_stack([worst, usual, resized])


def _movement(boxes: Ints) -> Floats:
    """One less the overlap of each box with the one before."""
    before = boxes[np.maximum(np.arange(len(boxes)) - 1, 0)]
    low, high = np.minimum(boxes, before), np.maximum(boxes, before)
    shared = np.maximum(low[:, 2:] - high[:, :2], 0).prod(axis=1)
    return np.asarray(1 - shared / np.maximum((high[:, 2:] - low[:, :2]).prod(axis=1), 1))
