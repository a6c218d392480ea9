"""CVAT for video 1.1.

CVAT keeps only the first keyframe of a track of masks. So each mask is a track of its own, which
ends on the next frame, and an object's tracks share a group.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from xml.sax.saxutils import escape

from rotowalk.attributes import Description
from rotowalk.formats.dataset import SIGNATURE, Annotation, Dataset, class_of
from rotowalk.formats.palette import default_colour
from rotowalk.formats.writers.text import created, is_signed
from rotowalk.masks import Shown

is_own = is_signed

NAME = "object_name"
"""The attribute that holds an object's name, for which CVAT has no place."""

OCCLUDED = "occluded"

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def write_file(dataset: Dataset, path: Path) -> Iterator[None]:
    return _write(dataset, dataset.annotations[0], path)


def write_folder(dataset: Dataset, folder: Path) -> Iterator[None]:
    """A folder for each video, which is what CVAT takes for one task."""
    for each in dataset.annotations:
        yield from _write(dataset, each, folder / each.split / each.stem / "annotations.xml")


def _write(dataset: Dataset, annotation: Annotation, path: Path) -> Iterator[None]:
    ids = count()
    with created(path) as file:
        file.write(f'<?xml version="1.0" encoding="utf-8"?>\n<!-- {SIGNATURE} -->\n')
        file.write(f"<annotations>\n<version>1.1</version>\n{_meta(dataset, annotation)}\n")
        for frame, masks in dataset.walk(annotation, path.parent / "images", "frame_{:06d}"):
            is_last = frame + 1 == annotation.info.frames
            for number, shown in masks.items():
                if shown.mask:
                    file.write(_track(next(ids), annotation.objects[number], shown, frame, is_last))
            yield
        file.write("</annotations>\n")


def _text(value: object) -> str:
    return escape(_NOT_XML.sub("\N{REPLACEMENT CHARACTER}", str(value)), {'"': "&quot;"})


def _fields(**values: object) -> str:
    return "".join(f"<{tag}>{_text(value)}</{tag}>" for tag, value in values.items())


def _meta(dataset: Dataset, annotation: Annotation) -> str:
    names: dict[str, set[str]] = defaultdict(set)
    for each in annotation.objects.values():
        names[class_of(each)].update(each.attribute_names)
    labels = ""
    for label, number in dataset.classes.items():
        attributes = "".join(
            "<attribute>"
            + _fields(name=name, mutable=True, input_type="text", default_value="", values="")
            + "</attribute>"
            for name in sorted({NAME, *names[label]} - {OCCLUDED})
        )
        about = _fields(name=label, color=default_colour(number).lower(), type="any")
        labels += f"<label>{about}<attributes>{attributes}</attributes></label>\n"
    info, frames = annotation.info, annotation.frames
    task = _fields(
        name=annotation.stem,
        size=info.frames,
        mode="interpolation",
        start_frame=0,
        stop_frame=info.frames - 1,
        source=annotation.name,
    )
    size = f"<original_size>{_fields(width=info.width, height=info.height)}</original_size>"
    # CVAT passes over this. It tells an import where a missing object is absent.
    labelled = _fields(labelled=f"{frames.start} {frames.stop} {frames.step}")
    return f"<meta><task>{task}{size}\n<labels>\n{labels}</labels></task>{labelled}</meta>"


def _track(track_id: int, said: Description, shown: Shown, frame: int, is_last: bool) -> str:
    box, runs = shown.mask.box, shown.mask.runs()
    if rest := box.area - sum(runs):
        runs.append(rest)
    attributes = {**said.said_on(frame), NAME: said.name}
    occluded = attributes.pop(OCCLUDED, "false").lower() not in ("false", "no", "0")
    shape = (
        f'keyframe="1" occluded="{occluded:d}" rle="{", ".join(map(str, runs))}" left="{box.x0}" '
        f'top="{box.y0}" width="{box.width}" height="{box.height}" z_order="0">'
    )
    shape += "".join(
        f'<attribute name="{_text(name)}">{_text(value)}</attribute>'
        for name, value in attributes.items()
    )
    ending = "" if is_last else f'<mask frame="{frame + 1}" outside="1" {shape}</mask>\n'
    source = "manual" if shown.keyframe else "auto"
    return (
        f'<track id="{track_id}" label="{_text(class_of(said))}" source="{source}" '
        f'group_id="{said.number}">\n<mask frame="{frame}" outside="0" {shape}</mask>\n'
        f"{ending}</track>\n"
    )
