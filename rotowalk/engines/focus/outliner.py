"""Outlining with the network: a glance at the whole frame, then a close look at what it found."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rotowalk.engines.focus.corrections import (
    clicked_part,
    corrected,
    deepest,
    scribbled_click,
    steadied,
)
from rotowalk.engines.focus.efforts import EFFORTS
from rotowalk.engines.focus.sightings import Sighting
from rotowalk.engines.focus.windows import Window, room_for
from rotowalk.engines.outlining.outliner import Outliner, pixels_of, standing
from rotowalk.keyframes import Point, Prompt
from rotowalk.masks import Box, Mask
from rotowalk.sam.loading import load_network
from rotowalk.sam.network import Features, Kind
from rotowalk.video.source import Video

SIDE = 480
"""A window has about as many pixels as a square of this side."""

ENCODED = 8
"""Windows whose features are kept."""

CLOSE_UP = 256
"""The side, in pixels of the frame, of the window that looks for what a glance cannot see."""

SEEN_SIDE = 16
"""An object smaller than this in the picture of the whole frame may be missed there."""

SCENERY = 0.15
SPRAWL = 0.3
"""A mask with this part of the frame, or whose box has this part, may be the ground."""

CLOSE_UP_CONFIDENCE = 0.75

WHOLE_BIAS = 1.0
"""In log odds. From one click, the network draws the whole object timidly."""

SURE_PART = 0.8
DOUBTFUL_LOGIT = 4.0

MASK_LOGIT = 8.0

SCRIBBLE_CLICKS = 8

MOST_POINTS = 24
"""The network was trained with few clicks, so it is told only the latest."""


class Hints(NamedTuple):
    points: Sequence[Point] = ()
    box: Box | None = None
    mask: Mask | None = None


class FocusOutliner(Outliner):
    def __init__(self, video: Video) -> None:
        super().__init__(video)
        self._whole = Window.showing(self._bounds, SIDE)
        self._least_seen = (SEEN_SIDE * self._whole.shrink) ** 2
        self._features = lru_cache(ENCODED)(self._encode)

    def anticipate(self, frame: int, base: Mask | None) -> None:
        self._features(frame, self._around(base.box, base.area) if base else self._whole)

    def _fill_scribbles(self, frame: int, inside: Mask, outside: Mask) -> Mask:
        """A click at a time. Given many points along a stroke, the network draws only a part."""
        mask, points = Mask.empty(), list[Point]()
        while len(points) < SCRIBBLE_CLICKS and (click := scribbled_click(mask, inside, outside)):
            points.append(click)
            mask = self.outline(frame, Prompt(tuple(points)))
        return mask

    def _fill_box(self, frame: int, box: Box) -> Mask:
        found = self._ask(frame, self._around(box, box.area / 2), Hints(box=box)).mask
        return found.within(box) or Mask(box, np.ones((box.height, box.width), bool))

    def _click(self, frame: int, mask: Mask, prompt: Prompt) -> Mask:
        click, points = prompt.points[-1], standing(prompt.points)[-MOST_POINTS:]
        if not mask:
            return self._first_click(frame, click, points)
        # A mask that was drawn or tracked changes only where the person clicked.
        theirs = (prompt.base or prompt.inside) and not prompt.box
        if theirs and (anchor := deepest(mask, click)):
            points = [anchor, *points]  # A click with nothing beside it would begin a new mask.
        box = Box.around([mask.box, pixels_of([click]).box])
        first = self._around(prompt.base.box, prompt.base.area) if prompt.base else None
        window = self._around(box, mask.area)
        if first and self._serves_for(first, window, box.grown(room_for(mask.area) // 4)):
            window = first  # It is encoded already.
        found = self._seek(frame, window, box, Hints(points, prompt.box, mask))
        if theirs or found.covers(click.x, click.y) != click.include:
            return corrected(self._video.frame(frame), mask, found, click)
        return steadied(mask, found, click)

    def _first_click(self, frame: int, click: Point, points: Sequence[Point]) -> Mask:
        # Told of excluding clicks as well, the network draws a part, so they wait until needed.
        for told in [click], points:
            everything = self._ask(frame, self._whole, Hints(told)).mask
            glimpsed = clicked_part(everything, click)
            if not any(glimpsed.covers(p.x, p.y) for p in points if not p.include):
                break
        tiny = glimpsed.area < self._least_seen
        scenery = everything.box.area > SPRAWL * self._bounds.area
        if self._whole.shrink > 1 and (tiny or scenery):
            glimpsed = self._close_up(frame, click, scenery * CLOSE_UP_CONFIDENCE) or glimpsed
        if not glimpsed:
            return corrected(self._video.frame(frame), glimpsed, glimpsed, click)
        window = self._around(glimpsed.box, glimpsed.area)
        return self._seek(frame, window, glimpsed.box, Hints(points, glimpsed.box))

    def _close_up(self, frame: int, click: Point, confidence: float) -> Mask | None:
        """An object under the click that is too small for a glimpse, if there is one."""
        box = pixels_of([click]).box.grown(CLOSE_UP // 2).within(self._bounds)
        window = Window.showing(box, CLOSE_UP)
        found = self._ask(frame, window, Hints([click]))
        mask = clicked_part(found.mask, click)
        alone = mask.area < 2 * self._least_seen and not window.cuts_off(mask, self._bounds)
        return mask if alone and found.confidence > confidence else None

    def _seek(self, frame: int, window: Window, box: Box, hints: Hints) -> Mask:
        """Look around a box, and again if the object turns out to go on beyond that."""
        found = self._ask(frame, window, hints).mask
        if window.cuts_off(found, self._bounds):
            wider = self._ask(frame, self._whole, hints).mask or found
            window = self._around(Box.around([wider.box, box]), wider.area)
            found = self._ask(frame, window, hints).mask
        return found

    def _around(self, box: Box, area: float) -> Window:
        """Its edges lie on a coarse grid, so that the next click can often use the same window."""
        box = box.grown(room_for(area))
        box = box.snapped(2 ** round(np.log2(box.area**0.5 / 6))).within(self._bounds)
        window = Window.showing(box, SIDE)
        return self._whole if window.shrink > 0.85 * self._whole.shrink else window

    def _serves_for(self, window: Window, other: Window, box: Box) -> bool:
        """It shows all of a box, and in nearly as much detail as another."""
        needed = box.within(self._bounds)
        return needed.within(window.box) == needed and window.shrink < 1.3 * other.shrink

    def _ask(self, frame: int, window: Window, hints: Hints) -> Sighting:
        """Of the network's four masks, the first that obeys most clicks."""
        marks = [(p.x + 0.5, p.y + 0.5, Kind(p.include)) for p in hints.points]
        if hints.box:
            box = hints.box.within(window.box)
            marks += [(box.x0, box.y0, Kind.TOP_LEFT), (box.x1, box.y1, Kind.BOTTOM_RIGHT)]
        x0, y0, x1, y1 = window.box
        places = [
            ((x - x0) / (x1 - x0), (y - y0) / (y1 - y0), kind)
            for x, y, kind in marks
            if x0 <= x <= x1 and y0 <= y <= y1
        ]
        logits = MASK_LOGIT * (2 * window.coverage(hints.mask, 4) - 1) if hints.mask else None
        guesses = load_network().prompt(self._features(frame, window), places, logits)
        guesses.logits[1] += WHOLE_BIAS * (len(places) == 1)
        clear, whole, *parts = (
            Sighting.guessed(window.box, plane, iou, EFFORTS["balanced"])
            for plane, iou in zip(guesses.logits, guesses.ious, strict=True)
        )
        ranked = sorted([whole, *parts], key=lambda each: -each.confidence)
        if len(places) > 1:
            ranked.insert(0, clear)
        elif _means_whole(hints.points[-1], whole, ranked[0]):
            ranked.insert(0, whole)
        return max(ranked, key=lambda s: sum((s.at(p) > 0) == p.include for p in hints.points))

    def _encode(self, frame: int, window: Window) -> Features:
        return load_network().encode(window.cut(self._video.frame(frame)))


def _means_whole(click: Point, whole: Sighting, surest: Sighting) -> bool:
    """One click means the whole object, though the network nearly always rates a part higher.

    But what it takes for the whole is sometimes the ground that a small object is on.
    """
    share = whole.mask.area / whole.box.area
    if share > SCENERY:
        return surest.confidence - whole.confidence < 0.5 - share
    return surest.confidence < SURE_PART or whole.at(click) > DOUBTFUL_LOGIT
