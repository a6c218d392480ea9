"""A video with the masks drawn on it, as an H.264 MP4 that browsers play."""

from collections.abc import Iterator
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

from rotowalk.arrays import Image, Labels
from rotowalk.errors import BadVideo
from rotowalk.formats.annotation import Annotation
from rotowalk.formats.destination import BadDestination, drafted
from rotowalk.formats.palette import object_colour
from rotowalk.masks import UNKNOWN
from rotowalk.video.container import Container
from rotowalk.video.limits import DEFAULT_LIMITS

_COMMENT = "Rotowalk overlay"
_TIME_BASE = Fraction(1, 120_000)
"""Divides the frames of 24, 25, 29.97, 30, 59.94 and 240 fps evenly."""

_OPACITY = 0.4
_PIXELS_PER_OUTLINE = 500
"""An outline is one pixel thick for each this many pixels of the frame's longer side."""


def write(annotation: Annotation, path: Path) -> Iterator[int]:
    with drafted(path) as draft:
        _check_destination(path)
        yield from _encode(annotation, draft)


def _encode(annotation: Annotation, path: Path) -> Iterator[int]:
    info = annotation.video.info
    palette = np.array(
        [[object_colour(k, annotation.colours.get(k))] for k in range(256)], np.uint8
    )
    with av.open(path, "w", "mp4", container_options={"movflags": "faststart"}) as output:
        output.metadata["comment"] = _COMMENT
        rate = Fraction(info.fps / annotation.frames.step).limit_denominator(1001 * 64)
        # Without B-frames, an MP4 needs no edit list to keep a variable rate.
        stream = output.add_stream("libx264", rate, {"preset": "veryfast", "crf": "20", "bf": "0"})
        encoder = stream.cctx
        # Browsers play only 4:2:0, which needs even sides.
        encoder.width, encoder.height = info.width + info.width % 2, info.height + info.height % 2
        encoder.pix_fmt, encoder.thread_type = "yuv420p", "AUTO"
        encoder.colorspace, encoder.color_range = Colorspace.ITU709, ColorRange.MPEG
        encoder.color_primaries, encoder.color_trc = ColorPrimaries.BT709, ColorTrc.IEC61966_2_1
        encoder.time_base = stream.time_base = _TIME_BASE
        reformatter = VideoReformatter()
        start, pts = annotation.video.time(annotation.frames[0]), -1
        for done, (n, labels) in enumerate(annotation.numbered(), 1):
            image = draw_masks(annotation.video.frame(n), labels, palette)
            padded = np.pad(image, [(0, info.height % 2), (0, info.width % 2), (0, 0)], "edge")
            frame = reformatter.reformat(
                av.VideoFrame.from_ndarray(padded, "rgb24"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
            )
            pts = max(pts + 1, round((annotation.video.time(n) - start) / _TIME_BASE))
            frame.pts, frame.time_base, frame.duration = (
                pts,
                _TIME_BASE,
                round(1 / rate / _TIME_BASE),
            )
            output.mux(stream.encode(frame))
            yield done
        output.mux(stream.encode())


def draw_masks(image: Image, labels: Labels, palette: Image) -> Image:
    """A copy of the image with each object tinted, and outlined just inside its edge."""
    drawn = image.copy()
    thickness = max(1, round(max(labels.shape) / _PIXELS_PER_OUTLINE))
    x, y, width, height = cv2.boundingRect(labels)
    if not width:
        return drawn
    window = np.s_[
        max(y - thickness, 0) : y + height + thickness,
        max(x - thickness, 0) : x + width + thickness,
    ]
    labels, pixels = labels[window], drawn[window]
    colours = cv2.LUT(cv2.merge([labels] * 3), palette)
    kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * thickness + 1,) * 2)
    edges = cv2.morphologyEx(labels, cv2.MORPH_GRADIENT, kernel)
    painted = cv2.copyTo(
        colours, edges, cv2.addWeighted(colours, _OPACITY, pixels, 1 - _OPACITY, 0)
    )
    cv2.copyTo(painted, ((labels > 0) & (labels != UNKNOWN)).view(np.uint8), pixels)
    return drawn


def _check_destination(path: Path) -> None:
    """Only an earlier overlay may be replaced, so that a slip cannot destroy the source video."""
    if path.is_dir():
        raise BadDestination(f"{path} is a folder, but the overlay format writes one MP4 file")
    if not path.exists() or (path.is_file() and (not path.stat().st_size or _is_overlay(path))):
        return
    raise BadDestination(
        f"{path} already exists, and is not an overlay that Rotowalk wrote: choose another name"
    )


def _is_overlay(path: Path) -> bool:
    try:
        with closing(Container(path, DEFAULT_LIMITS)) as container:
            return container.comment == _COMMENT
    except BadVideo, OSError:
        return False
