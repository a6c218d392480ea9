"""Pictures that are the same on every machine, and the part of each tensor that is compared."""

import numpy as np

SIDE = 448
FRAMES = 3

CLICKS = [(190, 215, 1), (330, 120, 0)]
BOX = (110, 150, 290, 300)


def mask(frame):
    y, x = np.mgrid[:SIDE, :SIDE]
    return 4 * (x - 200 - 9 * frame) ** 2 + 7 * (y - 224 - 4 * frame) ** 2 < 170**2


def picture(frame):
    """A striped ellipse that moves over a chequered slope."""
    y, x = np.mgrid[:SIDE, :SIDE]
    ground = np.dstack([40 + x // 5, 90 + y // 4, 120 + 30 * ((x // 56 + y // 40) % 2)])
    stripes = 25 * ((x + y - 13 * frame) // 12 % 2)
    thing = np.dstack([215 + stripes, 110 + stripes, 30 + x // 9])
    return np.where(mask(frame)[..., None], thing, ground).astype(np.uint8)


def sample(tensor):
    values = np.ravel(tensor)
    return values[np.linspace(0, len(values) - 1, min(len(values), 400)).astype(int)]
