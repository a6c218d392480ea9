"""A video with the masks drawn on it, as an H.264 MP4 that browsers play."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from rotowalk.arrays import Image, Labels
from rotowalk.formats.dataset import Annotation, Dataset
from rotowalk.formats.palette import object_colour
from rotowalk.formats.writers.films import Film

# Browsers play only 4:2:0. Without B-frames, an MP4 needs no edit list to keep a variable rate.
_FILM = Film(
    "Rotowalk overlay", "mp4", "libx264", "yuv420p", {"preset": "veryfast", "crf": "20", "bf": "0"}
)

_OPACITY = 0.4
_PIXELS_PER_OUTLINE = 500
"""An outline is one pixel thick for each this many pixels of the frame's longer side."""

is_own = _FILM.is_own


def write_file(dataset: Dataset, path: Path) -> Iterator[None]:
    return _write(dataset.annotations[0], path)


def write_folder(dataset: Dataset, folder: Path) -> Iterator[None]:
    for each in dataset.annotations:
        yield from _write(each, folder / f"{each.stem}.mp4")


def _write(annotation: Annotation, path: Path) -> Iterator[None]:
    chosen = {number: each.colour for number, each in annotation.objects.items()}
    palette = np.array([[object_colour(k, chosen.get(k))] for k in range(256)], np.uint8)
    return _FILM.write(annotation, partial(draw_masks, palette=palette), path)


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
    cv2.copyTo(painted, (labels > 0).view(np.uint8), pixels)
    return drawn
