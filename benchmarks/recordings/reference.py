"""Where each animal's body is, by background subtraction. No engine has a part in this."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Image
from rotowalk.masks import Box
from rotowalk.video.source import Video

SAMPLES = 30

RESTING_SIDE = 41
"""An animal that never moves is in the median picture, so what is thinner than this is erased."""


class Recording(NamedTuple):
    file: str
    clicks: Sequence[tuple[int, int]]
    """One on each animal, on frame 0."""
    dark: bool
    body: float
    """The blur, in pixels, that makes a body one peak."""
    reach: int
    """The furthest that a body moves in a frame."""

    @property
    def options(self) -> list[str]:
        marks = (f"0:{x},{y}:{k}" for k, (x, y) in enumerate(self.clicks, 1))
        return [word for mark in marks for word in ("--click", mark)]


MOUSE = Recording("mouse.mp4", [(252, 220)], dark=True, body=5, reach=20)
SPIDERS = Recording("spiders.mp4", [(1158, 160), (768, 688)], dark=True, body=3, reach=20)
FLIES = Recording("flies.mp4", [(115, 192), (228, 190)], dark=False, body=6, reach=10)


def bodies(video: Video, recording: Recording) -> Iterator[list[tuple[int, int]]]:
    """For each frame, the peak of contrast with the empty scene that is nearest to the last."""

    def brightness(image: Image) -> Image:
        grey = np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8)
        return 255 - grey if recording.dark else grey

    frames = range(video.info.frames)
    samples = [brightness(video.frame(n)) for n in frames[:: max(1, len(frames) // SAMPLES)]]
    square = np.ones((RESTING_SIDE,) * 2, np.uint8)
    scene = cv2.morphologyEx(np.median(samples, axis=0).astype(np.uint8), cv2.MORPH_OPEN, square)
    places = list(recording.clicks)
    for frame in frames:
        image = video.frame(frame)
        for k, (x, y) in enumerate(places):
            near = Box(x, y, x + 1, y + 1).grown(recording.reach).within(Box.of(image))
            wide = near.grown(round(3 * recording.body)).within(Box.of(image))
            contrast = cv2.subtract(brightness(image[wide.slices]), scene[wide.slices])
            peaks = cv2.GaussianBlur(contrast.astype(np.float32), (0, 0), recording.body)
            dx, dy = cv2.minMaxLoc(peaks[near.moved(-wide.x0, -wide.y0).slices])[3]
            places[k] = near.x0 + dx, near.y0 + dy
        yield list(places)
