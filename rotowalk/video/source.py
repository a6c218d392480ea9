"""What the rest of Rotowalk needs from a video."""

from dataclasses import dataclass
from typing import Protocol

from rotowalk.arrays import Image
from rotowalk.errors import FrameOutOfRange

DEFAULT_FPS = 30.0
"""The rate of pictures that come with no timing."""


@dataclass(frozen=True)
class VideoInfo:
    """Frames are counted by decoding, and the size is that of the displayed picture."""

    frames: int
    width: int
    height: int
    fps: float
    ended_early: bool = False
    """The recording was cut off, and these are the frames that it has."""

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def check_frame(self, n: int) -> None:
        if not 0 <= n < self.frames:
            raise FrameOutOfRange(
                f"there is no frame {n}: the video has frames 0 to {self.frames - 1}"
            )


class Video(Protocol):
    """Frames by their index in display order. Use one from one thread at a time."""

    @property
    def info(self) -> VideoInfo: ...

    def frame(self, n: int) -> Image:
        """Frame n, read-only. Stepping in either direction, from up to two places, is cheap."""

    def time(self, n: int) -> float:
        """Seconds from the first frame to frame n, by the video's own timestamps."""

    def close(self) -> None: ...
