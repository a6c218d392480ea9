"""A video file's packets and pictures, from FFmpeg, which may read nothing but that file."""

import io
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import av
from av.stream import Disposition

from rotowalk.errors import BadVideo
from rotowalk.video.index import IFrame
from rotowalk.video.limits import Limits

type Packet = av.Packet[av.stream.Stream]

NO_TIMESTAMP = -(2**62)

_FORMATS = "mov,matroska,avi,mpegts,mpeg,gif,asf,flv,ogg,mxf,dv,yuv4mpegpipe,h264,hevc,mpegvideo"
"""Formats that hold their own pictures. Playlists, which name other files, are not among them."""

_SOUGHT_BY_BYTE = {"mpegts", "mpeg", "h264", "hevc", "mpegvideo"}
"""These have no index, and timestamps that may be missing or start again."""

_STILL_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"BM")

_THREADS = 4
"""The same on every machine, since it decides which pictures are lost beside a damaged packet."""

_TS_PACKET_SIZES = (188, 192, 204)

_DURATION_SLACK = 0.25
"""Seconds by which a whole file may fall short of the duration in its header."""


class Container:
    """The main video stream of a file, and its decoder."""

    def __init__(self, path: Path, limits: Limits) -> None:
        # Decoders count their padding too. The exact limit is checked on the frames.
        max_pixels = {"max_pixels": str(min(limits.pixels * 5 // 4 + 2**16, 2**31 - 1))}
        with ExitStack() as stack:
            file = stack.enter_context(io.FileIO(path))
            file.name = "video"  # FFmpeg would weigh the extension, and quote the path in errors.
            options = {"format_whitelist": _FORMATS, "protocol_whitelist": "none", **max_pixels}
            try:
                self._input = stack.enter_context(
                    av.open(file, "r", options=options, container_options={"fflags": "-genpts"})
                )
            except (av.FFmpegError, OSError) as error:
                file.seek(0)
                raise BadVideo(_why_unreadable(file.read(16))) from error
            self.stream = _main_stream(self._input)
            self._resources = stack.pop_all()
        self.decoder = self.stream.cctx
        self.decoder.options = {**max_pixels}
        self.decoder.thread_type = "AUTO"
        self.decoder.thread_count = _THREADS
        self._broke_off = False
        self._ends: dict[int, int] = {}

    @property
    def comment(self) -> str | None:
        return self._input.metadata.get("comment")

    @property
    def seconds(self) -> float | None:
        """The duration that the header claims."""
        return self._input.duration / av.time_base if self._input.duration else None

    def packets(self) -> Iterator[Packet]:
        """The stream's packets from here on, without a last one that was cut short."""
        held = None
        try:
            for packet in self._input.demux():
                if not packet.size:
                    continue
                stream = packet.stream_index
                end = (packet.pts or packet.dts or 0) + (packet.duration or 0)
                self._ends[stream] = max(end, self._ends.get(stream, end))
                if stream == self.stream.index:
                    if held is not None:
                        yield held
                    held = packet
        except av.FFmpegError:
            self._broke_off = True
        if held is not None and held.is_corrupt:
            self._broke_off = True
        elif held is not None:
            yield held

    def packets_from(self, iframe: IFrame) -> Iterator[Packet] | None:
        """The packets from an I-frame on, or None where a seek does not arrive at that packet."""
        by_byte = self._input.format.name in _SOUGHT_BY_BYTE
        stamps = {iframe.pts, iframe.dts} - {NO_TIMESTAMP}
        try:
            if by_byte:
                self._input.seek(iframe.position, unsupported_byte_offset=True)
            else:
                self._input.seek(min(stamps, default=0), stream=self.stream)
        except av.FFmpegError:
            return None
        packets = self.packets()
        for packet in packets:
            # An edit list can play the same bytes twice, at different times.
            on_time = by_byte or packet.pts == iframe.pts or packet.dts == iframe.dts
            if (packet.pos, packet.size) == (iframe.position, iframe.size) and on_time:
                return chain([packet], packets)
            if (packet.pos or 0) > iframe.position:
                break
        return None

    def decode(self, packets: Iterable[tuple[int, Packet]]) -> Iterator[tuple[int, av.VideoFrame]]:
        """Pictures in display order from numbered packets, each with its packet's number.

        A decoder carries a packet's timestamp over to its picture, however it reorders them.
        Timestamps can be missing or repeat, so the number travels in their place. A damaged
        packet costs its own picture, and decoding goes on. Among the very last packets, it also
        costs those still in the decoder, which PyAV drains only up to an error.
        """
        for number, packet in chain(packets, [(0, None)]):
            if packet is not None:
                packet.pts = number
            try:
                frames = self.decoder.decode(packet)
            except av.error.MemoryError:
                raise
            except av.FFmpegError:
                continue
            yield from ((frame.pts, frame) for frame in frames if frame.pts is not None)

    def ended_early(self) -> bool:
        """Whether the file holds less than it promises. Ask after the last picture."""
        if self._broke_off:
            return True
        size = self._input.size or 0
        match self._input.format.name.partition(",")[0]:
            case "mov":
                entries = self.stream.index_entries
                return entries[len(entries) - 1].pos >= size
            case "mpegts":
                return all(size % packet for packet in _TS_PACKET_SIZES)
            case "avi":  # FFmpeg scales this format's duration to the file's size.
                return self._falls_short_of(self.stream.frames * float(self.stream.time_base))
            case "matroska" if self._input.duration_estimation_method == "stream":
                return self._falls_short_of(self.seconds or 0)
        return False

    def _falls_short_of(self, seconds: float) -> bool:
        streams = self._input.streams
        reached = max(end * float(streams[n].time_base) for n, end in self._ends.items())
        return reached < seconds - _DURATION_SLACK

    def close(self) -> None:
        self._resources.close()


def _main_stream(container: av.container.InputContainer) -> av.VideoStream:
    covers = Disposition.attached_pic | Disposition.timed_thumbnails
    streams = [stream for stream in container.streams.video if not stream.disposition & covers]
    if not streams:
        holds = "only sound" if container.streams.audio else "no pictures"
        raise BadVideo(f"the file is not a video: it has {holds}")
    playable = [stream for stream in streams if stream.cctx is not None]
    if not playable:
        raise BadVideo("the video's codec is not supported: convert it to H.264")
    return max(playable, key=lambda stream: bool(stream.disposition & Disposition.default))


def _why_unreadable(start: bytes) -> str:
    if not start:
        return "the file is empty"
    if start.startswith(_STILL_PICTURES) or start[8:12] == b"WEBP":
        return "the file is a still picture, not a video: put pictures in a folder or a zip"
    if start.startswith((b"#EXTM3U", b"ffconcat")):
        return "the file is a playlist, not a video: use the video files that it lists"
    if start[4:8] == b"ftyp":
        return (
            "the video has no usable index, as happens when a recording or a copy is cut off:"
            " copy it again, or repair it"
        )
    return "the file is not a video in a format that can be read, such as MP4, MOV, MKV or AVI"
