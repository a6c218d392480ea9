"""What an export is made from: the annotations of one video, or of all in a project."""

import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rotowalk.arrays import Labels
from rotowalk.attributes import Description
from rotowalk.formats.options import Options
from rotowalk.masks import Shown, paint
from rotowalk.video.pictures import encode_jpeg
from rotowalk.video.source import Video, VideoInfo

DEFAULT_CLASS = "object"
SIGNATURE = "Exported by Rotowalk"
SPLITS = "train", "val", "test"

_TRAINING_QUALITY = 95
_LONGEST_STEM = 150
"""In bytes, of which a file's name can have 255."""

_UNSAFE = re.compile(r'[\s\\/:*?"<>|\x00-\x1f\x7f-\x9f\ud800-\udfff]+')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)
_EXTENSION = re.compile(r"(?<=.)\.[A-Za-z][A-Za-z0-9]{1,3}$|\.3gp$")

type Frame = tuple[int, Mapping[int, Shown]]


@dataclass(frozen=True)
class Annotation:
    """One video's. It is light: pictures and masks are read only when they are asked for."""

    name: str
    """The video's."""
    stem: str
    """Safe as a file's name, and unique in its data set."""
    info: VideoInfo
    frames: range
    """In the video's own numbering."""
    objects: Mapping[int, Description]
    masks: Callable[[], Iterator[Mapping[int, Shown]]]
    """For each of `frames` in order, by object. It may compute them as it goes."""
    video: Callable[[], AbstractContextManager[Video]]
    provenance: Callable[[], Mapping[str, object]] = field(default=dict)
    split: str = SPLITS[0]

    def numbered(self) -> Iterator[Frame]:
        return zip(self.frames, self.masks(), strict=True)

    def labels(self, masks: Mapping[int, Shown]) -> Labels:
        layers = ((number, each.mask) for number, each in masks.items())
        return paint(layers, self.info.width, self.info.height)


@dataclass(frozen=True)
class Dataset:
    annotations: Sequence[Annotation]
    options: Options
    known_classes: Sequence[str] = ()
    """They come first, in this order, even if unused. So ids agree from one export to the next."""
    project: str | None = None
    left_out: Mapping[str, str] = field(default_factory=dict)
    """For some of the project's videos by stem, why they are not in it."""

    @cached_property
    def classes(self) -> dict[str, int]:
        """Each one's id, from 1."""
        used = {class_of(each) for one in self.annotations for each in one.objects.values()}
        names = dict.fromkeys([*self.known_classes, *sorted(used)])
        return {name: number for number, name in enumerate(names, 1)}

    @property
    def splits(self) -> dict[str, list[Annotation]]:
        groups = {name: [a for a in self.annotations if a.split == name] for name in SPLITS}
        return {name: group for name, group in groups.items() if group}

    def class_id(self, description: Description) -> int:
        return self.classes[class_of(description)]

    def walk(self, annotation: Annotation, folder: Path, name: str = "{:05d}") -> Iterator[Frame]:
        """Its frames' masks. If images are wanted, each is saved in the folder on the way."""
        if not self.options.images:
            yield from annotation.numbered()
            return
        folder.mkdir(parents=True, exist_ok=True)
        with annotation.video() as video:
            for frame, masks in annotation.numbered():
                jpeg = encode_jpeg(video.frame(frame), quality=_TRAINING_QUALITY)
                (folder / f"{name.format(frame)}.jpg").write_bytes(jpeg)
                yield frame, masks


def class_of(description: Description) -> str:
    return description.category or DEFAULT_CLASS


def stem_of(name: str) -> str:
    """A video's name without its extension, as a file name that every system takes."""
    stem = _UNSAFE.sub("_", _EXTENSION.sub("", unicodedata.normalize("NFC", name)))
    stem = re.sub("[{}]", "_", stem).strip(".-") or "video"
    if len(whole := stem.encode()) > _LONGEST_STEM:
        stem = f"{whole[:_LONGEST_STEM].decode(errors='ignore')}-{zlib.crc32(whole):08x}"
    return f"_{stem}" if _DEVICE.match(stem) else stem


def unique_stems(names: Iterable[str]) -> Iterator[str]:
    """They differ even where case does not count."""
    counts: dict[str, int] = {}
    for base in map(stem_of, names):
        stem, key = base, base.casefold()
        while stem.casefold() in counts:
            counts[key] += 1
            stem = f"{base}-{counts[key]}"
        counts[stem.casefold()] = 1
        yield stem


def split_by_source(hashes: Sequence[str], shares: Sequence[float]) -> list[str]:
    """Each video's split. Copies of one video stay together, and the order given does not count."""
    order, total = sorted(set(hashes)), sum(shares)
    counts = [max(1, round(len(order) * share / total)) if share else 0 for share in shares]
    largest = max(range(len(shares)), key=lambda place: shares[place])
    counts[largest] = max(1, len(order) - sum(counts) + counts[largest])
    dealt = [name for name, count in zip(SPLITS, counts, strict=True) for _ in range(count)]
    chosen = dict(zip(order, dealt, strict=False))
    return [chosen[each] for each in hashes]
