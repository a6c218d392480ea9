"""Packets to pictures, each of which knows the packet that it came from."""

from collections.abc import Iterable, Iterator

import av

from rotowalk.video.container import Packet


def decode(
    decoder: av.VideoCodecContext, packets: Iterable[tuple[int, Packet]]
) -> Iterator[tuple[int, av.VideoFrame]]:
    """Pictures in display order from numbered packets, each with its packet's number.

    A decoder carries a packet's timestamp over to its picture, however it reorders them.
    Timestamps can be missing or repeat, so the number travels in their place. A damaged packet
    costs its own picture, and decoding goes on.
    """
    for number, packet in packets:
        packet.pts = number
        yield from _pictures(decoder, packet)
    yield from _pictures(decoder, None)


def _pictures(
    decoder: av.VideoCodecContext, packet: "Packet | None"
) -> list[tuple[int, av.VideoFrame]]:
    try:
        return [(frame.pts, frame) for frame in decoder.decode(packet) if frame.pts is not None]
    except av.error.MemoryError:
        raise
    except av.FFmpegError:
        return []
