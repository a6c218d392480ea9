"""Ultralytics' segments: a text file for each frame, with a class and a polygon on each line."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from rotowalk.formats.dataset import Dataset
from rotowalk.formats.polygons import outline
from rotowalk.formats.writers.text import created

_INSET = 0.25
"""A corner lies this far into its pixel, so readers that round and that truncate both find it."""

_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def write_folder(dataset: Dataset, folder: Path) -> Iterator[None]:
    for each in dataset.annotations:
        (labels := folder / "labels" / each.split).mkdir(parents=True, exist_ok=True)
        name = f"{each.stem}_{{:05d}}"
        for frame, masks in dataset.walk(each, folder / "images" / each.split, name):
            lines = []
            for number, (mask, *_) in masks.items():
                if mask:
                    corners = ((outline(mask) + _INSET) / each.info.size).ravel().tolist()
                    kind = dataset.class_id(each.objects[number]) - 1
                    lines.append(f"{kind}{' %.6f' * len(corners) % tuple(corners)}\n")
            (labels / f"{name.format(frame)}.txt").write_bytes("".join(lines).encode())
            yield
    splits = {name: name for name in dataset.splits}
    with created(folder / "data.yaml") as file:
        # Training needs both of these.
        for name, used in (dict.fromkeys(("train", "val"), next(iter(splits))) | splits).items():
            file.write(f"{name}: images/{used}\n")
        file.write("names:\n")
        file.writelines(f"  {n - 1}: {_quoted(name)}\n" for name, n in dataset.classes.items())


def _quoted(text: str) -> str:
    """YAML reads a JSON string, except for surrogate pairs and these characters as they are."""
    quoted = json.dumps(text, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)
