"""What one pass over a video learns, so that any frame can be read afterwards."""

import json
import struct
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rotowalk.errors import BadVideo
from rotowalk.video.pictures import Orientation
from rotowalk.video.source import VideoInfo

Table = NDArray[np.int64]

_VERSION = 1
_HEADER = struct.Struct("<HI")


class IFrame(NamedTuple):
    """A place where decoding can begin, with what it takes to find and recognise its packet."""

    frame: int
    packet: int
    """The packet's number in the stream, counted from 0."""
    position: int
    size: int
    pts: int
    dts: int


@dataclass(frozen=True, eq=False)
class VideoIndex:
    """A sequence of images has only `info` and `names`, and a video file all but `names`."""

    info: VideoInfo
    frames: Table = field(default_factory=lambda: np.empty((0, 2), np.int64))
    """For each frame, its time in microseconds and the number of the packet that holds it."""
    iframes: Table = field(default_factory=lambda: np.empty((0, len(IFrame._fields)), np.int64))
    orientation: Orientation = field(default_factory=Orientation)
    names: Sequence[str] = ()
    """The images in order. During a scan there can be more of them than `info.frames`."""

    def time(self, n: int) -> float:
        """Seconds from the first frame to frame n."""
        self.info.check_frame(n)
        return n / self.info.fps if self.names else int(self.frames[n, 0]) / 10**6

    def to_bytes(self) -> bytes:
        """The stored form: a version and the length of a JSON header, then a deflated body.

        The body is the header, and then each table by columns, as differences from the row
        before, in little-endian int64.
        """
        tables = self.frames, self.iframes
        header = json.dumps(
            {
                "info": asdict(self.info),
                "orientation": self.orientation._asdict(),
                "names": list(islice(self.names, self.info.frames)),
                "shapes": [table.shape for table in tables],
            }
        ).encode()
        columns = [np.diff(table.T, prepend=0).astype("<i8").tobytes() for table in tables]
        body = zlib.compress(b"".join([header, *columns]), level=1)
        return _HEADER.pack(_VERSION, len(header)) + body

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        version, offset = _HEADER.unpack_from(data)
        if version != _VERSION:
            raise BadVideo(
                "this video was added by a newer version of Rotowalk: upgrade to read it"
            )
        body = zlib.decompress(data[_HEADER.size :])
        header = json.loads(body[:offset])
        tables = []
        for rows, columns in header["shapes"]:
            steps = np.frombuffer(body, "<i8", rows * columns, offset).reshape(columns, rows)
            tables.append(steps.cumsum(axis=1, dtype=np.int64).T)
            offset += steps.nbytes
        frames, iframes = tables
        orientation = Orientation(**header["orientation"])
        return cls(VideoInfo(**header["info"]), frames, iframes, orientation, header["names"])


@dataclass(frozen=True)
class Scanned:
    """How far a scan has come."""

    index: VideoIndex
    """Good for reading the frames so far."""
    expected: int | None
    """An estimate of the number of frames in all."""
