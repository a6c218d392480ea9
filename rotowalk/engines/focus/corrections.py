"""Between what a person marks and what the network is asked or answers."""

import cv2
import numpy as np

from rotowalk.arrays import Bools, Image
from rotowalk.keyframes import Point
from rotowalk.masks import Box, Mask

STRAY = 0.02
"""A stroke with less than this part of the object's scribbles has only strayed over the edge."""

GAP = 0.1
"""Parts nearer to one another than this part of an object's size belong together."""

SLIVER = 0.012
"""Changes thinner than this part of an object's size are only a second opinion on its edge."""

DAB = 0.08
"""The reach of a click that the network will not follow, as a part of the object's size."""

DAB_TOLERANCE = 24


def corrected(image: Image, mask: Mask, proposal: Mask, click: Point) -> Mask:
    """The mask with only that one of the proposal's changes which lies under the click."""
    change = proposal - mask if click.include else mask - proposal
    if change.covers(click.x, click.y):
        change = _body_at(change, click, _sliver(mask))
    else:
        change = _dab(image, click, max(3, round(DAB * mask.area**0.5)))
    return mask | change if click.include else mask - change


def steadied(mask: Mask, proposal: Mask, click: Point) -> Mask:
    """The proposal, without what it does against the click's sense, unless that is a sliver."""
    contrary = mask - proposal if click.include else proposal - mask
    if not contrary:
        return proposal
    square = _sliver(mask)
    thick = cv2.dilate(_opened(contrary.pixels, square).view(np.uint8), square) > 0
    undone = Mask.from_array(contrary.pixels & thick, *contrary.box[:2])
    return proposal | undone if click.include else proposal - undone


def scribbled_click(mask: Mask, inside: Mask, outside: Mask) -> Point | None:
    """A click in the middle of the longest stroke that the mask disobeys, if it is long enough."""
    clicks = []
    for wrong, include in (inside - mask, True), (outside & mask, False):
        if wrong:
            _, parts, stats, middles = cv2.connectedComponentsWithStats(wrong.pixels.view(np.uint8))
            largest = 1 + stats[1:, cv2.CC_STAT_AREA].argmax()
            places = np.argwhere(parts == largest)[:, ::-1]
            x, y = places[np.hypot(*(places - middles[largest]).T).argmin()] + wrong.box[:2]
            clicks.append((len(places), Point(int(x), int(y), include)))
    area, click = max(clicks, key=lambda each: each[0], default=(0, None))
    return click if not mask or area > STRAY * inside.area else None


def deepest(mask: Mask, click: Point) -> Point | None:
    """A point well inside the mask, and well away from a click that may take some of it off."""
    depths = cv2.distanceTransform(np.pad(mask.pixels, 1).view(np.uint8), cv2.DIST_L2, 3)
    ys, xs = np.ogrid[mask.box.slices]
    merits = depths[1:-1, 1:-1] * np.hypot(xs - click.x, ys - click.y) ** 0.5
    y, x = np.unravel_index(merits.argmax(), merits.shape)
    return Point(int(x) + mask.box.x0, int(y) + mask.box.y0) if merits.any() else None


def clicked_part(mask: Mask, click: Point) -> Mask:
    """What is joined to the click, or all but joined. The network often adds look-alikes."""
    if not mask.covers(click.x, click.y):
        return Mask.empty()
    bridge = np.ones((1 + round(GAP * mask.area**0.5),) * 2, np.uint8)
    joined = cv2.dilate(mask.pixels.view(np.uint8), bridge) > 0
    part = _part(joined, (click.y - mask.box.y0, click.x - mask.box.x0))
    return Mask.from_array(mask.pixels & part, *mask.box[:2])


def _sliver(mask: Mask) -> Image:
    return np.ones((2 * max(1, round(SLIVER * mask.area**0.5)) + 1,) * 2, np.uint8)


def _opened(pixels: Bools, square: Image) -> Bools:
    return np.asarray(
        cv2.morphologyEx(pixels.view(np.uint8), cv2.MORPH_OPEN, square, borderValue=0) > 0
    )


def _body_at(change: Mask, click: Point, square: Image) -> Mask:
    """The part under the click, without the slivers that join it to the others."""
    pixels, place = change.pixels, (click.y - change.box.y0, click.x - change.box.x0)
    thick = _opened(pixels, square)
    if thick[place]:
        pixels = pixels & (cv2.dilate(_part(thick, place).view(np.uint8), square, iterations=3) > 0)
    return Mask.from_array(_part(pixels, place), *change.box[:2])


def _part(pixels: Bools, place: tuple[int, int]) -> Bools:
    _, parts = cv2.connectedComponents(pixels.view(np.uint8))
    return np.asarray(parts == parts[place])


def _dab(image: Image, click: Point, reach: int) -> Mask:
    """The pixels near a click that have its colour."""
    box = Box(click.x, click.y, click.x + 1, click.y + 1).grown(reach)
    box = box.within(Box.of(image))
    ys, xs = np.ogrid[box.slices]
    alike = (
        np.abs(image[box.slices] - image[click.y, click.x].astype(int)).max(axis=2) <= DAB_TOLERANCE
    )
    near = np.hypot(xs - click.x, ys - click.y) <= reach
    return Mask.from_array(_part(alike & near, (click.y - box.y0, click.x - box.x0)), *box[:2])
