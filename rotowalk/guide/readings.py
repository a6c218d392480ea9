"""What the guide keeps of each result: a few numbers, so that it never has to load a mask."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from rotowalk.arrays import Floats
from rotowalk.engines.engine import Result

READING = np.dtype(
    [
        ("frame", "<u4"),
        ("object", "u1"),
        ("area", "<u4"),
        ("confidence", "<f4"),
        ("uncertainty", "<f4"),
        ("x", "<u2"),
        ("y", "<u2"),
    ]
)

type Readings = NDArray[np.void]
"""An array of READING."""


def take_readings(results: Iterable[tuple[int, Result]]) -> Readings:
    """The readings of (frame, result) pairs."""
    rows = [
        (frame, r.object, r.mask.area, r.confidence, r.uncertainty, *r.spot) for frame, r in results
    ]
    return np.array(rows, READING)


def doubt(readings: Readings) -> Floats:
    """From 0 to 1 for each reading: the figure to draw along a timeline."""
    return np.asarray(1 - readings["confidence"])
