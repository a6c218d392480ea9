"""Turning and encoding single pictures."""

import io
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image as Picture

from rotowalk.arrays import Image

_JPEG_QUALITY = 90


class Orientation(NamedTuple):
    """How a stored picture is displayed: the axes are swapped first, and then reversed."""

    transposed: bool = False
    mirrored: bool = False
    upside_down: bool = False

    def size(self, width: int, height: int) -> tuple[int, int]:
        return (height, width) if self.transposed else (width, height)

    def display(self, stored: Image) -> Image:
        """The picture as it is shown, contiguous and read-only."""
        image: cv2.typing.MatLike = cv2.transpose(stored) if self.transposed else stored
        if self.mirrored:
            image = cv2.flip(image, 1)
        if self.upside_down:
            image = cv2.flip(image, 0)
        shown = np.ascontiguousarray(image, np.uint8)
        shown.flags.writeable = False
        return shown


def encode_jpeg(image: Image, max_side: int | None = None, quality: int = _JPEG_QUALITY) -> bytes:
    """A JPEG, scaled down where its longer side is more than `max_side`."""
    height, width = image.shape[:2]
    pixels: cv2.typing.MatLike = image
    if max_side is not None and max(width, height) > max_side:
        scale = max_side / max(width, height)
        size = max(1, round(width * scale)), max(1, round(height * scale))
        pixels = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    Picture.fromarray(pixels).save(jpeg := io.BytesIO(), "JPEG", quality=quality)
    return jpeg.getvalue()
