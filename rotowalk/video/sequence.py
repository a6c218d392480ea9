"""A folder or zip of images, as a video."""

import struct
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property

import numpy as np
import PIL.Image
from PIL.ExifTags import Base

from rotowalk.arrays import Image
from rotowalk.errors import BadVideo, TooLarge
from rotowalk.video.index import Scanned, VideoIndex
from rotowalk.video.limits import Limits
from rotowalk.video.listing import Folder, Zip
from rotowalk.video.pictures import Orientation
from rotowalk.video.source import DEFAULT_FPS, VideoInfo

_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP", "PPM")

_SAMPLES = 16

_EXIF_ORIENTATIONS = {
    2: Orientation(mirrored=True),
    3: Orientation(mirrored=True, upside_down=True),
    4: Orientation(upside_down=True),
    5: Orientation(transposed=True),
    6: Orientation(transposed=True, mirrored=True),
    7: Orientation(transposed=True, mirrored=True, upside_down=True),
    8: Orientation(transposed=True, upside_down=True),
}

_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, KeyError, zipfile.BadZipFile, zlib.error)
"""What Pillow and zipfile raise for bytes that they cannot make sense of."""


def scan_sequence(
    images: Folder | Zip, limits: Limits, due: Callable[[], bool]
) -> Iterator[Scanned]:
    """Check every image's size, from its header alone."""
    with closing(images):
        names = images.names()
        limits.check_frames(len(names))
        width, height = _displayed_size(images, names[0])
        limits.check_size(width, height)
        for count, name in enumerate(names, 1):
            size = _displayed_size(images, name)
            if size != (width, height):
                raise BadVideo(
                    f"the images differ in size: {name} is {size[0]}x{size[1]},"
                    f" but {names[0]} is {width}x{height}"
                )
            if due() or count == len(names):
                info = VideoInfo(count, width, height, DEFAULT_FPS)
                yield Scanned(VideoIndex(info, names=names), len(names))


class SequenceVideo:
    def __init__(self, images: Folder | Zip, index: VideoIndex) -> None:
        self.info, self.time = index.info, index.time
        self._images, self._names = images, index.names

    def frame(self, n: int) -> Image:
        self.info.check_frame(n)
        with _opened(self._images, self._names[n]) as picture:
            orientation = _orientation(picture)
            if orientation.size(*picture.size) != (self.info.width, self.info.height):
                raise BadVideo(f"the image {self._names[n]} has changed since it was first read")
            if picture.mode.startswith("I"):  # Pillow would clip deep grey at 255.
                grey = (np.asarray(picture) >> self._depth - 8).clip(0, 255).astype(np.uint8)
                return orientation.display(np.dstack([grey] * 3))
            rgb = picture if picture.mode == "RGB" else picture.convert("RGB")
            return orientation.display(np.asarray(rgb))

    @cached_property
    def _depth(self) -> int:
        """The bits that deep grey really uses. Cameras save 10 or 12 in a file of 16."""
        top = 0
        for name in self._names[:: -(-len(self._names) // _SAMPLES)]:
            with suppress(BadVideo), _opened(self._images, name) as picture:
                top = max(top, int(np.max(np.asarray(picture))))
        return next((bits for bits in (8, 10, 12, 14) if top < 2**bits), 16)

    def close(self) -> None:
        self._images.close()


@contextmanager
def _opened(images: Folder | Zip, name: str) -> Iterator[PIL.Image.Image]:
    try:
        with images.open(name) as file, PIL.Image.open(file, formats=_FORMATS) as picture:
            yield picture
    except PIL.Image.DecompressionBombError as error:
        raise TooLarge(f"the image {name} has more pixels than the limit") from error
    except NotImplementedError as error:
        raise BadVideo("the zip's compression method is not supported: use Deflate") from error
    except _DAMAGE as error:
        raise BadVideo(f"the image {name} cannot be read: it is damaged or missing") from error


def _displayed_size(images: Folder | Zip, name: str) -> tuple[int, int]:
    with (
        warnings.catch_warnings(action="ignore", category=PIL.Image.DecompressionBombWarning),
        _opened(images, name) as picture,
    ):
        if picture.mode == "F":
            raise BadVideo(f"the image {name} has floating-point pixels: save it with 8 or 16 bits")
        return _orientation(picture).size(*picture.size)


def _orientation(picture: PIL.Image.Image) -> Orientation:
    # `getexif` would decode a whole PNG in search of the tag. Pillow turns a TIFF by itself.
    exif = PIL.Image.Exif()
    with suppress(SyntaxError, struct.error):  # Viewers show a picture whose EXIF is broken.
        exif.load(picture.info.get("exif", b""))
    return _EXIF_ORIENTATIONS.get(exif.get(Base.Orientation, 1), Orientation())
