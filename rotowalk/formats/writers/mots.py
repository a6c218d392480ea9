"""KITTI MOTS: a line for each mask, with the frame, id, class, height, width and run lengths."""

from collections.abc import Iterator
from pathlib import Path

from rotowalk.formats.dataset import Dataset, class_of
from rotowalk.formats.run_lengths import compress, counts_of
from rotowalk.formats.writers.text import created, write_json

_IGNORED = 10
"""Readers take this class for a region to ignore, so the numbering passes over it."""


def write_folder(dataset: Dataset, folder: Path) -> Iterator[None]:
    classes = {name: n + (n >= _IGNORED) for name, n in dataset.classes.items()}
    write_json(folder / "classes.json", classes)
    for each in dataset.annotations:
        width, height = each.info.size
        with created(folder / "instances_txt" / f"{each.stem}.txt") as file:
            for frame, masks in dataset.walk(each, folder / "images" / each.stem, "{:06d}"):
                for number, (mask, *_) in masks.items():
                    if mask:
                        kind = classes[class_of(each.objects[number])]
                        runs = compress(counts_of(mask, width, height))
                        print(frame, kind * 1000 + number, kind, height, width, runs, file=file)
                yield
    for split, group in dataset.splits.items():
        with created(folder / f"{split}.seqmap") as file:
            for each in group:
                print(each.stem, "empty", f"{each.frames[0]:06d} {each.frames[-1]:06d}", file=file)
