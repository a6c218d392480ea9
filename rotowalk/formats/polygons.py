"""Between masks and polygons."""

import cv2
import numpy as np

from rotowalk.arrays import Floats, Ints
from rotowalk.errors import BadMask
from rotowalk.masks import Box, Mask

_MOST_CROSSINGS = 10**7


def fill(corners: Floats, frame: Box) -> Mask:
    """The pixels whose centres lie inside a polygon, by the even-odd rule.

    `corners` is (n, 2), with (0, 0) at the top left corner of the first pixel.
    """
    if not np.isfinite(corners).all() or np.abs(corners).max(initial=0) > 10**7:
        raise BadMask("a polygon has a corner that is no place in a picture")
    if len(corners) < 3:
        return Mask.empty()
    low, high = np.floor(corners.min(axis=0)), np.ceil(corners.max(axis=0))
    box = Box(*map(int, low), *map(int, high)).within(frame)
    (x0, y0), (x1, y1) = corners.T, np.roll(corners, -1, axis=0).T
    rows = np.ceil(np.sort([y0, y1], axis=0) - 0.5).clip(box.y0, box.y1).astype(np.int64)
    if (crossed := rows[1] - rows[0]).sum() > _MOST_CROSSINGS:
        raise BadMask(f"a polygon of {len(corners):,} corners is too intricate to fill")
    side = np.repeat(np.arange(len(corners)), crossed)
    y = np.arange(len(side)) - (crossed.cumsum() - crossed - rows[0])[side]
    x = x0[side] + (y + 0.5 - y0[side]) * (x1 - x0)[side] / (y1 - y0)[side]
    columns = np.ceil(x - 0.5).clip(box.x0, box.x1).astype(np.int64)
    flips = np.zeros((box.height, box.width + 1), np.uint8)
    np.bitwise_xor.at(flips, (y - box.y0, columns - box.x0), 1)
    return Mask.from_array(np.bitwise_xor.accumulate(flips, axis=1)[:, :-1] > 0, box.x0, box.y0)


def turned(points: Floats, degrees: float) -> Floats:
    """Clockwise on the screen, about the origin."""
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    return np.asarray(points @ [[cosine, sine], [-sine, cosine]])


def outline(mask: Mask) -> Ints:
    """One polygon through the pixels on a mask's edge, as (n, 2) with at least three corners.

    Each hole and each separate part is joined to the largest outline by a cut of no width, there
    and back.
    """
    found, _ = cv2.findContours(
        np.ascontiguousarray(mask.pixels).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
    )
    main, *others = (ring[:, 0] for ring in sorted(found, key=cv2.contourArea, reverse=True))
    places, detours = [], []
    for ring in others:
        # Nearly the closest two corners, without comparing every pair.
        place = np.abs(main - ring[0]).sum(axis=1).argmin()
        start = np.abs(ring - main[place]).sum(axis=1).argmin()
        place = np.abs(main - ring[start]).sum(axis=1).argmin()
        detour = [*ring[start:], *ring[: start + 1], main[place]]
        places += [place + 1] * len(detour)
        detours += detour
    corners = np.insert(main, places, detours, axis=0) if others else main
    return np.asarray(np.resize(corners, (max(3, len(corners)), 2)) + mask.box[:2])
