"""COCO instances, and YouTube-VIS, which has the same shapes in lists by frame."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from operator import or_
from pathlib import PurePosixPath
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from rotowalk.errors import BadAnnotations
from rotowalk.formats import polygons, run_lengths
from rotowalk.formats.dataset import SIGNATURE
from rotowalk.formats.readers.bundle import Bundle
from rotowalk.formats.readers.numbering import stem
from rotowalk.formats.readers.reading import Clip, Reading, Traits
from rotowalk.masks import Box, Mask

type Id = int | str
type Corners = tuple[float, float, float, float]

_BOOKKEEPING = "track_id", "keyframe", "rotation"
"""What CVAT adds to each shape's attributes."""

_ROBOFLOW_FRAME = re.compile(r"(.+)_(?:mp4|mov|avi|mkv|webm)-\d+", re.IGNORECASE)

_SPLITS = {"train", "val", "valid", "test", "default", "images", "data"}


class Runs(BaseModel):
    size: tuple[int, int]
    counts: str | list[int]


type Segmentation = Annotated[
    Runs | list[list[float]] | list[float], Field(union_mode="left_to_right")
]


class Category(BaseModel):
    id: Id
    name: str


class Sized(BaseModel):
    id: Id
    width: int | None = None
    height: int | None = None


class Image(Sized):
    file_name: str
    video_id: Id | None = None


class Video(Sized):
    name: str | None = None
    file_name: str | None = None
    file_names: list[str] = []


class Entry(BaseModel):
    id: Id | None = None
    category_id: Id | None = None
    score: float | None = None
    object: int | None = None
    name: str | None = None
    attributes: dict[str, Any] | list[Any] | None = None
    image_id: Id | None = None
    track_id: Id | None = None
    instance_id: Id | None = None
    segmentation: Segmentation | None = None
    bbox: Corners | tuple[()] | None = None
    keypoints: list[Any] | None = None
    video_id: Id | None = None
    segmentations: list[Segmentation | None] | None = None
    bboxes: list[Corners | None] | None = None
    frame_attributes: list[dict[str, Any] | None] = []

    @property
    def said(self) -> dict[str, Any]:
        return dict(self.attributes) if isinstance(self.attributes, dict) else {}


class Document(BaseModel):
    info: Any = None
    categories: list[Category] = []
    images: list[Image] = []
    videos: list[Video] = []
    annotations: list[Entry]


def clips(bundle: Bundle) -> Iterator[Clip]:
    names = bundle.named(".json")
    instances = [name for name in names if bundle.paths[name].name.startswith("instances")]
    for name in instances or names:
        if document := _parse(name, bundle.read(name)):
            yield from _images(document) if document.images else _videos(document)


def _parse(name: str, content: bytes) -> Document | None:
    if not content[:100].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{"):
        return None
    try:
        parsed = json.loads(content)
        return Document.model_validate(parsed) if "annotations" in parsed else None
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][:3]))
        raise BadAnnotations(f"{name or 'the JSON'} is wrong at {where}: {first['msg']}") from error
    except (ValueError, RecursionError) as error:
        raise BadAnnotations(f"{name or 'the file'} is not valid JSON: {error}") from error


def _folder(file_name: str) -> str:
    """What names an image's video: its folder, unless that is a split's."""
    if found := _ROBOFLOW_FRAME.fullmatch(stem(file_name)):
        return found[1]
    parts = PurePosixPath(file_name.replace("\\", "/")).parent.parts
    return "/".join(part for part in parts if part.lower() not in _SPLITS)


def _images(document: Document) -> Iterator[Clip]:
    names = {video.id: video.name or video.file_name or str(video.id) for video in document.videos}
    images, entries = defaultdict(list), defaultdict(list)
    for image in document.images:
        known = names.get(image.video_id) if image.video_id is not None else None
        images[known or _folder(image.file_name)].append(image)
    for entry in document.annotations:
        entries[entry.image_id].append(entry)
    if strays := entries.keys() - {image.id for image in document.images}:
        raise BadAnnotations(f"an annotation is on the image {strays.pop()}, which is not listed")

    def read(images: Sequence[Image], reading: Reading) -> None:
        classes = _begin(document, reading)
        for image in images:
            reading.check_size(image.width, image.height)
            reading.pictures.add(image.file_name)
            for entry in entries[image.id]:
                turn = entry.said.get("rotation")
                if (mark := _mark(entry.segmentation, entry.bbox, reading, turn)) is not None:
                    reading.add(image.file_name, mark, _traits(entry, classes, reading))

    return (Clip(name, "coco", partial(read, group)) for name, group in images.items())


def _videos(document: Document) -> Iterator[Clip]:
    def read(video: Video, reading: Reading) -> None:
        classes = _begin(document, reading)
        reading.complete = True
        reading.check_size(video.width, video.height)
        reading.pictures.update(video.file_names)
        entries = [entry for entry in document.annotations if entry.video_id == video.id]
        for place, entry in enumerate(entries, 1):
            traits = _traits(entry, classes, reading)._replace(track=entry.object or place)
            length = len(video.file_names)
            shapes = entry.segmentations or [None] * length
            if {len(shapes), len(entry.bboxes or shapes)} != {length}:
                raise BadAnnotations(
                    f"annotation {entry.id} does not have one entry for each of {length} frames"
                )
            changing = dict(enumerate(entry.frame_attributes))
            for n, (name, shape) in enumerate(zip(video.file_names, shapes, strict=True)):
                box = entry.bboxes[n] if entry.bboxes else None
                if (shape or box) and (mark := _mark(shape, box, reading)) is not None:
                    said = {**traits.attributes, **(changing.get(n) or {})}
                    reading.add(name, mark, traits._replace(attributes=said))

    for video in document.videos:
        if video.file_names:
            name = _folder(video.file_names[0]) or video.name or str(video.id)
            yield Clip(name, "youtube-vis", partial(read, video))


def _begin(document: Document, reading: Reading) -> dict[Id | None, str]:
    info = document.info
    reading.own = reading.complete = isinstance(info, dict) and info.get("description") == SIGNATURE
    return {category.id: category.name for category in document.categories}


def _traits(entry: Entry, classes: Mapping[Id | None, str], reading: Reading) -> Traits:
    said = entry.said
    ids = entry.object, entry.track_id, entry.instance_id, said.get("track_id")
    track = next((each for each in ids if isinstance(each, int | str | float)), None)
    interpolated = said.get("keyframe") is False
    for name in _BOOKKEEPING:
        said.pop(name, None)
    if said.get("occluded") is False:
        del said["occluded"]
    if entry.keypoints:
        reading.losses["shapes' keypoints, dropped"] += 1
    return Traits(
        track, classes.get(entry.category_id), entry.name, said, entry.score, interpolated
    )


def _mark(
    shape: Segmentation | None, box: Sequence[float] | None, reading: Reading, turn: object = 0
) -> Mask | Box | None:
    if isinstance(shape, Runs):
        height, width = shape.size
        reading.check_size(width or -1, height or -1)
        counts = run_lengths.expand(shape.counts) if isinstance(shape.counts, str) else shape.counts
        return run_lengths.mask_of(counts, width, height)
    if shape and any(shape):
        rings = shape if isinstance(shape[0], list) else [shape]
        flat = [np.array(ring, float) for ring in rings]
        if any(ring.size % 2 for ring in flat):
            raise BadAnnotations("a polygon has an odd number of coordinates")
        return reduce(or_, (polygons.fill(ring.reshape(-1, 2), reading.frame) for ring in flat))
    if box:
        x, y, across, down = box
        return reading.box(
            (x, y, x + across, y + down), turn if isinstance(turn, int | float) else 0
        )
    reading.losses["annotations with no shape, dropped"] += 1
    return None
