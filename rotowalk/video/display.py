"""Decoded pictures as a player shows them: upright, with square pixels, in sRGB."""

from functools import cache

import av
import cv2
import numpy as np
from av.video.reformatter import ColorTrc, VideoReformatter
from numpy.typing import NDArray

from rotowalk.arrays import Image
from rotowalk.video.pictures import Orientation

_REFERENCE_WHITE = 203
"""The luminance of white paper in HDR video, in cd/m2 (ITU-R BT.2408)."""

_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)

_WHITE_CODE = 8192
"""Linear light is held in 16 bits with white at this code, which leaves room for highlights."""

_KNEE = 0.6
"""Light above this share of white is compressed."""


def orientation_of(frame: av.VideoFrame) -> Orientation:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return Orientation()
    # The stored point (x, y) is shown at (ax + cy, bx + dy).
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    if abs(b) > abs(a):
        return Orientation(True, c < 0, b < 0)
    return Orientation(False, a < 0, d < 0)


class Display:
    """Converts a video's pictures to one displayed size, even if the stored size changes."""

    def __init__(self, width: int, height: int, orientation: Orientation) -> None:
        self._size, self._orientation = orientation.size(width, height), orientation
        self._reformatter = VideoReformatter()

    def image(self, frame: av.VideoFrame) -> Image:
        hdr = frame.color_trc in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
        pixels = self._reformatter.reformat(
            frame, *self._size, "rgb48le" if hdr else "rgb24", interpolation="BICUBIC", threads=1
        ).to_ndarray()
        if hdr:
            linear = _to_linear(frame.color_trc)[np.asarray(pixels, np.uint16)]
            pixels = _to_srgb()[np.asarray(cv2.transform(linear, _BT2020_TO_BT709), np.uint16)]
        return self._orientation.display(np.asarray(pixels, np.uint8))


@cache
def _to_linear(transfer: int) -> NDArray[np.uint16]:
    """Linear light for each 16-bit code of a PQ or HLG signal (ITU-R BT.2100)."""
    signal = np.linspace(0, 1, 2**16)
    if transfer == ColorTrc.SMPTE2084:
        power = signal ** (1 / 78.84375)
        ratio = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
        luminance = 10_000 * ratio ** (1 / 0.1593017578125)
    else:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        luminance = 1000 * np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2
    codes = np.rint(luminance / _REFERENCE_WHITE * _WHITE_CODE)
    return np.asarray(codes.clip(0, 2**16 - 1), np.uint16)


@cache
def _to_srgb() -> NDArray[np.uint8]:
    """sRGB for each code of linear light, with highlights rolled off and not clipped."""
    light = np.arange(2**16) / _WHITE_CODE
    over = np.maximum(light - _KNEE, 0)
    light = np.minimum(light, _KNEE) + over / (1 + over / (1 - _KNEE))
    signal = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(255 * signal), np.uint8)
