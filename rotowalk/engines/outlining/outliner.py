"""From a prompt to a mask, on one frame, a click at a time."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from rotowalk.keyframes import Point, Prompt
from rotowalk.masks import Box, Mask
from rotowalk.video.source import Video

REMEMBERED = 64
"""Prompts whose masks are kept. The next prompt is usually one of them with one more click."""


class Outliner(ABC):
    """Whatever an engine makes of them, scribbles and clicks are obeyed."""

    def __init__(self, video: Video) -> None:
        self._video = video
        self._bounds = Box(0, 0, video.info.width, video.info.height)
        self._masks: dict[tuple[int, Prompt], Mask] = {}

    def outline(self, frame: int, prompt: Prompt) -> Mask:
        prompt.check(*self._bounds.size)
        points = prompt.points
        prefixes = [replace(prompt, points=points[:n]) for n in range(len(points) + 1)]
        done = max((n for n, p in enumerate(prefixes) if (frame, p) in self._masks), default=None)
        mask = self._start(frame, prompt) if done is None else self._masks[frame, prefixes[done]]
        for n in range(done or 0, len(points)):
            click = points[n]
            if mask.covers(click.x, click.y) != click.include:
                mask = _obeying(self._click(frame, mask, prefixes[n + 1]), points[: n + 1])
        self._masks[frame, prompt] = mask
        if len(self._masks) > REMEMBERED:
            del self._masks[next(iter(self._masks))]
        return mask

    @abstractmethod
    def _fill_scribbles(self, frame: int, inside: Mask, outside: Mask) -> Mask: ...

    @abstractmethod
    def _fill_box(self, frame: int, box: Box) -> Mask: ...

    @abstractmethod
    def _click(self, frame: int, mask: Mask, prompt: Prompt) -> Mask:
        """The mask after the prompt's last click, which the given one does not obey."""

    def _start(self, frame: int, prompt: Prompt) -> Mask:
        """The mask before any click."""
        if prompt.inside:
            outside = prompt.outside or Mask.empty()
            return (self._fill_scribbles(frame, prompt.inside, outside) | prompt.inside) - outside
        if prompt.box:
            return self._fill_box(frame, prompt.box.within(self._bounds))
        return prompt.base or Mask.empty()


def standing(points: tuple[Point, ...]) -> list[Point]:
    """Without the clicks that a later one on the same pixel took back."""
    return list({(point.x, point.y): point for point in points}.values())


def pixels_of(points: list[Point]) -> Mask:
    dot = np.ones((1, 1), bool)
    return reduce(or_, (Mask.from_array(dot, point.x, point.y) for point in points), Mask.empty())


def _obeying(mask: Mask, points: tuple[Point, ...]) -> Mask:
    for point in standing(points):
        if mask.covers(point.x, point.y) != point.include:
            mask = mask | pixels_of([point]) if point.include else mask - pixels_of([point])
    return mask
