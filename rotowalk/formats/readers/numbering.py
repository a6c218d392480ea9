"""Which of the video's frames each picture in a file is."""

import re
from collections.abc import Callable, Collection, Sequence
from pathlib import PurePosixPath

from rotowalk.errors import BadAnnotations
from rotowalk.formats.readers.reading import Picture, Reading

_LAST_NUMBER = re.compile(r"(?<!\d)(\d{1,18})\D*$")
_ADDED = re.compile(r"^(?!\d{8})[0-9a-f]{8}-(?=.)|^\d{8}-(?=\D)|_\w{3,4}\.rf\.\w+$")
"""What Label Studio puts before an image's name, and Roboflow after it."""


def frames_of(reading: Reading) -> dict[Picture, int]:
    target = reading.target
    by_name = target.offset is None and not reading.own
    found = among_images(reading.pictures, target.images) if by_name else {}
    if found and 0 <= min(found.values()) <= max(found.values()) < target.info.frames:
        return found
    numbers, series = {}, {}
    for picture in reading.pictures:
        if (number := picture if isinstance(picture, int) else number_in(picture)) is None:
            raise BadAnnotations(f"the name {picture!r} has no number to tell which frame it is")
        numbers[picture] = number
        if isinstance(picture, str):
            series[_LAST_NUMBER.sub("", stem(picture)).casefold()] = picture
    if len(series) > 1:
        raise _of_two_videos(*sorted(series.values())[:2])
    offset = _offset(reading, numbers)
    seen: dict[int, Picture] = {}
    for picture, number in numbers.items():
        if not 0 <= number + offset < target.info.frames:
            raise BadAnnotations(
                f"{picture!r} would be frame {number + offset}, but the video has frames 0 to "
                f"{target.info.frames - 1}: check that it is the same video, or give an offset"
            )
        other = seen.setdefault(number, picture)
        if other != picture and type(other) is type(picture):
            raise _of_two_videos(other, picture)
    return {picture: number + offset for picture, number in numbers.items()}


def among_images(pictures: Collection[Picture], images: Sequence[str]) -> dict[Picture, int]:
    """The place of each in a sequence, by its name or else by its number, if all have one."""
    keys: tuple[Callable[[str], object], ...] = stem, number_in
    names = [each for each in pictures if isinstance(each, str)]
    for key in keys:
        places = {key(name): n for n, name in enumerate(images)}
        if (
            len(places) == len(images)
            and None not in places
            and names
            and all(key(name) in places for name in names)
        ):
            return {each: places[key(each)] if isinstance(each, str) else each for each in pictures}
    return {}


def stem(name: str) -> str:
    return _ADDED.sub("", PurePosixPath(name.replace("\\", "/")).stem)


def number_in(name: str) -> int | None:
    found = _LAST_NUMBER.search(stem(name))
    return int(found[1]) if found else None


def _of_two_videos(one: Picture, other: Picture) -> BadAnnotations:
    return BadAnnotations(
        f"{one!r} and {other!r} seem to be of different videos: bring the annotations of one"
    )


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
