"""Folders with a PNG for each frame, and the classes of a YouTube-VOS `meta.json`."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePosixPath

import numpy as np
import PIL.Image
from pydantic import BaseModel, ValidationError

from rotowalk.attributes import Description, FrameAttribute
from rotowalk.errors import BadAnnotations, BadMask
from rotowalk.formats.mask_png import is_own_mask, read_labels
from rotowalk.formats.readers.bundle import Bundle
from rotowalk.formats.readers.reading import Clip, Reading, Traits
from rotowalk.keyframes import masks_in
from rotowalk.masks import UNKNOWN, Mask

_IMAGES = {"JPEGImages", "images"}


class _Object(BaseModel):
    name: str = ""
    category: str | None = None
    attributes: dict[str, str] = {}
    frame_attributes: list[FrameAttribute] = []


class _Video(BaseModel):
    objects: dict[int, _Object] = {}


class _Meta(BaseModel):
    videos: dict[str, _Video] = {}


def clips(bundle: Bundle) -> Iterator[Clip]:
    folders = defaultdict(list)
    for name in filter(None, bundle.named(".png")):
        if _IMAGES.isdisjoint((folder := bundle.paths[name].parent).parts):
            folders[folder].append(name)
    distinct = len({folder.name for folder in folders}) == len(folders)
    for folder, names in folders.items():
        title = folder.name if distinct else str(folder)
        yield Clip(title, "davis", partial(_read, bundle, folder, names))


def _descriptions(bundle: Bundle, video: str) -> dict[int, Description]:
    found = {}
    for name in (name for name, path in bundle.paths.items() if path.name == "meta.json"):
        try:
            meta = _Meta.model_validate_json(bundle.read(name).decode("utf-8-sig"))
        except (ValidationError, UnicodeError) as error:
            raise BadAnnotations(f"{name} is not as YouTube-VOS writes it") from error
        for k, each in meta.videos.get(video, _Video()).objects.items():
            found[k] = Description(k, **dict(each))
    return found


def _read(bundle: Bundle, folder: PurePosixPath, names: Sequence[str], reading: Reading) -> None:
    described, colours, crowded = _descriptions(bundle, folder.name), list[bytes](), False
    reading.own = True
    for name in names:
        png, picture = bundle.read(name), bundle.paths[name].name
        try:
            labels = read_labels(png, *reading.frame.size)
        except BadMask as error:
            raise BadMask(f"{name}: {error}") from error
        reading.alive()
        reading.pictures.add(picture)
        reading.own &= is_own_mask(png)
        if labels.max() == UNKNOWN:
            reading.losses["frames with void pixels, which become background"] += 1
        masks = masks_in(labels)
        crowded |= len(masks) > 1
        for k, mask in masks.items():
            said = described.get(k, Description(k, ""))
            frame = int(picture[:-4]) if picture[:-4].isdecimal() else -1
            reading.add(picture, mask, Traits(k, said.category, said.name, said.said_on(frame)))
            colours.append(_colour(png, mask) or bytes([k]))
    reading.complete = reading.own
    # Free colours are numbered anew in each picture, so the numbers shift when an object leaves.
    pairs = {(s.traits.track, colour) for s, colour in zip(reading.shapes, colours, strict=True)}
    if crowded and len(pairs) > len({number for number, _ in pairs}):
        reading.shapes = [
            shape._replace(traits=Traits(colour))
            for shape, colour in zip(reading.shapes, colours, strict=True)
        ]


def _colour(png: bytes, mask: Mask) -> bytes | None:
    """What a mask is drawn in, unless the picture has a palette."""
    with PIL.Image.open(io.BytesIO(png)) as picture:
        if picture.mode == "P":
            return None
        return bytes(np.median(np.asarray(picture.crop(mask.box))[mask.pixels], axis=0).tobytes())
