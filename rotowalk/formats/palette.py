"""The colours of objects."""

import numpy as np
from numpy.typing import NDArray

OBJECT_COLOURS = ("#E69F00", "#56B4E9", "#009E73", "#F0E442", "#CC79A7", "#D55E00", "#0072B2")
"""Okabe and Ito's colours, which colour-blind people can tell apart. They repeat from object 8."""


def default_colour(number: int) -> str:
    return OBJECT_COLOURS[(number - 1) % len(OBJECT_COLOURS)]


def object_colour(number: int, chosen: str | None = None) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex((chosen or default_colour(number))[1:])
    return red, green, blue


def _davis_palette() -> NDArray[np.uint8]:
    """An index's bits are dealt to red, green and blue in turn, from their highest bit down."""
    palette = np.zeros((256, 3), np.uint8)
    for bit in range(8):
        palette[:, bit % 3] |= (np.arange(256, dtype=np.uint8) >> bit & 1) << (7 - bit // 3)
    palette.flags.writeable = False
    return palette


DAVIS_PALETTE = _davis_palette()
"""(256, 3): the colours of DAVIS's and PASCAL VOC's indexed masks."""
