"""YouTube-VIS: for each object, lists with an entry for every frame."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import IO

from rotowalk.formats.dataset import Annotation, Dataset, Frame
from rotowalk.formats.run_lengths import counts_of
from rotowalk.formats.writers.coco import bbox, file_name, heading
from rotowalk.formats.writers.text import created, is_signed, json_list, opened_object

is_own = is_signed

_LISTS = "segmentations", "bboxes", "areas", "frame_attributes"


def write_file(dataset: Dataset, path: Path) -> Iterator[None]:
    return _write(dataset, dataset.annotations, path)


def write_folder(dataset: Dataset, folder: Path) -> Iterator[None]:
    for split, group in dataset.splits.items():
        yield from _write(dataset, group, folder / split / "instances.json")


def _write(dataset: Dataset, group: Sequence[Annotation], path: Path) -> Iterator[None]:
    with created(path) as file:
        file.write(heading(dataset))
        with json_list(file, "videos") as add:
            for place, each in enumerate(group, 1):
                add(opened_object(id=place, **_size(each)))
                with json_list(file, "file_names") as add_name:
                    for frame in each.frames:
                        add_name(json.dumps(file_name(each, frame)))
                file.write("}")
        ids = count(1)
        with json_list(file, "annotations") as add:
            for place, each in enumerate(group, 1):
                # Masks come by frame and go by object. With no name, SQLite uses a temporary file.
                with closing(sqlite3.connect("")) as spool:
                    frames = dataset.walk(each, path.parent / "JPEGImages" / each.stem)
                    yield from _spool(spool, each, frames)
                    for number, said in each.objects.items():
                        entry = opened_object(
                            id=next(ids),
                            video_id=place,
                            category_id=dataset.class_id(said),
                            iscrowd=0,
                            **_size(each),
                            object=number,
                            name=said.name,
                            attributes=said.attributes,
                        )
                        add(entry)
                        _finish_object(file, spool, number)
        file.write("}\n")


def _size(annotation: Annotation) -> dict[str, int]:
    width, height = annotation.info.size
    return {"width": width, "height": height, "length": len(annotation.frames)}


def _spool(
    spool: sqlite3.Connection, annotation: Annotation, frames: Iterator[Frame]
) -> Iterator[None]:
    spool.execute(f"CREATE TABLE entries (object, {', '.join(_LISTS)})")
    spool.execute("CREATE INDEX by_object ON entries (object)")
    for frame, masks in frames:
        for number, said in annotation.objects.items():
            entries: Sequence[object] = [None] * len(_LISTS)
            if number in masks and (mask := masks[number].mask):
                # Readers of this format take only uncompressed counts.
                runs = {
                    "size": annotation.info.size[::-1],
                    "counts": counts_of(mask, *annotation.info.size),
                }
                entries = runs, bbox(mask), mask.area, said.changing_on(frame)
            row = number, *map(json.dumps, entries)
            spool.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", row)
        yield


def _finish_object(file: IO[str], spool: sqlite3.Connection, number: int) -> None:
    for name in _LISTS:
        query = f"SELECT {name} FROM entries WHERE object = ? ORDER BY rowid"
        with json_list(file, name) as add:
            for (entry,) in spool.execute(query, [number]):
                add(entry)
    file.write("}")
