"""Outlining on the superpixel graph. Each click adds or removes one region."""

from collections.abc import Callable

from rotowalk.arrays import Image
from rotowalk.engines.outlining.completion import fill_box, spread
from rotowalk.engines.outlining.outliner import Outliner, pixels_of, standing
from rotowalk.engines.outlining.regions import clicked_region
from rotowalk.keyframes import Prompt
from rotowalk.masks import Box, Mask
from rotowalk.video.source import Video


class GraphOutliner(Outliner):
    def __init__(self, video: Video, complete: Callable[[Image, Mask, Mask], Mask]) -> None:
        """`complete` makes a mask from a frame and the scribbles inside and outside."""
        super().__init__(video)
        self._complete = complete

    def anticipate(self, frame: int, base: Mask | None) -> None:
        """The graphs lie around a click, so only the frame can be had before it."""
        self._video.frame(frame)

    def _fill_scribbles(self, frame: int, inside: Mask, outside: Mask) -> Mask:
        return self._complete(self._video.frame(frame), inside, outside)

    def _fill_box(self, frame: int, box: Box) -> Mask:
        return fill_box(self._video.frame(frame), box)

    def _click(self, frame: int, mask: Mask, prompt: Prompt) -> Mask:
        click, image = prompt.points[-1], self._video.frame(frame)
        opposed = [point for point in standing(prompt.points) if point.include != click.include]
        spared = pixels_of(opposed)
        region = clicked_region(image, click, mask, opposed) | pixels_of([click])
        if not mask:
            region = spread(image, region, spared)
        return mask | (region - spared) if click.include else mask - (region - spared)
