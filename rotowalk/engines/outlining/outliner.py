"""From a prompt to a mask, on one frame. Each click adds or removes one region."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from rotowalk.arrays import Image
from rotowalk.engines.outlining.completion import fill_box, spread
from rotowalk.engines.outlining.regions import clicked_region
from rotowalk.keyframes import Point, Prompt
from rotowalk.masks import Box, Mask
from rotowalk.video.source import Video

REMEMBERED = 64
"""Prompts whose masks are kept. The next prompt is usually one of them with one more click."""


class Outliner:
    def __init__(self, video: Video, fill_scribbles: Callable[[Image, Mask, Mask], Mask]) -> None:
        """`fill_scribbles` makes a mask from a frame and the scribbles inside and outside."""
        self._video = video
        self._fill_scribbles = fill_scribbles
        self._masks: dict[tuple[int, Prompt], Mask] = {}

    def outline(self, frame: int, prompt: Prompt) -> Mask:
        prompt.check(self._video.info.width, self._video.info.height)
        points = prompt.points
        prefixes = [replace(prompt, points=points[:n]) for n in range(len(points) + 1)]
        done = max((n for n, p in enumerate(prefixes) if (frame, p) in self._masks), default=None)
        mask = self._start(frame, prompt) if done is None else self._masks[frame, prefixes[done]]
        for n in range(done or 0, len(points)):
            mask = self._click(frame, mask, prefixes[n + 1])
        self._masks[frame, prompt] = mask
        if len(self._masks) > REMEMBERED:
            del self._masks[next(iter(self._masks))]
        return mask

    def _start(self, frame: int, prompt: Prompt) -> Mask:
        """The mask before any click."""
        image = self._video.frame(frame)
        if prompt.inside:
            outside = prompt.outside or Mask.empty()
            return (self._fill_scribbles(image, prompt.inside, outside) | prompt.inside) - outside
        if prompt.box:
            return fill_box(image, prompt.box.within(Box(0, 0, image.shape[1], image.shape[0])))
        return prompt.base or Mask.empty()

    def _click(self, frame: int, mask: Mask, prompt: Prompt) -> Mask:
        """The mask after the prompt's last click."""
        *earlier, click = prompt.points
        if mask.covers(click.x, click.y) == click.include:
            return mask
        opposed = [
            p for p in earlier if p.include != click.include and (p.x, p.y) != (click.x, click.y)
        ]
        spared = reduce(or_, map(_pixel, opposed), Mask.empty())
        image = self._video.frame(frame)
        region = clicked_region(image, click, mask, opposed) | _pixel(click)
        if not mask:
            region = spread(image, region, spared)
        return mask | (region - spared) if click.include else mask - (region - spared)


def _pixel(point: Point) -> Mask:
    return Mask.from_array(np.ones((1, 1), bool), point.x, point.y)
