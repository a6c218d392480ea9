"""COCO's run lengths: down the columns of the whole frame, outside first."""

from collections.abc import Sequence

import numpy as np

from rotowalk.errors import BadMask
from rotowalk.masks import Box, Mask

_ZERO, _MORE, _SIGN, _DIGIT = 48, 0x20, 0x10, 0x1F
_LONGEST = 35
"""Bits in a count."""


def counts_of(mask: Mask, width: int, height: int) -> list[int]:
    """At the cost of the mask's box, and not of the frame."""
    if not mask:
        return [width * height]
    columns = np.zeros((mask.box.width, mask.box.height + 2), bool)
    columns[:, 1:-1] = mask.pixels.T
    x, y = np.divmod(np.flatnonzero(columns[:, 1:] != columns[:, :-1]), mask.box.height + 1)
    edges = (x + mask.box.x0) * height + y + mask.box.y0
    # A run that ends at the foot of a column goes on at the head of the next.
    joints = np.flatnonzero(edges[1:] == edges[:-1])
    edges = np.delete(edges, np.concatenate([joints, joints + 1]))
    counts: list[int] = np.diff(edges, prepend=0, append=width * height).tolist()
    return counts if counts[-1] else counts[:-1]


def mask_of(counts: Sequence[int], width: int, height: int) -> Mask:
    if min(counts, default=0) < 0 or sum(counts) != width * height:
        raise BadMask(f"a mask's run lengths do not add up to {width}x{height} pixels")
    if not (runs := list(counts[: len(counts) // 2 * 2])):
        return Mask.empty()
    first, end = runs[0] // height, -(-sum(runs) // height)
    runs[0] -= first * height
    turned = Mask.from_runs(Box(0, first, height, end), runs)
    return Mask.from_array(turned.pixels.T, turned.box.y0, turned.box.x0)


def compress(counts: Sequence[int]) -> str:
    """From the fourth on, each count less the one two before, in signed groups of five bits."""
    text = bytearray()
    for place, count in enumerate(counts):
        rest = count - counts[place - 2] if place > 2 else count
        while not -_SIGN <= rest < _SIGN:
            text.append(_ZERO + (rest & _DIGIT | _MORE))
            rest >>= 5
        text.append(_ZERO + (rest & _DIGIT))
    return text.decode()


def expand(text: str) -> list[int]:
    counts: list[int] = []
    value = bits = 0
    for character in text:
        code = ord(character) - _ZERO
        if not 0 <= code < 2 * _MORE or bits > _LONGEST:
            raise BadMask("a mask's compressed run lengths are damaged")
        value, bits = value | (code & _DIGIT) << bits, bits + 5
        if not code & _MORE:
            value -= (1 << bits) if code & _SIGN else 0
            counts.append(value + counts[-2] if len(counts) > 2 else value)
            value = bits = 0
    return counts


def segmentation(mask: Mask, width: int, height: int) -> dict[str, object]:
    return {"size": [height, width], "counts": compress(counts_of(mask, width, height))}
