"""Pictures of labels as PNG files."""

import io
import struct
from pathlib import Path

import numpy as np
from PIL.PngImagePlugin import PngImageFile
from zlib_ng import zlib_ng as zlib  # Ten times as fast as zlib on long runs.

from rotowalk.arrays import Image, Labels
from rotowalk.errors import BadMask
from rotowalk.formats import mask_pixels
from rotowalk.formats.palette import DAVIS_PALETTE

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_INDEXED, _RGBA = 3, 6


def read_labels(data: bytes, width: int, height: int) -> Labels:
    """The object numbers in any usual kind of mask. Only a palette PNG can have unknown pixels."""
    if not data.startswith(_SIGNATURE):
        raise BadMask("the mask is not a PNG file")
    try:
        picture = PngImageFile(io.BytesIO(data))
        if picture.size != (width, height):
            raise BadMask(
                f"mask is {picture.width}x{picture.height}, but the video is {width}x{height}"
            )
        picture.load()
    except (OSError, SyntaxError, ValueError) as error:
        raise BadMask("the mask's PNG file is damaged, or it was cut off") from error
    if picture.mode == "P":
        strip = picture.crop((0, 0, 256, 1))  # It keeps the palette and its transparency.
        strip.putdata(range(256))
        return mask_pixels.from_indexed(np.array(picture), np.asarray(strip.convert("RGBA"))[0])
    if picture.mode.startswith("I"):
        return mask_pixels.from_deep_grey(np.asarray(picture))
    if picture.mode in ("1", "L"):
        return mask_pixels.from_grey(np.array(picture.convert("L")))
    return mask_pixels.from_rgba(np.asarray(picture.convert("RGBA")))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


_AUTHOR = _chunk(b"tEXt", b"Software\0Rotowalk")
_PALETTE = _chunk(b"PLTE", DAVIS_PALETTE.tobytes())


def write_labels(labels: Labels) -> bytes:
    """An indexed PNG with the DAVIS palette."""
    return _png(labels, _INDEXED, _PALETTE)


def write_cut_out(rgba: Image) -> bytes:
    return _png(rgba, _RGBA, b"")


def _png(pixels: Image, colour_type: int, chunks: bytes) -> bytes:
    """Masks are long runs, so rows go unfiltered, which is several times quicker than Pillow."""
    height, width = pixels.shape[:2]
    rows = np.zeros((height, 1 + pixels.size // height), np.uint8)  # First its filter type: none.
    rows[:, 1:] = pixels.reshape(height, -1)
    deflate = zlib.compressobj(strategy=zlib.Z_RLE)
    return b"".join(
        [
            _SIGNATURE,
            _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, colour_type, 0, 0, 0)),
            _AUTHOR,
            chunks,
            _chunk(b"IDAT", deflate.compress(rows.data) + deflate.flush()),
            _chunk(b"IEND", b""),
        ]
    )


def is_own_mask(png: bytes | Path) -> bool:
    """Whether `write_labels` made it."""
    if isinstance(png, Path):
        with png.open("rb") as file:
            png = file.read(1024)
    return _AUTHOR + _PALETTE in png[:1024]
