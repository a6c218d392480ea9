"""An engine whose steps are those of another, refined a chunk at a time."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing

import numpy as np
from threadpoolctl import threadpool_limits

from rotowalk.engines.engine import Checkpoint, Engine, Span, Step
from rotowalk.engines.packing import nest, pack, unnest, unpack
from rotowalk.engines.refine.front import Front
from rotowalk.engines.refine.recent import RecentFrames
from rotowalk.keyframes import Prompt
from rotowalk.masks import Mask
from rotowalk.video.source import Video


class RefinedEngine:
    """Only the steps' masks change. The engine tracks on from its own, and never sees these."""

    def __init__(self, video: Video, create: Callable[[Video], Engine]) -> None:
        self._video = RecentFrames(video)
        self._engine = create(self._video)

    def outline(self, frame: int, prompt: Prompt) -> Mask:
        return self._engine.outline(frame, prompt)

    def anticipate(self, frame: int, base: Mask | None) -> None:
        self._engine.anticipate(frame, base)

    def prepare(self) -> Iterator[tuple[int, int]]:
        return self._engine.prepare()

    def track(
        self, span: Span, checkpoint: Checkpoint | None = None
    ) -> Generator[Step | Checkpoint]:
        # The matrices are small, and BLAS's own threads would only spin on the engine's cores.
        with threadpool_limits(1, "blas"):
            fronts = [Front(self._video, end) for end in (span.seed, span.goal) if end]
            resume = None if checkpoint is None else _restore(fronts, checkpoint)
            with closing(self._engine.track(span, resume)) as events:
                for event in events:
                    if isinstance(event, Checkpoint):
                        yield _checkpoint(fronts, event)
                    else:
                        from_seed = event.frame == span.frames[fronts[0].taken]
                        yield from fronts[0 if from_seed else 1].take(event)
            yield from fronts[0].finish(*fronts[1:])


def _checkpoint(fronts: list[Front], inner: Checkpoint) -> Checkpoint:
    """The engine's state, and the steps that it has yielded but the fronts still hold."""
    arrays = {"engine": np.frombuffer(inner.state, np.uint8)}
    for i, front in enumerate(fronts):
        arrays.update(nest(str(i), front.save()))
    return Checkpoint(pack(arrays))


def _restore(fronts: list[Front], checkpoint: Checkpoint) -> Checkpoint:
    saved = unpack(checkpoint.state)
    for i, front in enumerate(fronts):
        front.restore(unnest(str(i), saved))
    return Checkpoint(saved["engine"].tobytes())
