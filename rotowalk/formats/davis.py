"""The DAVIS layout: a folder with an indexed PNG for each frame, named by its number."""

import re
from collections.abc import Iterator
from pathlib import Path

from rotowalk.formats.annotation import Annotation
from rotowalk.formats.destination import BadDestination, filling
from rotowalk.formats.mask_png import is_own_mask, write_labels
from rotowalk.video.listing import is_image_name

_MASK_NAME = re.compile(r"[0-9]{5,}\.png", re.IGNORECASE)


def write(annotation: Annotation, path: Path) -> Iterator[int]:
    with filling(path) as folder:
        _check_destination(path, annotation)
        for done, (frame, labels) in enumerate(annotation.numbered(), 1):
            draft = folder / ".draft"
            draft.write_bytes(write_labels(labels))
            draft.replace(folder / f"{frame:05d}.png")
            yield done


def _check_destination(folder: Path, annotation: Annotation) -> None:
    """Only Rotowalk's own masks may be replaced, and only if none of them would be left over."""
    if not folder.is_dir():
        raise BadDestination(f"{folder} is a file, but the davis format writes a folder")
    pictures = sorted(file for file in folder.iterdir() if is_image_name(file.name))
    masks = [file for file in pictures if _MASK_NAME.fullmatch(file.name)]
    if len(pictures) - len(masks) >= annotation.video.info.frames:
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
