"""The `focus` engine."""

from collections.abc import Generator, Iterator

from threadpoolctl import threadpool_limits

from rotowalk.cache import Cache
from rotowalk.engines.engine import Checkpoint, Span, Step
from rotowalk.engines.focus.efforts import EFFORTS
from rotowalk.engines.focus.front import Front
from rotowalk.engines.focus.outliner import FocusOutliner
from rotowalk.engines.packing import nest, pack, unnest, unpack
from rotowalk.video.source import Video

CHECKPOINT_STEPS = 32

BLOCK_BYTES = 250 * 10**6
"""The most that the frames of one block may take up, which shortens the stride at 8K."""


class FocusEngine:
    def __init__(self, video: Video, quality: str, cache: Cache | None) -> None:
        self._video = video
        self._effort = EFFORTS[quality]
        outliner = FocusOutliner(video)
        self.outline, self.anticipate = outliner.outline, outliner.anticipate

    def prepare(self) -> Iterator[tuple[int, int]]:
        """Its windows depend on the masks, so nothing can be computed before tracking."""
        return iter(())

    def track(
        self, span: Span, checkpoint: Checkpoint | None = None
    ) -> Generator[Step | Checkpoint]:
        """Of two fronts, the one with less doubt behind it goes on."""
        # BLAS's own threads would only spin on the network's cores.
        with threadpool_limits(1, "blas"):
            fronts = [Front(self._video, self._effort, e) for e in (span.seed, span.goal) if e]
            if checkpoint is not None:
                saved = unpack(checkpoint.state)
                for i, front in enumerate(fronts):
                    front.restore(unnest(str(i), saved))

            info = self._video.info
            longest = min(self._effort.stride, BLOCK_BYTES // (3 * info.width * info.height))
            unsaved = 0
            while left := len(span.frames) - sum(front.done for front in fronts):
                if unsaved >= CHECKPOINT_STEPS:
                    parts = [nest(str(i), front.save()) for i, front in enumerate(fronts)]
                    yield Checkpoint(pack({name: part[name] for part in parts for name in part}))
                    unsaved = 0
                front = min(fronts, key=lambda front: front.doubt)
                frames = span.frames if front is fronts[0] else span.frames[::-1]
                # The first blocks are short, so that the first masks come soon.
                length = max(1, min(longest, front.done, left // len(fronts)))
                yield from front.advance(frames[front.done : front.done + length])
                unsaved += length
