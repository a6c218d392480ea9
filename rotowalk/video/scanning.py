"""One pass over a video file, which numbers its frames and finds where decoding can begin."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.video.frame import PictureType

from rotowalk.errors import BadVideo
from rotowalk.video.container import NO_TIMESTAMP, Container, Packet
from rotowalk.video.display import orientation_of
from rotowalk.video.index import IFrame, Scanned, Table, VideoIndex
from rotowalk.video.limits import Limits
from rotowalk.video.pictures import Orientation
from rotowalk.video.source import DEFAULT_FPS, VideoInfo

_MICROSECONDS = 10**6

_RATE_TOLERANCE = 0.002
"""A measured rate this close to the header's differs from it only by rounded timestamps."""

_ALL_BUT_SQUARE = 0.02
"""A pixel aspect this close to 1 comes from rounding a resized video's sides, and is ignored."""

_RESTART = 4
"""A timestamp that goes back by more frames than this is a new start, and not jitter."""


def scan_file(path: Path, limits: Limits, due: Callable[[], bool]) -> Iterator[Scanned]:
    with closing(Container(path, limits)) as container:
        stream = container.stream
        limits.check_size(container.decoder.width, container.decoder.height)
        limits.check_frames(stream.frames)
        indexer = _Indexer(container, limits)
        expected = stream.frames or round((container.seconds or 0) * indexer.rate)
        for number, frame in container.decode(indexer.packets()):
            indexer.add(number, frame)
            if due():
                index = indexer.index(ended_early=False)
                yield Scanned(index, max(expected, index.info.frames) if expected else None)
        if not indexer.count:
            raise BadVideo(
                f"no frame of the {stream.name} video can be decoded: it is damaged, or its"
                f" frames are over the limit of {limits.pixels:,} pixels"
            )
        index = indexer.index(container.ended_early())
        yield Scanned(index, index.info.frames)


class _Sent(NamedTuple):
    """A packet that is in the decoder."""

    pts: int | None
    entry: tuple[int, int, int, int] | None
    """The last fields of an `IFrame`, if the container says that decoding can begin here."""


class _Indexer:
    def __init__(self, container: Container, limits: Limits) -> None:
        self._container, self._limits = container, limits
        stream = container.stream
        self.rate = float(stream.guessed_rate or stream.average_rate or DEFAULT_FPS)
        self._clock = _Clock(float(stream.time_base), self.rate)
        self._frames, self._iframes = _Rows(2), _Rows(len(IFrame._fields))
        self._sent: dict[int, _Sent] = {}
        self._orientation = Orientation()
        self._size = 0, 0

    @property
    def count(self) -> int:
        return self._frames.count

    def packets(self) -> Iterator[tuple[int, Packet]]:
        for number, packet in enumerate(self._container.packets()):
            entry = None
            if packet.is_keyframe and packet.pos is not None:
                pts, dts = (NO_TIMESTAMP if t is None else t for t in (packet.pts, packet.dts))
                entry = packet.pos, packet.size, pts, dts
            self._sent[number] = _Sent(packet.pts, entry)
            yield number, packet

    def add(self, packet: int, frame: av.VideoFrame) -> None:
        sent = self._sent.pop(packet, None)
        if sent is None:  # Some decoders repeat the last picture when they are drained.
            return
        self._limits.check_frames(self.count + 1)
        if not self.count:
            self._orientation = orientation_of(frame)
            aspect = float(self._container.stream.sample_aspect_ratio or 1)
            aspect = 1 if abs(aspect - 1) <= _ALL_BUT_SQUARE else aspect
            self._size = self._orientation.size(max(1, round(frame.width * aspect)), frame.height)
            self._limits.check_size(*self._size)
        # Streams that refresh gradually flag pictures that still depend on earlier ones.
        if sent.entry and frame.key_frame and frame.pict_type in (PictureType.I, PictureType.NONE):
            self._iframes.append((self.count, packet, *sent.entry))
        self._frames.append((self._clock.time(frame.dts if sent.pts is None else sent.pts), packet))

    def index(self, ended_early: bool) -> VideoIndex:
        frames = self._frames.table
        fps = self.rate
        if self.count > 1:
            measured = (self.count - 1) * _MICROSECONDS / int(frames[-1, 0])
            fps = measured if abs(measured / fps - 1) > _RATE_TOLERANCE else fps
        info = VideoInfo(self.count, *self._size, fps, ended_early)
        return VideoIndex(info, frames, self._iframes.table, self._orientation)


class _Clock:
    """Microseconds from the first frame, always increasing, whatever the timestamps do."""

    def __init__(self, time_base: float, rate: float) -> None:
        self._tick = time_base * _MICROSECONDS
        self._step = max(_MICROSECONDS / rate, 2)
        self._origin: float | None = None
        self._now = -self._step

    def time(self, stamp: int | None) -> int:
        following = self._now + self._step
        if stamp is None:
            self._now = following
            return round(self._now)
        moment = stamp * self._tick
        # Recordings that were joined end to end start their timestamps again.
        if self._origin is None or moment - self._origin < self._now - _RESTART * self._step:
            self._origin = moment - following
        moment -= self._origin
        self._now = moment if moment >= self._now + 1 else self._now + self._step / 2
        return round(self._now)


class _Rows:
    """A table that only grows, so that a view of its rows so far is a free snapshot."""

    def __init__(self, columns: int) -> None:
        self._buffer = np.empty((1024, columns), np.int64)
        self.count = 0

    def append(self, row: tuple[int, ...]) -> None:
        if self.count == len(self._buffer):
            self._buffer = np.concatenate([self._buffer, np.empty_like(self._buffer)])
        self._buffer[self.count] = row
        self.count += 1

    @property
    def table(self) -> Table:
        return self._buffer[: self.count]
