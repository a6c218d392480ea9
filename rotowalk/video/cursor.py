"""A decoder at some place in an indexed video file."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import av
import numpy as np

from rotowalk.errors import BadVideo
from rotowalk.video.container import Container, Packet
from rotowalk.video.index import IFrame, VideoIndex
from rotowalk.video.limits import Limits

_SEEK_COST = 8
"""A seek takes about as long as decoding this many frames."""


class FrameMap:
    """The index, arranged for look-ups."""

    def __init__(self, index: VideoIndex) -> None:
        packets = index.frames[:, 1]
        self._frames = np.full(packets.max() + 1, -1, np.int32)
        self._frames[packets] = np.arange(len(packets))
        self._iframes = index.iframes
        self._starts = np.ascontiguousarray(index.iframes[:, 0])

    def frame_in(self, packet: int) -> int:
        """The frame that a packet holds, or -1."""
        return int(self._frames[packet]) if 0 <= packet < len(self._frames) else -1

    def iframe_for(self, n: int) -> IFrame | None:
        """The last I-frame at or before frame n, or None for the start of the file."""
        row = np.searchsorted(self._starts, n, side="right") - 1
        return IFrame(*self._iframes[row].tolist()) if row >= 0 else None

    def start_for(self, n: int) -> int:
        iframe = self.iframe_for(n)
        return iframe.frame if iframe else 0


class Cursor:
    """Pictures are known by their packets, and packets by counting from one that is recognised.

    So a seek that goes astray can cost time, but cannot give the wrong frame.
    """

    def __init__(self, path: Path, limits: Limits, frame_map: FrameMap) -> None:
        self._path, self._limits, self._map = path, limits, frame_map
        self._container: Container | None = None
        self._pictures: Iterator[tuple[int, av.VideoFrame]] = iter(())
        self._next: int | None = None
        """Every frame from this one on is still to come."""
        self._wanted = 0

    def distance(self, n: int) -> int | None:
        """How many frames lie before frame n, or None if it takes a seek to get there."""
        if self._next is None or not self._map.start_for(n) - _SEEK_COST <= self._next <= n:
            return None
        return n - self._next

    def read(self, n: int) -> av.VideoFrame:
        self._wanted = n
        if self.distance(n) is None:
            self._start(self._map.iframe_for(n))
        frame = self._advance(n)
        if frame is None:  # The I-frame was not enough: repeat exactly what the scan did.
            self._wanted = 0
            self._start(None)
            frame = self._advance(n)
        if frame is None:
            raise BadVideo(f"frame {n} cannot be decoded: the file is damaged, or it has changed")
        return frame

    def close(self) -> None:
        self._pictures, self._next = iter(()), None
        if self._container is not None:
            self._container.close()
            self._container = None

    def _advance(self, n: int) -> av.VideoFrame | None:
        self._next = None
        for packet, frame in self._pictures:
            number = self._map.frame_in(packet)
            if number == n:
                self._next = n + 1
                return frame
            if number > n:
                break
        return None

    def _start(self, iframe: IFrame | None) -> None:
        first = iframe.packet if iframe else 0
        packets = None
        if iframe and first:
            self._container = self._container or Container(self._path, self._limits)
            packets = self._container.packets_from(iframe)
        if self._container is None or packets is None:
            self.close()
            self._container = Container(self._path, self._limits)
            packets = islice(self._container.packets(), first, None)
        numbered = self._hurried(self._container.decoder, enumerate(packets, first))
        self._pictures = self._container.decode(numbered)

    def _hurried(
        self, decoder: av.VideoCodecContext, packets: Iterator[tuple[int, Packet]]
    ) -> Iterator[tuple[int, Packet]]:
        """Pass over frames before the wanted one that no other frame refers to.

        Only H.264 marks them reliably: HEVC's may still serve a higher temporal layer.
        """
        can_skip = decoder.name == "h264"
        for number, packet in packets:
            early = can_skip and 0 <= self._map.frame_in(number) < self._wanted
            decoder.skip_frame = "NONREF" if early else "DEFAULT"
            yield number, packet
