"""From a prompt to a mask, on one frame. Each click adds or removes one region."""

from dataclasses import replace

import numpy as np

from rotowalk.engines.harmonic.completion import fill_box, fill_scribbles
from rotowalk.engines.harmonic.regions import clicked_region
from rotowalk.keyframes import Prompt
from rotowalk.masks import Box, Mask
from rotowalk.video.source import Video

REMEMBERED = 64
"""Prompts whose masks are kept. The next prompt is usually one of them with one more click."""


class Outliner:
    def __init__(self, video: Video) -> None:
        self._video = video
        self._masks: dict[tuple[int, Prompt], Mask] = {}

    def outline(self, frame: int, prompt: Prompt) -> Mask:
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
            return (fill_scribbles(image, prompt.inside, outside) | prompt.inside) - outside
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
        region = clicked_region(self._video.frame(frame), click, mask, opposed)
        region |= _pixel(click.x, click.y)
        for point in opposed:
            region -= _pixel(point.x, point.y)
        return mask | region if click.include else mask - region


def _pixel(x: int, y: int) -> Mask:
    return Mask.from_array(np.ones((1, 1), bool), x, y)
