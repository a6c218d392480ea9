"""Active learning: the frames that would repair most, and the most uncertain spot in each.

Fathi et al. 2011, section 5.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from rotowalk.arrays import Bools, Ints
from rotowalk.guide.readings import Readings
from rotowalk.guide.repairs import repairs

MIN_SPACING = 5
"""Frames between two suggestions for one object. A fix repairs its neighbours too."""

SPREAD = 4
"""In a long video, the spacing grows until a full list must cover this part of it: 1 in 4."""


@dataclass(frozen=True)
class Suggestion:
    frame: int
    object: int
    x: int
    y: int
    score: float
    """From 0 to 1. Higher is more worth a click."""
    reason: str


def suggest(readings: Readings, limit: int = 20) -> list[Suggestion]:
    """The best places to click, best first, given the readings of the fresh computed masks."""
    found = [
        suggestion
        for number in np.unique(readings["object"])
        for suggestion in islice(_for_object(readings[readings["object"] == number], limit), limit)
    ]
    return sorted(found, key=lambda s: (-s.score, s.frame, s.object))[:limit]


def _for_object(readings: Readings, limit: int) -> Iterator[Suggestion]:
    readings = readings[np.argsort(readings["frame"])]
    frames, areas = readings["frame"].astype(np.int64), readings["area"]
    usual_area = max(1.0, float(np.median(areas[areas > 0]))) if areas.any() else 1.0
    # An object that stays lost needs one click, where it went missing.
    lost = (areas == 0) & (readings["uncertainty"] > 0)
    uncertainty = np.where(lost, 0, readings["uncertainty"])
    worth = repairs(frames, uncertainty) * (uncertainty > 0)
    # Against the object's size, it compares one object with another.
    scores = worth / (worth + usual_area)
    scores[_beside_found(lost, areas > 0)] = 1
    spacing = max(MIN_SPACING, int(frames[-1] - frames[0]) // (SPREAD * limit))
    # One stretch of trouble gets one suggestion, at its peak.
    around = np.lib.stride_tricks.sliding_window_view(
        np.pad(scores, MIN_SPACING), 2 * MIN_SPACING + 1
    )
    scores[scores < around.max(axis=1)] = 0
    while scores[best := int(scores.argmax())] > 0:
        frame, number, area, _, _, x, y = readings[best].item()
        reason = "unsure edge" if area else "lost here"
        yield Suggestion(frame, number, x, y, round(float(scores[best]), 4), reason)
        scores[slice(*np.searchsorted(frames, [frame - spacing, frame + spacing + 1]))] = 0


def _beside_found(lost: Bools, found: Bools) -> Ints:
    """One index in each run of `lost`: its first, or its last if only that end meets a mask."""
    first, stop = np.flatnonzero(np.diff(lost, prepend=False, append=False)).reshape(-1, 2).T
    padded = np.pad(found, 1)
    return np.where(padded[stop + 1] & ~padded[first], stop - 1, first)
