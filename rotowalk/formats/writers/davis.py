"""The DAVIS layout: an indexed PNG for each frame, named by its number."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from rotowalk.errors import BadDestination
from rotowalk.formats.dataset import Annotation, Dataset
from rotowalk.formats.destination import filling
from rotowalk.formats.mask_png import is_own_mask, write_labels
from rotowalk.formats.writers.text import created, write_json
from rotowalk.video.listing import is_image_name

_MASK_NAME = re.compile(r"[0-9]{5,}\.png", re.IGNORECASE)


def write_alone(annotation: Annotation, path: Path) -> Iterator[None]:
    """Nothing but the masks, which can be watched as they arrive."""
    with filling(path) as folder:
        _check_destination(path, annotation)
        for frame, masks in annotation.numbered():
            draft = folder / ".draft"
            draft.write_bytes(write_labels(annotation.labels(masks)))
            draft.replace(folder / f"{frame:05d}.png")
            yield


def write_folder(dataset: Dataset, folder: Path) -> Iterator[None]:
    for each in dataset.annotations:
        (place := folder / "Annotations" / each.stem).mkdir(parents=True)
        for frame, masks in dataset.walk(each, folder / "JPEGImages" / each.stem):
            (place / f"{frame:05d}.png").write_bytes(write_labels(each.labels(masks)))
            yield
    for split, group in dataset.splits.items():
        with created(folder / "ImageSets" / f"{split}.txt") as file:
            file.writelines(f"{each.stem}\n" for each in group)
    # As YouTube-VOS has it.
    videos = {
        each.stem: {"objects": {k: asdict(said) for k, said in each.objects.items()}}
        for each in dataset.annotations
    }
    write_json(folder / "meta.json", {"videos": videos})


def _check_destination(folder: Path, annotation: Annotation) -> None:
    """Only Rotowalk's own masks may be replaced, and only if none of them would be left over."""
    if not folder.is_dir():
        raise BadDestination(f"{folder} is a file, but the davis format writes a folder")
    pictures = sorted(file for file in folder.iterdir() if is_image_name(file.name))
    masks = [file for file in pictures if _MASK_NAME.fullmatch(file.name)]
    if len(pictures) - len(masks) >= annotation.info.frames:
        raise BadDestination(
            f"{folder} seems to hold a video's frames, and masks would mix with them:"
            " choose another folder"
        )
    for file in masks:
        if not is_own_mask(file):
            raise BadDestination(
                f"{folder} already holds {file.name}, which is not a mask that Rotowalk wrote:"
                " choose another folder"
            )
        if int(file.stem) not in annotation.frames:
            raise BadDestination(
                f"{folder} holds masks of an earlier run that this one would not replace,"
                f" such as {file.name}: delete them, or choose another folder"
            )
