"""Videos that keep their source's timing."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

from rotowalk.arrays import Image, Labels
from rotowalk.errors import BadVideo
from rotowalk.formats.dataset import Annotation
from rotowalk.video.container import Container
from rotowalk.video.limits import DEFAULT_LIMITS

_TIME_BASE = Fraction(1, 120_000)
"""Divides the frames of 24, 25, 29.97, 30, 59.94 and 240 fps evenly."""


class Film(NamedTuple):
    comment: str
    container: str
    codec: str
    pixels: str
    options: Mapping[str, str]

    def is_own(self, path: Path) -> bool:
        try:
            with closing(Container(path, DEFAULT_LIMITS)) as container:
                return container.comment == self.comment
        except BadVideo, OSError:
            return False

    def write(
        self, annotation: Annotation, draw: Callable[[Image, Labels], Image], path: Path
    ) -> Iterator[None]:
        """`draw` gives RGB or RGBA."""
        info = annotation.info
        # Both encoders need an even width, and 4:2:0 an even height as well.
        right, below = info.width % 2, info.height % 2 * ("420" in self.pixels)
        path.parent.mkdir(parents=True, exist_ok=True)
        with (
            annotation.video() as video,
            av.open(path, "w", self.container, container_options={"movflags": "faststart"}) as out,
        ):
            out.metadata["comment"] = self.comment
            rate = Fraction(info.fps / annotation.frames.step).limit_denominator(1001 * 64)
            stream = out.add_stream(self.codec, rate, dict(self.options))
            assert isinstance(stream, av.VideoStream)
            encoder = stream.cctx
            encoder.width, encoder.height = info.width + right, info.height + below
            encoder.pix_fmt, encoder.thread_type = self.pixels, "AUTO"
            encoder.colorspace, encoder.color_range = Colorspace.ITU709, ColorRange.MPEG
            encoder.color_primaries, encoder.color_trc = ColorPrimaries.BT709, ColorTrc.IEC61966_2_1
            encoder.time_base = stream.time_base = _TIME_BASE
            reformatter = VideoReformatter()
            start, pts = video.time(annotation.frames[0]), -1
            for n, masks in annotation.numbered():
                image = draw(video.frame(n), annotation.labels(masks))
                padded = np.pad(image, [(0, below), (0, right), (0, 0)], "edge")
                frame = reformatter.reformat(
                    av.VideoFrame.from_ndarray(padded, "rgba" if image.shape[2] > 3 else "rgb24"),
                    format=self.pixels,
                    dst_colorspace=Colorspace.ITU709,
                    dst_color_range=ColorRange.MPEG,
                )
                pts = max(pts + 1, round((video.time(n) - start) / _TIME_BASE))
                frame.pts, frame.time_base = pts, _TIME_BASE
                frame.duration = round(1 / rate / _TIME_BASE)
                out.mux(stream.encode(frame))
                yield
            out.mux(stream.encode())
