"""A copy of a video in which any frame is near an I-frame. It is lossy, so only for viewing.

Each short stretch of frames is one cache entry that decodes by itself. So the copy can be made bit
by bit, and any part of it can be missing.
"""

from collections.abc import Generator, Iterator
from itertools import islice

import av
import cv2
import numpy as np

from rotowalk.arrays import Image
from rotowalk.cache import Cache
from rotowalk.video.index import VideoIndex
from rotowalk.video.source import Video, VideoInfo

STRETCH = 12
"""Frames in an entry."""

SLOW_PIXELS = 64 * 10**6
"""A jump that decodes this much takes about a tenth of a second: 31 frames of 1080p."""

_ENCODING = {"preset": "ultrafast", "tune": "zerolatency", "qp": "22"}


def jumps_are_slow(index: VideoIndex) -> bool:
    """Whether the average jump is slow, and decodes clearly more frames than one into a copy."""
    if index.names:
        return False
    info = index.info
    runs = np.diff(index.iframes[:, 0], prepend=0, append=info.frames)
    passed = int(runs @ (runs - 1)) / 2 / info.frames
    return passed > 1.5 * STRETCH and passed * info.width * info.height > SLOW_PIXELS


def make_copy(video: Video, cache: Cache, room: int) -> Iterator[int]:
    """Add the stretches that are missing, from the start, until the copy takes up `room` bytes.

    Yields the number of frames covered so far. It does so after each frame that it reads, so that
    the caller can stop at once.
    """
    for first in range(0, video.info.frames, STRETCH):
        frames = range(first, min(first + STRETCH, video.info.frames))
        if cache.size(_key(first)) is None:
            cache.put(_key(first), (yield from _encode(video, frames)))
        size = cache.size(_key(first))
        if size is None:  # The disk is full, and the rest would be made in vain too.
            return
        yield frames.stop
        room -= size
        if room <= 0:
            return


class SeekableCopy:
    def __init__(self, info: VideoInfo, cache: Cache) -> None:
        self._info, self._cache = info, cache
        self._pictures: Iterator[av.VideoFrame] = iter(())
        self._ahead = range(0)
        """The frames that `_pictures` has still to give."""

    def frame(self, n: int) -> Image | None:
        """Frame n, or None where the copy lacks it."""
        if n not in self._ahead:
            first = n - n % STRETCH
            stretch = self._cache.get(_key(first))
            if stretch is None:
                return None
            self._pictures, self._ahead = _decode(stretch), range(first, first + STRETCH)
        picture = next(islice(self._pictures, n - self._ahead.start, None))
        self._ahead = range(n + 1, self._ahead.stop)
        image = cv2.cvtColor(picture.to_ndarray(), cv2.COLOR_YUV2RGB_I420)
        return np.asarray(image[: self._info.height, : self._info.width], np.uint8)


def _key(first: int) -> str:
    return f"h264 {STRETCH} {first}"


def _encode(video: Video, frames: range) -> Generator[int, None, bytes]:
    """Raw H.264 with no B-frames. Its 4:2:0 pixels need even sides."""
    right, below = video.info.width % 2, video.info.height % 2
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height = video.info.width + right, video.info.height + below
    encoder.pix_fmt, encoder.options, encoder.thread_count = "yuv420p", dict(_ENCODING), 1
    packets = []
    for n in frames:
        padded = cv2.copyMakeBorder(video.frame(n), 0, below, 0, right, cv2.BORDER_REPLICATE)
        planes = np.asarray(cv2.cvtColor(padded, cv2.COLOR_RGB2YUV_I420), np.uint8)
        packets += encoder.encode(av.VideoFrame.from_ndarray(planes, "yuv420p"))
        yield frames.start
    return b"".join(map(bytes, packets + encoder.encode()))


def _decode(stretch: bytes) -> Iterator[av.VideoFrame]:
    decoder = av.CodecContext.create("h264", "r")
    for packet in [*decoder.parse(stretch), *decoder.parse(), None]:
        yield from decoder.decode(packet)
