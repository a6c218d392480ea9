"""Which object each pixel of a mask means, for the ways in which people save masks."""

from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray

from rotowalk.arrays import Bools, Floats, Ints, Labels
from rotowalk.errors import BadMask
from rotowalk.formats.palette import DAVIS_PALETTE, OBJECT_COLOURS
from rotowalk.masks import MAX_OBJECT, UNKNOWN

Bytes = NDArray[np.uint8]

_WHITE = 255

_NOISE = 24
"""Values this close are the same, in a picture that was smoothed or compressed."""

_FEW = 16
"""A picture with more shades than this, and few even areas, is not drawn in flat colours."""

_PHOTOGRAPH = "the picture looks like a photograph, not a mask: give each object one flat colour"

_KNOWN_COLOURS = (
    {int.from_bytes(colour.tobytes()): n % UNKNOWN for n, colour in enumerate(DAVIS_PALETTE)},
    {0: 0} | {int(colour[1:], 16): n for n, colour in enumerate(OBJECT_COLOURS, 1)},
)
"""Palettes whose colours say which object they are. DAVIS's void is read as background."""


def from_indexed(indices: Bytes, palette: Bytes) -> Labels:
    """Indices are object numbers, unless an image editor chose them to save space.

    So a picture that looks black and white is object 1, even where white has the index 255: were
    that read as unknown, the mask would show no object at all. The palette is (256, RGBA).
    """
    used = np.flatnonzero(cv2.calcHist([indices], [0], None, [256], [0, 256]))
    clear = palette[used, 3] == 0
    colours = np.where(clear[:, None], 0, palette[used, :3])
    shades = sorted(colours[:, 0].tolist()) if (colours == colours[:, :1]).all() else []
    black_and_white = shades == [0, _WHITE] or (shades == [_WHITE] and used[0] > 0)
    smoothed = len(shades) > _FEW // 2 and shades[-1] == _WHITE and _is_soft(palette[indices, 0])
    cut_out = bool(clear[(used > 0) & (used < UNKNOWN)].any()) and palette[0, 3] > 0
    return from_rgba(palette[indices]) if black_and_white or smoothed or cut_out else indices


def from_deep_grey(grey: Ints) -> Labels:
    top = int(grey.max())
    if _WHITE < top < 2**16 - 2**8:
        raise BadMask(f"the mask has the value {top}, but objects are numbered 1 to {MAX_OBJECT}")
    return from_grey((grey >> 8 if top > _WHITE else grey).astype(np.uint8))


def from_grey(grey: Bytes) -> Labels:
    """Values are object numbers, unless there is white, which no object has for its number."""
    counts = np.bincount(grey.ravel(), minlength=256)
    shades = np.flatnonzero(counts[1:]) + 1
    midtones = counts[_NOISE:-_NOISE].sum() / grey.size
    if len(shades) > 2 * _FEW and midtones > 0.5 and _is_soft(grey):
        raise BadMask(_PHOTOGRAPH)
    if not counts[_WHITE]:
        return grey
    if len(shades) == 1 or _is_soft(grey):
        return (grey > _WHITE // 2).astype(np.uint8)
    if shades[0] < _FEW:
        raise BadMask(
            f"the mask has object numbers and also 255, but objects are numbered 1 to {MAX_OBJECT}:"
            " for 255 to mean unknown, save it as a palette PNG"
        )
    return np.searchsorted(shades, grey, side="right").astype(np.uint8)


def from_rgba(rgba: Bytes) -> Labels:
    """Black and transparent are background, and each other colour is an object."""
    alpha = rgba[..., 3]
    covered = alpha > alpha.max() // 2
    red, green, blue = (rgba[..., channel] * covered for channel in range(3))
    if np.array_equal(red, green) and np.array_equal(red, blue):
        white = red == _WHITE
        if white.any() and np.array_equal(white, red > 0):  # A brush's canvas: spare it the rest.
            return np.asarray(white, np.uint8)
        if covered.all():
            return from_grey(red)
    labels = _from_colours(red.astype(np.int32) << 16 | green.astype(np.int32) << 8 | blue)
    if covered.all():
        if labels is None:
            raise BadMask(_PHOTOGRAPH)
        return labels
    # What is cut out of a frame, or drawn in black, is one object.
    return covered.astype(np.uint8) if labels is None or not labels.any() else labels


def _from_colours(codes: Ints) -> Labels | None:
    """Objects from 24-bit colours, or None if the picture is not drawn in flat colours."""
    colours = np.unique(codes)
    even = _even(codes)
    solid, areas = np.unique(codes[even], return_counts=True)
    meant = colours
    if len(colours) > 2 * len(solid) and not _known_numbers(colours):
        if areas[solid > 0].sum() * 3 > np.count_nonzero(_rgb(codes).max(axis=-1) > _NOISE) > 0:
            mains = _distinct(solid[np.argsort(-areas)])
            if len(mains) > 2 * _FEW:
                return None
            meant = _unmixed(colours, mains)
        elif len(colours) > _FEW // 2:
            return None
    objects, which = np.unique(meant, return_inverse=True)
    numbers = _known_numbers(objects) or _numbers_by_colour(objects)
    return np.array(numbers, np.uint8)[which][np.searchsorted(colours, codes)]


def _known_numbers(colours: Ints) -> list[int] | None:
    for known in _KNOWN_COLOURS:
        if len(colours) <= len(known) and all(colour in known for colour in colours.tolist()):
            return [known[colour] for colour in colours.tolist()]
    return None


def _numbers_by_colour(colours: Ints) -> list[int]:
    """Red comes before green, and green before blue. Without black, white is the background."""
    background = 0xFFFFFF if colours[0] and len(colours) > 1 else 0
    objects = [colour for colour in reversed(colours.tolist()) if colour != background]
    if len(objects) > MAX_OBJECT:
        raise BadMask(f"the mask has {len(objects)} colours, and the limit is {MAX_OBJECT} objects")
    return [0 if colour == background else objects.index(colour) + 1 for colour in colours.tolist()]


def _distinct(colours: Ints) -> list[int]:
    """The colours that are not close to an earlier one. Nearly black is black."""
    kept: list[int] = []
    left = np.where(_rgb(colours).max(axis=-1) > _NOISE, colours, 0)
    while len(left) and len(kept) <= 2 * _FEW:
        kept.append(int(left[0]))
        left = left[np.abs(_rgb(left) - _rgb(left[:1])).max(axis=-1) > _NOISE]
    return kept


def _unmixed(colours: Ints, mains: list[int]) -> Ints:
    """For each colour, the larger part of the mix of two main colours that is nearest to it."""
    points = _rgb(colours)
    best = np.full(len(colours), np.inf)
    meant = np.full(len(colours), mains[0])
    for first, second in combinations(mains, 2):
        start, end = _rgb(np.array([first, second]))
        share = ((points - start) @ (end - start) / np.sum((end - start) ** 2)).clip(0, 1)
        miss = np.linalg.norm(start + share[:, None] * (end - start) - points, axis=1)
        meant = np.where(miss < best, np.where(share < 0.5, first, second), meant)
        best = np.minimum(miss, best)
    return np.where(np.isin(colours, mains), colours, meant)


def _is_soft(grey: Bytes) -> bool:
    """Whether the shades between black and white are mostly gradients, and not even areas."""
    between = (grey > 0) & (grey < _WHITE)
    return bool(np.count_nonzero(_even(grey) & between) * 2 < np.count_nonzero(between))


def _even(values: Ints) -> Bools:
    """The pixels whose eight neighbours have the same value."""
    kernel = np.ones((3, 3), np.uint8)
    return np.asarray(cv2.morphologyEx(values.astype(np.float32), cv2.MORPH_GRADIENT, kernel) == 0)


def _rgb(codes: Ints) -> Floats:
    return np.stack([codes >> 16, codes >> 8 & 255, codes & 255], axis=-1, dtype=np.float32)
