"""The --mask, --click, --box and --frames options, from their text to keyframes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rotowalk.engines.engine import Engine
from rotowalk.errors import BadInput, BadMask, NoKeyframe
from rotowalk.formats.mask_png import read_labels
from rotowalk.keyframes import Keyframe, Point, Prompt, marks_in
from rotowalk.masks import MAX_OBJECT, Box, Mask
from rotowalk.video.source import VideoInfo

_NUMBER = r"\s*(-?\d{1,9}(?:\.\d*)?)\s*"


@dataclass(frozen=True)
class Marks:
    """The options' values. Reading them needs no video, so a typing mistake is found at once."""

    masks: list[tuple[int, Path]]
    clicks: list[tuple[int, int, Point]]
    boxes: list[tuple[int, int, Box]]

    @classmethod
    def parse(cls, masks: Sequence[str], clicks: Sequence[str], boxes: Sequence[str]) -> Marks:
        if not (masks or clicks or boxes):
            raise NoKeyframe("there is no keyframe to track from: give --mask, --click or --box")
        spots = [_place("--click", "X,Y", text) for text in clicks]
        corners = [_place("--box", "X0,Y0,X1,Y1", text) for text in boxes]
        return cls(
            [_mask_file(text) for text in masks],
            [(frame, number, Point(x, y)) for frame, number, (x, y) in spots],
            [(frame, number, Box(*values)) for frame, number, values in corners],
        )

    def keyframes(self, engine: Engine, info: VideoInfo) -> list[Keyframe]:
        """Clicks correct the mask or the box that their object has on their frame."""
        given: list[tuple[int, int, Mask | Prompt]] = [
            (frame, number, mark)
            for frame, path in self.masks
            for number, mark in _read_marks(path, info).items()
        ]
        given += [(frame, number, Prompt(box=box)) for frame, number, box in self.boxes]
        marks: dict[tuple[int, int], Mask | Prompt] = {}
        for frame, number, mark in given:
            if (frame, number) in marks:
                raise BadInput(
                    f"object {number} has two masks or boxes on frame {frame}: "
                    "give one, or number the second object, as in --box FRAME:X0,Y0,X1,Y1:2"
                )
            marks[frame, number] = mark

        clicks: dict[tuple[int, int], list[Point]] = defaultdict(list)
        for frame, number, point in self.clicks:
            clicks[frame, number].append(point)
        for (frame, number), points in clicks.items():
            mark = marks.get((frame, number), Prompt())
            prompt = mark if isinstance(mark, Prompt) else Prompt(base=mark)
            # A click on another object is a click beside this one.
            beside = [
                replace(point, include=False)
                for on, other, point in self.clicks
                if on == frame and other != number
            ]
            marks[frame, number] = replace(prompt, points=(*beside, *points))

        for frame, _ in marks:
            info.check_frame(frame)
        return [
            Keyframe(frame, number, mark if isinstance(mark, Mask) else engine.outline(frame, mark))
            for (frame, number), mark in marks.items()
        ]


def parse_frames(text: str, info: VideoInfo) -> range:
    """START:STOP[:STEP]. An end that is left out is the video's."""
    match = re.fullmatch(r"(\d{0,9}):(\d{0,9})(?::(\d{1,9}))?", text.replace(" ", ""))
    if match is None:
        raise BadInput(f"--frames {text!r} is not START:STOP[:STEP], such as 100:500 or 0:900:3")
    start, stop, step = int(match[1] or 0), int(match[2] or info.frames), int(match[3] or 1)
    info.check_frame(start)
    if stop <= start or step == 0:
        raise BadInput(f"--frames {text} has no frames: STOP must be past START, and STEP above 0")
    frames = range(start, stop, step)
    info.check_frame(frames[-1])
    return frames


def _mask_file(text: str) -> tuple[int, Path]:
    match = re.fullmatch(r"(-?\d{1,9}):(.+)", text)
    if match is None:
        raise BadInput(f"--mask {text!r} is not FRAME:PNG, such as 0:first.png")
    # After "0:", a shell leaves "~" as it is.
    path = Path(match[2]).expanduser()
    if not path.is_file():
        raise BadMask(f"{path}: there is no such file")
    return int(match[1]), path


def _read_marks(path: Path, info: VideoInfo) -> dict[int, Mask | Prompt]:
    try:
        marks = marks_in(read_labels(path.read_bytes(), info.width, info.height))
    except (BadMask, OSError) as error:
        raise BadMask(f"{path}: {error}") from error
    if not marks:
        raise BadMask(f"{path}: the mask shows no object")
    return marks


def _place(option: str, form: str, text: str) -> tuple[int, int, list[int]]:
    """The frame, the object and the coordinates in FRAME:form[:OBJECT]."""
    coordinates = ",".join([_NUMBER] * len(form.split(",")))
    match = re.fullmatch(rf"(-?\d{{1,9}}):{coordinates}(?::\s*(\d{{1,9}}))?", text)
    if match is None:
        raise BadInput(f"{option} {text!r} is not FRAME:{form}[:OBJECT]")
    frame, *values, number = match.groups("1")
    if not 1 <= int(number) <= MAX_OBJECT:
        raise BadInput(f"{option} {text}: objects are numbered from 1 to {MAX_OBJECT}")
    return int(frame), int(number), [int(float(value)) for value in values]
