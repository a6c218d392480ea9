"""How much a keyframe on each frame would repair.

The most uncertain frames come in bunches, often beside a keyframe or at the video's end, where
another keyframe has few frames to help. So a frame also earns a part of its neighbours' entropy.
"""

import numpy as np

from rotowalk.arrays import Floats, Ints

HALF_DRIFT = 2.0
"""This many frames from a keyframe, a mask has half of the error that it will settle at."""

REACH = 8
"""Frames further than this from a new keyframe are taken to gain nothing."""


def repairs(frames: Ints, uncertainty: Floats) -> Floats:
    """For one object's computed frames, in order, the entropy that a keyframe there would remove.

    It is a weighted mean, so a long stretch of equally uncertain frames gets about their entropy.
    """
    drift = _drift(_from_keyframes(frames))
    gains = uncertainty * drift
    for offset in range(1, min(REACH + 1, len(frames))):
        # Nothing gets past a keyframe: the frames behind it are nearer to it than to the new one.
        saved = uncertainty * np.maximum(drift - _drift(np.array(offset)), 0)
        gains[offset:] += saved[:-offset]
        gains[:-offset] += saved[offset:]
    return np.asarray(gains / (1 - _drift(np.abs(np.arange(-REACH, REACH + 1)))).sum())


def _drift(distances: Floats | Ints) -> Floats:
    return np.asarray(1 - HALF_DRIFT / (distances + HALF_DRIFT))


def _from_keyframes(frames: Ints) -> Floats:
    """In computed frames. A keyframe has no reading, so it shows as a gap before one.

    One just after the last reading does not show, and is not counted.
    """
    steps = np.diff(frames)
    after_gap = np.flatnonzero(np.append(frames[0] > 0, steps > steps.min(initial=frames[-1])))
    gaps = np.concatenate([[-np.inf], after_gap - 0.5, [np.inf]])
    places = np.arange(len(frames))
    following = np.searchsorted(gaps, places)
    return np.asarray(np.minimum(places - gaps[following - 1], gaps[following] - places) + 0.5)
