"""A video whose frames are already in memory."""

from collections.abc import Sequence

import numpy as np

from rotowalk.arrays import Image
from rotowalk.errors import BadVideo
from rotowalk.video.source import DEFAULT_FPS, VideoInfo


class ArrayVideo:
    def __init__(self, frames: Sequence[Image] | Image, fps: float = DEFAULT_FPS) -> None:
        if not len(frames):
            raise BadVideo("there are no frames")
        if len(shape := np.shape(frames[0])) != 3:
            raise BadVideo(f"a frame has the shape {shape}, not (height, width, 3)")
        self._frames = frames
        height, width, _ = shape
        self.info = VideoInfo(len(frames), width, height, fps)

    def frame(self, n: int) -> Image:
        self.info.check_frame(n)
        image = np.ascontiguousarray(self._frames[n]).view()
        shape = (self.info.height, self.info.width, 3)
        if image.shape != shape or image.dtype != np.uint8:
            raise BadVideo(
                f"frame {n} is {image.dtype} of shape {image.shape}, not uint8 of shape {shape}"
            )
        image.flags.writeable = False
        return image

    def time(self, n: int) -> float:
        self.info.check_frame(n)
        return n / self.info.fps

    def close(self) -> None:
        """There is nothing to release."""
