"""COCO instances, with run lengths so that holes survive."""

import json
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from rotowalk.formats.dataset import SIGNATURE, Annotation, Dataset
from rotowalk.formats.run_lengths import segmentation
from rotowalk.formats.writers.text import created, is_signed, json_list, opened_object
from rotowalk.masks import Mask

is_own = is_signed

_TRACKS_PER_VIDEO = 1000


def write_file(dataset: Dataset, path: Path) -> Iterator[None]:
    return _write(dataset, dataset.annotations, path, path.parent)


def write_folder(dataset: Dataset, folder: Path) -> Iterator[None]:
    for split, group in dataset.splits.items():
        path = folder / "annotations" / f"instances_{split}.json"
        yield from _write(dataset, group, path, folder / "images" / split)


def heading(dataset: Dataset) -> str:
    """What YouTube-VIS begins with too."""
    categories = [
        {"id": number, "name": name, "supercategory": ""}
        for name, number in dataset.classes.items()
    ]
    return opened_object(info={"description": SIGNATURE}, licenses=[], categories=categories)


def bbox(mask: Mask) -> list[int]:
    return [*mask.box[:2], *mask.box.size]


def file_name(annotation: Annotation, frame: int) -> str:
    return f"{annotation.stem}/{frame:05d}.jpg"


def _write(
    dataset: Dataset, group: Sequence[Annotation], path: Path, images: Path
) -> Iterator[None]:
    with created(path) as file:
        file.write(heading(dataset))
        with json_list(file, "videos") as add:
            for place, each in enumerate(group, 1):
                add(json.dumps({"id": place, "name": each.stem}))
        with json_list(file, "images") as add:
            for image in _images(group):
                add(json.dumps(image))
        image_ids, ids = count(1), count(1)
        with json_list(file, "annotations") as add:
            for place, each in enumerate(group):
                for frame, masks in dataset.walk(each, images / each.stem):
                    image_id = next(image_ids)
                    for number, shown in masks.items():
                        if not shown.mask:
                            continue
                        said, track = each.objects[number], place * _TRACKS_PER_VIDEO + number
                        entry = {
                            "id": next(ids),
                            "image_id": image_id,
                            "category_id": dataset.class_id(said),
                            "segmentation": segmentation(shown.mask, *each.info.size),
                            "area": shown.mask.area,
                            "bbox": bbox(shown.mask),
                            "iscrowd": 0,
                            "track_id": track,
                            "object": number,
                            "name": said.name,
                            "attributes": {**said.said_on(frame), "track_id": track},
                        }
                        add(json.dumps(entry))
                    yield
        file.write("}\n")


def _images(group: Sequence[Annotation]) -> Iterator[dict[str, object]]:
    ids = count(1)
    for place, each in enumerate(group, 1):
        for frame in each.frames:
            yield {
                "id": next(ids),
                "file_name": file_name(each, frame),
                "width": each.info.width,
                "height": each.info.height,
                "video_id": place,
                "frame_id": frame,
            }
