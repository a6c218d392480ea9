"""Which of the video's frames each picture in a file is."""

import re
from pathlib import PurePosixPath

from rotowalk.errors import BadAnnotations
from rotowalk.formats.readers.reading import Picture, Reading

_LAST_NUMBER = re.compile(r"(?<!\d)(\d{1,18})\D*$")
_ROBOFLOW = re.compile(r"_\w{3,4}\.rf\.\w+$")


def frames_of(reading: Reading) -> dict[Picture, int]:
    target = reading.target
    if target.offset is None and not reading.own:
        places = {_stem(name): n for n, name in enumerate(target.images)}
        if all(isinstance(each, str) and _stem(each) in places for each in reading.pictures):
            return {each: places[_stem(str(each))] for each in reading.pictures}
    numbers = {each: _number(each) for each in reading.pictures}
    offset = _offset(reading, numbers)
    seen: dict[int, Picture] = {}
    for picture, number in numbers.items():
        if not 0 <= number + offset < target.info.frames:
            raise BadAnnotations(
                f"{picture!r} would be frame {number + offset}, but the video has frames 0 to "
                f"{target.info.frames - 1}: check that it is the same video, or give an offset"
            )
        if (other := seen.setdefault(number, picture)) != picture:
            raise BadAnnotations(
                f"{other!r} and {picture!r} would both be frame {number + offset}: "
                "bring the annotations of one video"
            )
    return {picture: number + offset for picture, number in numbers.items()}


def _stem(name: str) -> str:
    return _ROBOFLOW.sub("", PurePosixPath(name.replace("\\", "/")).stem)


def _number(picture: Picture) -> int:
    if isinstance(picture, int):
        return picture
    if found := _LAST_NUMBER.search(_stem(picture)):
        return int(found[1])
    raise BadAnnotations(f"the name {picture!r} has no number to tell which frame it is")


def _offset(reading: Reading, numbers: dict[Picture, int]) -> int:
    """FFmpeg numbers the images that it extracts from 1, and most other tools from 0."""
    if reading.target.offset is not None:
        return reading.target.offset
    first = min(numbers, key=numbers.__getitem__)
    if reading.own or isinstance(first, int) or numbers[first] != 1:
        return 0
    if max(numbers.values()) == reading.target.info.frames:
        return -1
    raise BadAnnotations(
        f"the first picture is {first!r}, which may be the video's first frame or its second: "
        "give an offset of -1 if the names count from 1, or of 0 if they count from 0"
    )
