"""Frames as JPEGs, from the cache or else from a worker."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import batched

from rotowalk import parcels
from rotowalk.errors import BadVideo
from rotowalk.store import videos
from rotowalk.store.questions import PictureQuestion, Runner
from rotowalk.store.store import Store

RUN_PIXELS, LONGEST_RUN = 2_500_000, 8
"""Small frames are fetched in runs, since the way to a worker costs as much as one of them."""


class Pictures:
    def __init__(
        self, store: Store, video_id: str, frames: Sequence[int], size: int | None
    ) -> None:
        """This reads only what is cached."""
        video = videos.glance(store, video_id)
        (whole,) = {videos.frame_size(video, n) for n in frames}
        self._video_id, self._length, self._frames = video_id, video.frames, frames
        self._side = size if size and size < max(whole) else None
        self._run = min(LONGEST_RUN, max(1, RUN_PIXELS // math.prod(whole)))
        self._cache = store.cache.within(video_id)
        self._found = {n: jpeg for n in frames if (jpeg := self._cache.get(self._key(n)))}
        self.missing = sorted({*frames} - {*self._found})

    def fetch(self, runner: Runner) -> None:
        first = self.missing[0]
        if len(self._frames) == 1 and self._cache.size(self._key(first - 1)):  # Somebody steps on.
            with suppress(BadVideo):  # A damaged picture further on is no fault of this one.
                return self._ask(runner, range(first, min(first + self._run, self._length)))
        return self._ask(runner, self.missing)

    def _ask(self, runner: Runner, wanted: Sequence[int]) -> None:
        for run in batched(wanted, self._run, strict=False):
            question = PictureQuestion(
                video_id=self._video_id, earlier=[*run[:-1]], frame=run[-1], max_side=self._side
            )
            for n, jpeg in zip(run, parcels.split(runner.ask(question), len(run)), strict=True):
                self._found[n] = jpeg
                self._cache.put(self._key(n), jpeg)

    @property
    def jpegs(self) -> list[bytes]:
        return [self._found[n] for n in self._frames]

    def _key(self, frame: int) -> str:
        return f"jpeg/{frame}/{self._side}"
