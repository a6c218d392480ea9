"""From the masks of several objects on a frame to one picture."""

from collections.abc import Iterable, Sequence

from rotowalk.arrays import Labels
from rotowalk.keyframes import Keyframe
from rotowalk.masks import Mask, paint


def compose(
    computed: Iterable[tuple[int, float, Mask]],
    keyframes: Sequence[Keyframe],
    width: int,
    height: int,
) -> Labels:
    """From each (object, confidence, mask), and the keyframes, oldest first.

    Where objects overlap, a keyframe beats a computed mask, the newer keyframe beats the older,
    and the more confident mask beats the less. An object with a keyframe has no other mask.
    """
    drawn = {keyframe.object: keyframe.mask for keyframe in keyframes}
    ordered = sorted(computed, key=lambda each: (each[1], each[0]))
    layers = [(number, mask) for number, _, mask in ordered if number not in drawn]
    return paint([*layers, *drawn.items()], width, height)
