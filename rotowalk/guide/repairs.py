"""How much a keyframe on each frame would repair.

The worst frames come in bunches, often beside a keyframe or at the video's end, where another
keyframe has few frames to help. So a frame also earns a part of its neighbours' error.
"""

import numpy as np

from rotowalk.arrays import Floats, Ints

HALF_DRIFT = 2.0
"""This many frames from a keyframe, a mask has half of the error that it will settle at."""

REACH = 8
"""Frames further than this from a new keyframe gain only where they have gone badly wrong."""

FAR_REACH = 64
USUAL_ERROR = 0.15
"""How far a fix for that is taken to go, and the error from which it counts."""


def repairs(errors: Floats, from_keyframes: Ints) -> Floats:
    """For one object's computed frames, in order, the error that a keyframe there would remove."""
    if not errors.size:
        return errors
    drift = _drift(from_keyframes)
    gains = errors * drift
    for offset in range(1, min(REACH + 1, len(errors))):
        # Nothing gets past a keyframe: the frames behind it are nearer to it than to the new one.
        saved = errors * np.maximum(drift - _drift(np.array(offset)), 0)
        gains[offset:] += saved[:-offset]
        gains[:-offset] += saved[offset:]
    excess = np.maximum(errors - USUAL_ERROR, 0)
    spread = 1 - _drift(np.abs(np.arange(-FAR_REACH, FAR_REACH + 1)))
    around = np.convolve(excess, spread)[FAR_REACH:-FAR_REACH]
    # A keyframe on a frame that is right changes nothing, however wrong its neighbours are.
    return np.asarray(gains + drift * np.minimum(around, excess * spread.sum()))


def _drift(distances: Floats | Ints) -> Floats:
    return np.asarray(1 - HALF_DRIFT / (distances + HALF_DRIFT))
