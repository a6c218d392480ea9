"""From a file's shapes to objects, with their masks, absences and attributes."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, count, groupby, pairwise
from typing import NamedTuple

import numpy as np

from rotowalk import attributes, ranges
from rotowalk.attributes import Description, FrameAttribute, default_name
from rotowalk.errors import BadAnnotations
from rotowalk.formats.readers.numbering import frames_of
from rotowalk.formats.readers.reading import INTERPOLATED, Reading, Shape, Traits
from rotowalk.masks import MAX_OBJECT, Box, Mask
from rotowalk.ranges import Ranges

_LONGEST_TEXT = 255
_MOST_ATTRIBUTES = 100
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]+")


class Mark(NamedTuple):
    frame: int
    object: int
    shape: bytes | Box
    """A packed mask, or a box to outline."""
    score: float | None = None


@dataclass(frozen=True)
class Imported:
    format: str
    objects: Mapping[int, Description]
    marks: Sequence[Mark]
    """By frame, and on one frame from the lowest to the one on top."""
    absences: Mapping[int, Ranges]
    notes: Sequence[str]
    """What was dropped, flattened or assumed."""

    def beside(self, taken: Collection[int]) -> Imported:
        """With other numbers for those that are taken."""
        free = (k for k in count(1) if k not in taken and k not in self.objects)
        new = {k: next(free) if k in taken else k for k in self.objects}
        _check_count(max(new.values()))
        moved = [f"{k} as {to}" for k, to in new.items() if k != to]
        notes = [f"objects whose numbers are taken get others: {', '.join(moved)}"] * bool(moved)
        objects = {}
        for k, each in self.objects.items():
            name = default_name(new[k]) if each.name == default_name(k) else each.name
            objects[new[k]] = replace(each, number=new[k], name=name)
        return Imported(
            self.format,
            objects,
            [mark._replace(object=new[mark.object]) for mark in self.marks],
            {new[k]: pairs for k, pairs in self.absences.items()},
            [*self.notes, *notes],
        )

    def within(self, frames: range) -> Imported:
        """Without the marks on other frames, and without the objects that then have none."""
        if not (marks := [mark for mark in self.marks if mark.frame in frames]):
            raise BadAnnotations("none of the annotations is on a frame that the session covers")
        left, lost = {mark.object for mark in marks}, len(self.marks) - len(marks)
        notes = [f"shapes on frames that the session does not cover, dropped: {lost:,}"]
        objects = {k: each for k, each in self.objects.items() if k in left}
        absences = {k: self.absences[k] for k in objects}
        return Imported(self.format, objects, marks, absences, [*self.notes, *notes * bool(lost)])


def assemble(reading: Reading) -> Imported:
    if not reading.shapes:
        dropped = "".join(f"; {loss}: {n}" for loss, n in reading.losses.items())
        raise BadAnnotations(f"it has no mask, polygon or box for this video{dropped}")
    frames, notes = frames_of(reading), list[str]()
    first = min(frames, key=frames.__getitem__)
    if isinstance(first, str):
        notes.append(f"{first!r} is taken for frame {frames[first]}")
    shapes = sorted(reading.shapes, key=lambda shape: frames[shape.picture])
    by_frame = {n: list(group) for n, group in groupby(shapes, lambda s: frames[s.picture])}
    by_frame = _linked(by_frame, reading)
    numbers = _numbers([shape.traits.track for group in by_frame.values() for shape in group])

    marks: list[Mark] = []
    said: dict[int, dict[int, Traits]] = defaultdict(dict)
    seen = defaultdict(set)
    for frame, group in by_frame.items():
        here: dict[int, Mark] = {}
        for _, shape, traits in group:
            seen[number := numbers[traits.track]].add(frame)
            if traits.interpolated and said[number]:
                reading.losses[INTERPOLATED] += 1
                continue
            joined = _joined(here[number].shape, shape, reading) if number in here else shape
            here[number], said[number][frame] = Mark(frame, number, joined, traits.score), traits
        marks += here.values()
        _count_overlaps(list(here.values()), reading)

    listed, shift = sorted({*frames.values()}), reading.target.offset or 0
    if not reading.complete:  # Whoever labelled it may have stopped part of the way.
        listed = listed[listed.index(min(by_frame)) : listed.index(max(by_frame)) + 1]
    absences = {}
    for track, number in numbers.items():
        if track in reading.absences:
            gone = [
                (max(0, a + shift), min(b + shift, ranges.END)) for a, b in reading.absences[track]
            ]
        else:
            gone = _implied_absences(listed, seen[number], reading.complete)
        absences[number] = ranges.subtract(gone, ranges.of_frames(seen[number]))
    objects = {number: _describe(number, said[number], reading) for number in sorted(said)}
    notes += [f"{loss}: {n:,}" for loss, n in reading.losses.items()]
    return Imported(reading.format, objects, marks, absences, notes)


def _check_count(objects: int) -> None:
    if objects > MAX_OBJECT:
        raise BadAnnotations(f"that makes {objects} objects, and a session can have {MAX_OBJECT}")


def _numbers(tracks: Sequence[Hashable]) -> dict[Hashable, int]:
    distinct = dict.fromkeys(tracks)
    _check_count(len(distinct))
    kept = {each: each for each in distinct if isinstance(each, int) and 1 <= each <= MAX_OBJECT}
    if len(kept) == len(distinct):
        return dict[Hashable, int](kept.items())
    if all(isinstance(each, int) for each in distinct):
        distinct = dict.fromkeys(sorted(distinct, key=lambda each: int(str(each))))
    return {each: number for number, each in enumerate(distinct, 1)}


def _box_of(mark: bytes | Box) -> Box:
    return mark if isinstance(mark, Box) else Mask.from_bytes(mark).box


def _linked(by_frame: dict[int, list[Shape]], reading: Reading) -> dict[int, list[Shape]]:
    """Give a track to the shapes without one: that of their class which was last seen nearest."""
    from scipy.optimize import linear_sum_assignment  # Slow to import.

    places: dict[str | None, list[tuple[float, float]]] = defaultdict(list)
    for group in by_frame.values():
        reading.alive()
        loose = defaultdict(list)
        for index, shape in enumerate(group):
            if shape.traits.track is None:
                loose[shape.traits.category].append(index)
        for category, indices in loose.items():
            _check_count(len(indices))
            last, now = places[category], [_box_of(group[i].mark).centre for i in indices]
            gaps = np.linalg.norm(
                np.reshape(now, (-1, 1, 2)) - np.reshape(last, (1, -1, 2)), axis=2
            )
            matched = dict(
                zip(*(each.tolist() for each in linear_sum_assignment(gaps)), strict=True)
            )
            if len(last) > 1 or (last and len(now) > 1):
                reading.losses["shapes without a track id, linked by place"] += len(now)
            for place, index in enumerate(indices):
                track = matched.get(place, len(last))
                last[track : track + 1] = [now[place]]
                traits = group[index].traits._replace(track=("linked", category, track))
                group[index] = group[index]._replace(traits=traits)
    return by_frame


def _joined(one: bytes | Box, other: bytes | Box, reading: Reading) -> bytes | Box:
    reading.losses["shapes of one object on one frame, joined"] += 1
    if isinstance(one, Box):
        return Box.around([one, other]) if isinstance(other, Box) else other
    if isinstance(other, Box):
        return one
    return (Mask.from_bytes(one) | Mask.from_bytes(other)).to_bytes()


def _count_overlaps(marks: Sequence[Mark], reading: Reading) -> None:
    reading.alive()
    packed = [mark.shape for mark in marks if isinstance(mark.shape, bytes)]
    masks = map(Mask.from_bytes, packed if len(packed) > 1 else ())
    if any(one.box.within(other.box).area and one & other for one, other in combinations(masks, 2)):
        reading.losses["frames where objects overlap, of which exports keep the upper"] += 1


def _implied_absences(listed: Sequence[int], marked: Collection[int], complete: bool) -> Ranges:
    """An object that is drawn on two pictures in a row is drawn wherever it can be seen."""
    if not (complete or any(a in marked and b in marked for a, b in pairwise(listed))):
        return []
    runs = (list(run) for seen, run in groupby(listed, marked.__contains__) if not seen)
    return [(run[0], run[-1] + 1) for run in runs]


def _text(value: object) -> str:
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value)
    return _NOT_TEXT.sub(" ", text).strip()[:_LONGEST_TEXT]


def _describe(number: int, said: Mapping[int, Traits], reading: Reading) -> Description:
    """An attribute with one value on all of its shapes is the object's own."""
    spans: dict[str, list[FrameAttribute]] = defaultdict(list)
    for frame, until in pairwise([*said, max(said) + 1]):
        for key, value in said[frame].attributes.items():
            if (name := _text(key)) and (text := _text(value)):
                spans[name].append(FrameAttribute(name, text, frame, until))
    if len(spans) > _MOST_ATTRIBUTES:
        raise BadAnnotations(f"an object has more than {_MOST_ATTRIBUTES} attributes")
    steady = {
        name: parts[0].value
        for name, parts in spans.items()
        if len(parts) == len(said) and len({part.value for part in parts}) == 1
    }
    changing = (part for name, parts in spans.items() if name not in steady for part in parts)
    first = next(iter(said.values()))
    if any(traits.category != first.category for traits in said.values()):
        reading.losses["objects that change their class, given the first"] += 1
    name, category = _text(first.name) or default_name(number), _text(first.category) or None
    return Description(
        number, name, category, None, steady, attributes.within(changing, ranges.ALL)
    )
