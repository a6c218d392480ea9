"""The library's front door: a video and some marks in, masks out, with no server."""

import operator
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Self, Unpack

from rich.progress import Progress

from rotowalk import ranges
from rotowalk.arrays import Image, Labels
from rotowalk.attributes import Description, default_name
from rotowalk.engines import DEFAULT_ENGINE, DEFAULT_QUALITY, check_engine, create_engine
from rotowalk.errors import BadAnnotations, BadInput, FrameOutOfRange, NoKeyframe
from rotowalk.formats import DEFAULT_FORMAT, writers
from rotowalk.formats.dataset import Annotation, Dataset, stem_of
from rotowalk.formats.options import Choices, Options
from rotowalk.guide.guide import Guide, Summary
from rotowalk.guide.suggestions import Suggestion
from rotowalk.indexing import index_video
from rotowalk.keyframes import Keyframe, Prompt
from rotowalk.marks import Marks, MaskSource, Numbers, Place
from rotowalk.masks import Box, Mask, paint
from rotowalk.progress import bar, fetch_model, follow, progress_bars
from rotowalk.tracking import Tracking
from rotowalk.video.hashing import source_hash
from rotowalk.video.memory import ArrayVideo
from rotowalk.video.reading import open_video
from rotowalk.video.source import DEFAULT_FPS, Video, VideoInfo

type Source = str | PathLike[str] | Sequence[Image] | Image


@dataclass(frozen=True)
class Request:
    marks: Marks
    annotations: Path | None = None
    clip: str | None = None
    offset: int | None = None
    classes: Mapping[int, str] = field(default_factory=dict)
    engine: str = DEFAULT_ENGINE
    quality: str = DEFAULT_QUALITY
    refine: bool = False
    frames: range | slice = field(default_factory=lambda: slice(None))
    fps: float = DEFAULT_FPS


def segment(
    source: Source,
    *,
    clicks: Numbers = (),
    boxes: Numbers = (),
    masks: Mapping[int, MaskSource] | None = None,
    annotations: str | PathLike[str] | None = None,
    clip: str | None = None,
    offset: int | None = None,
    classes: Mapping[int, str] | None = None,
    engine: str = DEFAULT_ENGINE,
    quality: str = DEFAULT_QUALITY,
    refine: bool = False,
    frames: range | None = None,
    fps: float = DEFAULT_FPS,
    progress: bool = False,
) -> Segmentation:
    """Track objects through a video, both ways from where they are marked.

    `source` is a video, a folder or zip of images, or (height, width, 3) RGB arrays of uint8 at
    `fps`. A click is (frame, x, y) and a box is (frame, x0, y0, x1, y1), each of object 1 unless
    it ends with another number. `masks` are by frame, and `classes` by object. `annotations` is
    another tool's file, in which the video is `clip`, and whose frames are moved by `offset`.
    """
    marks = Marks.of(clicks, boxes, (masks or {}).items())
    brought = None if annotations is None else Path(annotations)
    chosen = slice(None) if frames is None else frames
    settings = engine, quality, refine, chosen, fps
    request = Request(marks, brought, clip, offset, classes or {}, *settings)
    return Segmentation(source, request, progress_bars(progress))


class Segmentation:
    """The masks of one video. They are computed as they are asked for, and wait on disk.

    Iterating gives (frame, labels), and `result[frame]` gives labels: a (height, width) array of
    object numbers, with 0 for the background.
    """

    def __init__(self, source: Source, request: Request, bars: Progress) -> None:
        check_engine(request.engine, request.quality)
        if not (request.marks or request.annotations):
            raise NoKeyframe("there is no keyframe to track from: give a mask, a click or a box")
        self._request, self._bars = request, bars
        self._path = Path(source) if isinstance(source, str | PathLike) else None
        self._name = self._path.resolve().name if self._path else "video"
        with ExitStack() as stack:
            stack.enter_context(bars)
            self._open, images = _opener(source, request.fps, bars)
            video = stack.enter_context(self._open())
            self.info = video.info
            self.frames = _chosen(request.frames, video.info)
            self.objects: dict[int, Description] = {}
            marks = request.marks.on(video.info, self._imported(images))
            self._describe({number for _, number in marks})
            fetch_model(request.engine, bars)
            engine = create_engine(request.engine, request.quality, video, None, request.refine)
            keyframes = [
                Keyframe(*place, mark if isinstance(mark, Mask) else engine.outline(place[0], mark))
                for place, mark in marks.items()
            ]
            tracking = Tracking(engine, video.info, keyframes, self.frames, bar(bars, "Tracking"))
            self._tracking = stack.enter_context(closing(tracking))
            self.close = weakref.finalize(self, stack.pop_all().close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self.frames)

    def __iter__(self) -> Iterator[tuple[int, Labels]]:
        return ((frame, self[frame]) for frame in self.frames)

    def __getitem__(self, frame: int) -> Labels:
        if (frame := operator.index(frame)) not in self.frames:
            raise FrameOutOfRange(f"frame {frame} is not among those in {self.frames}")
        return paint(
            ((k, each.mask) for k, each in self._tracking.on(frame).items()), *self.info.size
        )

    def suggestions(self, limit: int = 20) -> list[Suggestion]:
        """Where a click is worth most, best first."""
        return self._guide().suggestions(limit)

    def quality(self) -> Summary:
        """How good the masks are expected to be."""
        return self._guide().summary()

    def export(
        self, path: str | PathLike[str], format: str = DEFAULT_FORMAT, **choices: Unpack[Choices]
    ) -> None:
        options = Options.checked(format=format, **choices)
        frames, wanted = options.among(self.frames), options.objects or self.objects
        if unknown := set(wanted) - set(self.objects):
            raise BadInput(f"there is no object {min(unknown)}")
        annotation = Annotation(
            self._name,
            stem_of(self._name),
            self.info,
            frames,
            {number: self.objects[number] for number in sorted(wanted)},
            lambda: (self._tracking.on(frame, wanted) for frame in frames),
            self._open,
            self._provenance,
        )
        written = writers.write(Dataset([annotation], options), Path(path))
        with closing(written):
            follow(self._bars, "Writing", ((done, len(frames)) for done in written))

    def _guide(self) -> Guide:
        return self._tracking.guide(self._request.engine)

    def _provenance(self) -> dict[str, object]:
        setup = {name: getattr(self._request, name) for name in ("engine", "quality", "refine")}
        return {"sha256": self._path and source_hash(self._path), **setup}

    def _imported(self, images: Sequence[str]) -> dict[Place, Mask | Prompt]:
        request = self._request
        if request.annotations is None:
            return {}
        from rotowalk.formats.readers import read_annotations
        from rotowalk.formats.readers.reading import Target

        target = Target(self._name, self.info, images, request.clip, request.offset)
        try:
            imported = read_annotations(request.annotations, target)
        except BadAnnotations as error:
            raise BadAnnotations(f"{request.annotations}: {error}") from error
        for note in imported.notes:
            self._bars.console.out(f"{request.annotations}: {note}", highlight=False)
        self.objects |= imported.objects
        marks: dict[Place, Mask | Prompt] = {}
        for number, pairs in imported.absences.items():
            for run in filter(None, (ranges.among(self.frames, *pair) for pair in pairs)):
                marks[run[0], number] = marks[run[-1], number] = Mask.empty()
        for frame, number, shape, _ in imported.marks:
            mark = Prompt(box=shape) if isinstance(shape, Box) else Mask.from_bytes(shape)
            marks[frame, number] = mark
        return marks

    def _describe(self, numbers: set[int]) -> None:
        if unknown := self._request.classes.keys() - numbers:
            raise BadInput(f"object {min(unknown)} has a class, but nothing marks it")
        for k in sorted(numbers):
            known = self.objects.get(k, Description(k, default_name(k)))
            self.objects[k] = replace(known, category=self._request.classes.get(k, known.category))


def _opener(
    source: Source, fps: float, bars: Progress
) -> tuple[Callable[[], AbstractContextManager[Video]], Sequence[str]]:
    """And the names of its images. Writing goes on beside tracking, so each opens its own."""
    if not isinstance(source, str | PathLike):
        return lambda: closing(ArrayVideo(source, fps)), ()
    index = index_video(path := Path(source), bars)
    return lambda: closing(open_video(path, index)), index.names


def _chosen(wanted: range | slice, info: VideoInfo) -> range:
    start, step = wanted.start or 0, 1 if wanted.step is None else wanted.step
    info.check_frame(start)
    stop = info.frames if wanted.stop is None else wanted.stop
    if stop <= start or step < 1:
        raise BadInput(
            "the range has no frames: its stop must be past its start, and its step above 0"
        )
    frames = range(start, stop, step)
    info.check_frame(frames[-1])
    return frames
