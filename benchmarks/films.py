"""Videos that the benchmarks make from others."""

from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

import av

from rotowalk.arrays import Image


def write_film(path: Path, images: Iterable[Image], fps: float = 30) -> None:
    first = next(rest := iter(images))
    with av.open(path, "w") as output:
        stream = output.add_stream(
            "libx264", round(fps), {"crf": "18", "preset": "veryfast", "g": "30"}
        )
        stream.cctx.height, stream.cctx.width = first.shape[:2]
        stream.cctx.pix_fmt = "yuv420p"
        for image in chain([first], rest):
            output.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        output.mux(stream.encode())


def excerpt(source: Path, path: Path, frames: int) -> Path:
    """Its beginning, without encoding it again."""
    with av.open(source) as whole, av.open(path, "w") as output:
        stream = output.add_stream_from_template(whole.streams.video[0])
        for packet in islice(whole.demux(video=0), frames):
            packet.stream = stream
            output.mux(packet)
    return path
