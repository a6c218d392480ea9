"""Measurements: a row for each object on each frame."""

import csv
import math
from collections.abc import Iterator, Mapping
from pathlib import Path

import cv2
import numpy as np

from rotowalk.formats.dataset import Annotation, Dataset, class_of
from rotowalk.formats.writers.text import created
from rotowalk.masks import Mask

COLUMNS = (
    *("video", "frame", "time", "object", "name", "class", "visible", "area", "x", "y"),
    *("x0", "y0", "x1", "y1", "orientation", "speed", "confidence", "source", "unit"),
)

_ENCODING = "utf-8-sig"
"""Without the mark, Excel misreads every letter beyond ASCII."""

_FORMULA = "=", "+", "-", "@", "\t", "\r"

type Row = Mapping[str, object]


def write_file(dataset: Dataset, path: Path) -> Iterator[None]:
    objects = (each for one in dataset.annotations for each in one.objects.values())
    extra = sorted({f"attribute:{name}" for each in objects for name in each.attribute_names})
    scale, unit = dataset.options.scale or 1, dataset.options.unit or "px"
    with created(path, _ENCODING) as file:
        table = csv.DictWriter(file, [*COLUMNS, *extra])
        table.writeheader()
        for each in dataset.annotations:
            for rows in _rows(each, scale):
                table.writerows(_cells({**row, "unit": unit}) for row in rows)
                yield


def write_folder(dataset: Dataset, folder: Path) -> Iterator[None]:
    return write_file(dataset, folder / "measurements.csv")


def is_own(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(1000).startswith(",".join(COLUMNS).encode(_ENCODING))


def measure(mask: Mask, scale: float) -> dict[str, float]:
    """From its moments. The orientation is the long axis's, in degrees clockwise from x."""
    moments = cv2.moments(np.ascontiguousarray(mask.pixels).view(np.uint8), binaryImage=True)
    area, angle = moments["m00"], math.atan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"])
    return {
        "area": area * scale**2,
        "x": (mask.box.x0 + moments["m10"] / area) * scale,
        "y": (mask.box.y0 + moments["m01"] / area) * scale,
        **{name: edge * scale for name, edge in mask.box._asdict().items()},
        "orientation": round(math.degrees(angle) / 2, 3),
    }


def _rows(annotation: Annotation, scale: float) -> Iterator[list[Row]]:
    before: dict[int, tuple[float, float, float]] = {}
    with annotation.video() as video:
        for frame, masks in annotation.numbered():
            time, rows, now = video.time(frame), list[Row](), {}
            for number, said in annotation.objects.items():
                row: dict[str, object] = {
                    "video": annotation.stem,
                    "frame": frame,
                    "time": round(time, 6),
                    "object": number,
                    "name": said.name,
                    "class": class_of(said),
                    "visible": False,
                    "area": 0,
                    "source": "absent",
                    **{f"attribute:{name}": value for name, value in said.said_on(frame).items()},
                }
                if shown := masks.get(number):
                    row["source"] = "keyframe" if shown.keyframe else "computed"
                    row["confidence"] = round(shown.confidence, 4)
                if shown and shown.mask:
                    found = measure(shown.mask, scale)
                    now[number] = time, found["x"], found["y"]
                    if number in before:
                        then, *place = before[number]
                        found["speed"] = math.dist(place, now[number][1:]) / (time - then)
                    row |= {name: float(f"{value:.9g}") for name, value in found.items()}
                    row["visible"] = True
                rows.append(row)
            before = now
            yield rows


def _cells(row: Row) -> Row:
    """A spreadsheet would run text that begins like a formula. A plain number is harmless."""
    return {name: f"'{value}" if _is_formula(value) else value for name, value in row.items()}


def _is_formula(value: object) -> bool:
    return (
        isinstance(value, str)
        and value.lstrip(" ").startswith(_FORMULA)
        and not value.removeprefix("-").replace(".", "", 1).isdecimal()
    )
