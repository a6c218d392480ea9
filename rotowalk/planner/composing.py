"""From the masks of several objects on a frame to one picture."""

from collections.abc import Iterable, Sequence

import numpy as np

from rotowalk.keyframes import Keyframe
from rotowalk.masks import Box, Mask, Shown

type Computed = Iterable[tuple[int, float, Mask]]
"""Each an object, its confidence and its mask."""


def stacked(computed: Computed, keyframes: Sequence[Keyframe]) -> list[tuple[int, Mask]]:
    """Each object and its mask, lowest first, given the keyframes oldest first.

    Where objects overlap, a keyframe beats a computed mask, the newer keyframe beats the older,
    and the more confident mask beats the less. An object with a keyframe has no other mask.
    """
    drawn = {keyframe.object: keyframe.mask for keyframe in keyframes}
    ordered = sorted(computed, key=lambda each: (each[1], each[0]))
    return [*((k, mask) for k, _, mask in ordered if k not in drawn), *drawn.items()]


def shown(computed: Computed, keyframes: Sequence[Keyframe]) -> dict[int, Shown]:
    """By rising object number, with no two on one pixel."""
    computed = list(computed)
    sure, drawn = {k: c for k, c, _ in computed}, {keyframe.object for keyframe in keyframes}
    return {
        k: Shown(mask, keyframe=True) if k in drawn else Shown(mask, sure[k])
        for k, mask in sorted(_visible(stacked(computed, keyframes)).items())
    }


def _visible(layers: Sequence[tuple[int, Mask]]) -> dict[int, Mask]:
    """What shows of each of the stacked masks, at no cost for the rest of the frame."""
    shown = dict(layers)
    if len(present := [(number, mask) for number, mask in layers if mask]) < 2:
        return shown
    around = Box.around(mask.box for _, mask in present)
    covered = np.zeros((around.height, around.width), bool)
    for number, mask in reversed(present):
        above = covered[mask.box.moved(-around.x0, -around.y0).slices]
        if above.any():
            shown[number] = Mask.from_array(mask.pixels & ~above, *mask.box[:2])
        above |= mask.pixels
    return shown
