"""CVAT 1.1, for video and for images."""

from collections.abc import Hashable, Iterator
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
from rotowalk.formats.readers.reading import Clip, Reading, Traits
from rotowalk.formats.writers.cvat import NAME, OCCLUDED
from rotowalk.masks import Box, Mask

_ELLIPSE_CORNERS = 180

type Placed = tuple[int, Element, Traits]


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
        placed = [each for track in root.iterfind("track") for each in _track(track, reading)]
        placed += [each for image in root.iterfind("image") for each in _image(image, reading)]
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


def _track(track: Element, reading: Reading) -> Iterator[Placed]:
    drawn = (each for each in track if each.tag != "attribute")
    shapes = sorted(drawn, key=lambda shape: int(shape.attrib["frame"]))
    frames = [int(shape.attrib["frame"]) for shape in shapes]
    outside = [shape.get("outside") == "1" for shape in shapes]
    group, label = int(track.get("group_id", 0)), track.get("label")
    # CVAT cannot interpolate masks, so an object is often a group of tracks that last one frame.
    brief = outside == [False] or (outside == [False, True] and frames[1] == frames[0] + 1)
    key: Hashable = group if group and brief else None if brief else ("track", track.get("id"))
    traits = _with_attributes(Traits(key, label), track)
    for shape, gone, (frame, until) in zip(
        shapes, outside, pairwise([*frames, ranges.END]), strict=True
    ):
        if gone:
            reading.absences[key] += [(frame, until)] * (not brief)
        elif shape.get("keyframe", "1") == "1":
            yield frame, shape, traits
        else:
            reading.losses["shapes that CVAT interpolated, left to tracking"] += 1


def _image(image: Element, reading: Reading) -> Iterator[Placed]:
    frame = int(image.attrib["id"])
    reading.check_size(int(image.get("width", 0)), int(image.get("height", 0)))
    reading.pictures.add(frame)
    return ((frame, shape, Traits(None, shape.get("label"))) for shape in image)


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
            return polygons.fill(values("cx", "cy") + _turned(rim, shape), reading.frame)
        case "box":
            low, high = values("xtl", "ytl"), values("xbr", "ybr")
            half = (high - low) / 2
            reach = np.abs(_turned(np.array([half, half * [1, -1]]), shape)).max(axis=0)
            return reading.box(*(low + half - reach), *(low + half + reach))
    reading.losses[f"shapes of the kind {shape.tag[:20]!r}, dropped"] += 1
    return None


def _turned(points: Floats, shape: Element) -> Floats:
    """Clockwise by the shape's rotation."""
    angle = np.radians(float(shape.get("rotation", 0)))
    return np.asarray(points @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
