"""Frames that an engine has read, kept until the fronts around its own have seen them too."""

from rotowalk.arrays import Image
from rotowalk.video.source import Video

MOST_FRAMES = 16
"""An engine reads a few frames ahead of its steps, on each of two fronts."""

MOST_BYTES = 200 * 10**6


class RecentFrames:
    """A `Video`. To go back a few frames in a file would mean decoding from the last I-frame."""

    def __init__(self, video: Video) -> None:
        self.info = info = video.info
        self._video = video
        self._room = min(MOST_FRAMES, MOST_BYTES // (3 * info.width * info.height))
        self._images: dict[int, Image] = {}

    def frame(self, n: int) -> Image:
        image = self._images.pop(n) if n in self._images else self._video.frame(n)
        self._images[n] = image
        if len(self._images) > self._room:
            del self._images[next(iter(self._images))]
        return image

    def time(self, n: int) -> float:
        return self._video.time(n)

    def close(self) -> None:
        self._images.clear()
        self._video.close()
