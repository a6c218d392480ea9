"""A labelled clip with an engine on it, and the errors of masks against its labels."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.annotator import Annotator
from benchmarks.datasets import FATHI_ERRORS, fathi_clips, read_masks
from benchmarks.harness import print_table
from rotowalk.arrays import Bools, Ints
from rotowalk.cache import Cache
from rotowalk.engines import DEFAULT_QUALITY
from rotowalk.engines.following.graphs import COMPACTNESS, SUPERPIXEL_SIDE
from rotowalk.engines.harmonic.engine import HarmonicEngine
from rotowalk.graph.superpixels import average, slic, to_lab
from rotowalk.masks import Mask
from rotowalk.video.memory import ArrayVideo
from rotowalk.video.reading import open_video
from rotowalk.video.source import Video

OBJECT = 1

CACHE_BYTES = 2**30


class Trial:
    def __init__(
        self, name: str, video: Video, truths: Sequence[Bools], cache: Cache | None = None
    ) -> None:
        self.name = name
        self.video = video
        self.truths = [Mask.from_array(truth) for truth in truths]
        self.cache = cache
        self.engine = HarmonicEngine(video, DEFAULT_QUALITY, cache)
        self.frames = range(1, len(truths))
        """Those that are scored: all but the first, whose mask is given."""

    def annotator(self, frames: Iterable[int] = ()) -> Annotator:
        size = self.video.info.width, self.video.info.height
        return Annotator("harmonic", self.engine, size, {OBJECT: self.truths}, frames)

    def masks(self, annotator: Annotator) -> dict[int, Mask]:
        computed = {frame: result.mask for (_, frame), result in annotator.results.items()}
        return dict(enumerate(self.truths)) | computed

    def wrong_pixels(self, frame: int, mask: Mask) -> int:
        truth = self.truths[frame]
        return (mask - truth).area + (truth - mask).area

    def wrong_superpixels(self, frame: int, mask: Mask) -> int:
        """The area of the superpixels in which the mask's majority is not the truth's."""
        superpixels = self._superpixels[frame]
        ours, best = (
            average(superpixels, each.to_array(*superpixels.shape[::-1])) > 0.5
            for each in (mask, self.truths[frame])
        )
        return int(np.count_nonzero((ours != best)[superpixels]))

    def pixel_error(self, masks: Mapping[int, Mask]) -> float:
        return fmean(self.wrong_pixels(frame, masks[frame]) for frame in self.frames)

    @cached_property
    def _superpixels(self) -> list[Ints]:
        """Of whole frames. The engine's own lie in windows that depend on its masks."""
        images = map(self.video.frame, range(len(self.truths)))
        return [slic(to_lab(image), SUPERPIXEL_SIDE, COMPACTNESS) for image in images]


def trials(data: Path) -> Iterator[Trial]:
    """The seven comparable clips, each with a cache that lasts until the next is asked for."""
    for clip in fathi_clips(data):
        with closing(open_video(clip.images)) as source:
            video = ArrayVideo([source.frame(n) for n in range(source.info.frames)])
        truths = [labels > 0 for labels in read_masks(clip.masks)]
        with TemporaryDirectory() as folder:
            yield Trial(clip.name, video, truths, Cache(Path(folder), CACHE_BYTES))


def print_by_clip(
    ours: Mapping[str, Sequence[float]],
    paper: Mapping[str, Sequence[float]],
    total_name: str,
    total: Callable[[Sequence[float]], float],
) -> None:
    """A column for each of `ours`, with the paper's figures in brackets where it has them."""

    def cells(values: Sequence[float]) -> list[str]:
        return [f"{value:.0f}" for value in (*values, total(values))]

    columns = [
        map("{} ({})".format, cells(values), cells(paper[name]), strict=True)
        if name in paper
        else cells(values)
        for name, values in ours.items()
    ]
    print_table(("clip", *ours), zip([*FATHI_ERRORS, total_name], *columns, strict=True))
