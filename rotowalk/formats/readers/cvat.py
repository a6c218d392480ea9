"""CVAT 1.1, for video and for images."""

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from xml.etree.ElementTree import Element, ParseError, fromstring

import numpy as np

from rotowalk import ranges
from rotowalk.arrays import Floats
from rotowalk.errors import BadAnnotations
from rotowalk.formats import polygons
from rotowalk.formats.dataset import SIGNATURE
from rotowalk.formats.readers.bundle import Bundle
from rotowalk.formats.readers.numbering import among_images, number_in
from rotowalk.formats.readers.reading import INTERPOLATED, Clip, Picture, Reading, Traits
from rotowalk.formats.writers.cvat import NAME, OCCLUDED
from rotowalk.masks import Box, Mask

_ELLIPSE_CORNERS = 180

type Placed = tuple[Picture, Element, Traits]


def clips(bundle: Bundle) -> Iterator[Clip]:
    for name in bundle.named(".xml"):
        content = bundle.read(name)
        if b"<annotations" not in content[:1000].replace(b"\0", b""):
            continue
        try:
            root = fromstring(content)
        except (ParseError, ValueError, LookupError) as error:
            raise BadAnnotations(f"{name or 'the file'} is not valid XML: {error}") from error
        if len(root.findall("meta/project/tasks/task")) > 1:
            raise BadAnnotations("this is a CVAT project of several tasks: export one task")
        title = root.findtext("meta//task/name") or str(bundle.paths[name].parent)
        yield Clip(title, "cvat", partial(_read, root, SIGNATURE.encode() in content[:100]))


def _read(root: Element, own: bool, reading: Reading) -> None:
    try:
        if (size := root.find("meta//original_size")) is not None:
            reading.check_size(*(int(size.findtext(side) or 0) for side in ("width", "height")))
        filtered = re.search(r"step\s*=\s*(\d+)", root.findtext("meta//frame_filter") or "")
        step = int(filtered[1]) if filtered else 1
        placed = [each for track in root.iterfind("track") for each in _track(track, step, reading)]
        placed += _images(root.findall("image"), reading)
        for frame, shape, traits in sorted(placed, key=lambda p: int(p[1].get("z_order", 0))):
            if (mark := _mark(shape, reading)) is not None:
                reading.add(frame, mark, _with_attributes(traits, shape))
        if own and (listed := root.findtext("meta/labelled")):
            start, stop, step = map(int, listed.split())
            reading.pictures.update(range(start, min(stop, reading.target.info.frames), step))
            reading.complete = True
    except KeyError as error:
        raise BadAnnotations(f"a shape in the XML lacks its {error}") from error
    except (ValueError, OverflowError) as error:
        raise BadAnnotations(f"a number in the XML is wrong: {error}") from error


def _track(track: Element, step: int, reading: Reading) -> Iterator[Placed]:
    drawn = (each for each in track if each.tag != "attribute")
    shapes = sorted(drawn, key=lambda shape: int(shape.attrib["frame"]))
    frames = [int(shape.attrib["frame"]) for shape in shapes]
    outside = [shape.get("outside") == "1" for shape in shapes]
    group, label = int(track.get("group_id", 0)), track.get("label")
    # CVAT cannot interpolate masks, so an object is often a group of tracks that last one frame.
    brief = outside == [False] or (outside == [False, True] and frames[1] == frames[0] + step)
    key: Hashable = group if group and brief else None if brief else ("track", track.get("id"))
    traits = _with_attributes(Traits(key, label), track)
    for shape, gone, (frame, until) in zip(
        shapes, outside, pairwise([*frames, ranges.END]), strict=True
    ):
        if not brief:
            reading.absences[key] += [(frame, until)] * gone
        if not gone and shape.get("keyframe", "1") == "1":
            yield frame, shape, traits
        elif not gone:
            reading.losses[INTERPOLATED] += 1


def _images(images: Sequence[Element], reading: Reading) -> Iterator[Placed]:
    """An id is the place in CVAT's task, whose images may be a selection, in another order."""
    names, ids = (
        [each.get("name", "") for each in images],
        [int(each.attrib["id"]) for each in images],
    )
    numbers = [*map(number_in, names)]
    by_name = among_images(names, reading.target.images) or (None not in numbers and numbers != ids)
    pictures: Sequence[Picture] = names if by_name else ids
    for image, picture in zip(images, pictures, strict=True):
        reading.check_size(int(image.get("width", 0)), int(image.get("height", 0)))
        reading.pictures.add(picture)
        yield from ((picture, shape, Traits(None, shape.get("label"))) for shape in image)


def _with_attributes(traits: Traits, element: Element) -> Traits:
    said = {each.attrib["name"]: each.text for each in element.iterfind("attribute")}
    if element.get(OCCLUDED) == "1":
        said[OCCLUDED] = "true"
    track, name = said.pop("track_id", None), said.pop(NAME, None)
    return traits._replace(
        track=traits.track or (track and ("id", track)),
        name=name or traits.name,
        attributes={**traits.attributes, **said},
    )


def _mark(shape: Element, reading: Reading) -> Mask | Box | None:
    def values(*names: str) -> Floats:
        return np.array([float(shape.attrib[name]) for name in names])

    turn = float(shape.get("rotation", 0))
    match shape.tag:
        case "mask":
            left, top, width, height = map(int, values("left", "top", "width", "height"))
            box = Box(left, top, left + width, top + height)
            if not 0 < box.area <= 4 * reading.frame.area or width < 0:
                raise BadAnnotations(f"a mask of {width}x{height} does not fit the video")
            runs = list(map(int, shape.attrib["rle"].split(",")))
            return Mask.from_runs(box, runs).within(reading.frame)
        case "polygon":
            corners = [corner.split(",") for corner in shape.attrib["points"].split(";")]
            return polygons.fill(np.array(corners, float).reshape(-1, 2), reading.frame)
        case "ellipse":
            angles = np.linspace(0, 2 * np.pi, _ELLIPSE_CORNERS, endpoint=False)
            rim = np.column_stack([np.cos(angles), np.sin(angles)]) * values("rx", "ry")
            return polygons.fill(values("cx", "cy") + polygons.turned(rim, turn), reading.frame)
        case "box":
            return reading.box(values("xtl", "ytl", "xbr", "ybr").tolist(), turn)
    reading.losses[f"shapes of the kind {shape.tag[:20]!r}, dropped"] += 1
    return None
