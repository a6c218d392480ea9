"""Clicks, boxes and masks as a person gives them all at once, to a command, a call or a request."""

import math
import operator
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from rotowalk.arrays import Bools, Ints
from rotowalk.errors import BadInput, BadMask
from rotowalk.formats.mask_png import read_labels, write_labels
from rotowalk.keyframes import Point, Prompt, marks_in
from rotowalk.masks import MAX_OBJECT, UNKNOWN, Box, Mask
from rotowalk.video.source import VideoInfo

type MaskSource = str | PathLike[str] | Bools | Ints
"""A PNG file, or an array of object numbers or of booleans."""

type Place = tuple[int, int]
"""A frame and an object."""

type Numbers = Iterable[Sequence[float]]

_NUMBER = r"\s*(-?\d{1,9}(?:\.\d*)?)\s*"


@dataclass(frozen=True)
class Marks:
    """Reading them needs no video, so a typing mistake is found at once."""

    clicks: Sequence[tuple[Place, Point]] = ()
    boxes: Sequence[tuple[Place, Box]] = ()
    masks: Sequence[tuple[int, MaskSource]] = ()

    @classmethod
    def of(cls, clicks: Numbers, boxes: Numbers, masks: Iterable[tuple[int, MaskSource]]) -> Self:
        """From (frame, x, y) and (frame, x0, y0, x1, y1), each with an object at the end or not."""
        spots = (_placed("click", "x, y", each) for each in clicks)
        corners = (_placed("box", "x0, y0, x1, y1", each) for each in boxes)
        masks = [(operator.index(frame), source) for frame, source in masks]
        for _, source in masks:
            if not (isinstance(source, np.ndarray) or Path(source).is_file()):
                raise BadMask(f"{source}: there is no such file")
        return cls(
            [(place, Point(x, y)) for place, (x, y) in spots],
            [(place, Box(*values)) for place, values in corners],
            masks,
        )

    @classmethod
    def parse(cls, clicks: Iterable[str], boxes: Iterable[str], masks: Iterable[str] = ()) -> Self:
        """From FRAME:X,Y[:OBJECT], FRAME:X0,Y0,X1,Y1[:OBJECT] and FRAME:PNG."""
        return cls.of(
            [_numbers("click", "X,Y", text) for text in clicks],
            [_numbers("box", "X0,Y0,X1,Y1", text) for text in boxes],
            map(_mask_file, masks),
        )

    def __bool__(self) -> bool:
        return bool(self.clicks or self.boxes or self.masks)

    def prompts(self) -> dict[Place, Prompt]:
        """Of the clicks and the boxes."""
        return {place: mark for place, mark in self._over([]).items() if isinstance(mark, Prompt)}

    def on(self, info: VideoInfo, under: dict[Place, Mask | Prompt]) -> dict[Place, Mask | Prompt]:
        """Clicks correct what their object has on their frame. The rest replace those `under`."""
        drawn = [
            ((frame, number), mark)
            for frame, source in self.masks
            for number, mark in _read_marks(source, info).items()
        ]
        marks = self._over(drawn, under)
        for frame, _ in marks:
            info.check_frame(frame)
        return marks

    def _over(
        self,
        drawn: Sequence[tuple[Place, Mask | Prompt]],
        under: dict[Place, Mask | Prompt] | None = None,
    ) -> dict[Place, Mask | Prompt]:
        marks: dict[Place, Mask | Prompt] = {}
        for place, mark in [*drawn, *((place, Prompt(box=box)) for place, box in self.boxes)]:
            if place in marks:
                raise BadInput(
                    f"object {place[1]} has two masks or boxes on frame {place[0]}: "
                    "give one, or give the second object its own number"
                )
            marks[place] = mark
        marks = (under or {}) | marks
        clicks: dict[int, list[tuple[int, Point]]] = defaultdict(list)
        for (frame, number), point in self.clicks:
            clicks[frame].append((number, point))
        for frame, number in dict(self.clicks):
            mark = marks.get((frame, number), Prompt())
            prompt = mark if isinstance(mark, Prompt) else Prompt(base=mark or None)
            # A click on another object is a click beside this one.
            beside = [replace(point, include=False) for k, point in clicks[frame] if k != number]
            own = [point for k, point in clicks[frame] if k == number]
            marks[frame, number] = replace(prompt, points=(*beside, *own))
        return marks


def png_of(source: MaskSource) -> bytes:
    if not isinstance(source, np.ndarray):
        try:
            return Path(source).read_bytes()
        except OSError as error:
            raise BadMask(f"{source}: {error.strerror}") from error
    if source.ndim != 2 or not source.size or source.dtype.kind not in "biu":
        raise BadMask(
            f"a mask must be a (height, width) array of whole numbers or booleans, "
            f"not {source.dtype} of shape {source.shape}"
        )
    if not 0 <= source.min() <= source.max() <= UNKNOWN:
        raise BadMask(f"a mask's values must be 0, or object numbers from 1 to {MAX_OBJECT}")
    black_and_white = ((source == 0) | (source == UNKNOWN)).all()
    return write_labels((source > 0 if black_and_white else source).astype(np.uint8))


def _read_marks(source: MaskSource, info: VideoInfo) -> dict[int, Mask | Prompt]:
    png, name = png_of(source), "" if isinstance(source, np.ndarray) else f"{source}: "
    try:
        marks = marks_in(read_labels(png, *info.size))
    except BadMask as error:
        raise BadMask(f"{name}{error}") from error
    if not marks:
        raise BadMask(f"{name}the mask shows no object")
    return marks


def _mask_file(text: str) -> tuple[int, Path]:
    match = re.fullmatch(r"(-?\d{1,9}):(.+)", text)
    if match is None:
        raise BadInput(f"the mask {text!r} is not FRAME:PNG, such as 0:first.png")
    return int(match[1]), Path(match[2]).expanduser()  # After "0:", a shell leaves "~" as it is.


def _numbers(kind: str, form: str, text: str) -> list[float]:
    coordinates = ",".join([_NUMBER] * len(form.split(",")))
    match = re.fullmatch(rf"(-?\d{{1,9}}):{coordinates}(?::\s*(\d{{1,9}}))?", text)
    if match is None:
        raise BadInput(f"the {kind} {text!r} is not FRAME:{form}[:OBJECT]")
    return list(map(float, match.groups("1")))


def _placed(kind: str, form: str, given: Sequence[float]) -> tuple[Place, list[int]]:
    size = len(form.split(","))
    try:
        frame, *values = map(math.floor, given)
    except TypeError, ValueError, OverflowError:
        values = []
    if len(values) not in (size, size + 1):
        raise BadInput(f"a {kind} is (frame, {form}), and perhaps an object, not {given!r}")
    if not 1 <= (number := [*values, 1][size]) <= MAX_OBJECT:
        raise BadInput(f"there is no object {number}: they are numbered from 1 to {MAX_OBJECT}")
    return (frame, number), values[:size]
