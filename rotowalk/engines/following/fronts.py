"""The edges of the fixed frames, which move away from a span's keyframes one frame at a time."""

from collections.abc import Callable, Generator, Mapping, Sequence
from compression import zstd
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, Self

import numpy as np
from threadpoolctl import threadpool_limits

from rotowalk.cache import Cache
from rotowalk.engines.engine import Checkpoint, Result, Span, Step
from rotowalk.engines.following.builder import GraphBuilder, Recipe
from rotowalk.engines.following.graphs import FrameGraph
from rotowalk.engines.following.trail import Course, Effort
from rotowalk.engines.packing import Arrays, nest, pack, unnest, unpack
from rotowalk.masks import Mask
from rotowalk.video.source import Video

CHECKPOINT_STEPS = 128

BUILDERS = 2
"""Threads that build graphs. The solver cannot keep up with more."""


class Follower(Protocol):
    """One engine's way to take one object from frame to frame."""

    def propose(self, masks: Mapping[int, Mask], followers: Mapping[int, Self]) -> Result:
        """Solve for the next frame, given every object's mask on the latest fixed one."""

    def accept(self, masks: Mapping[int, Mask]) -> None:
        """Fix the proposed frame with these masks."""

    def save(self) -> Arrays: ...

    def restore(self, saved: Arrays) -> None:
        """Go from the keyframe to where `save` was called."""


def follow[Graph: FrameGraph, Links](
    video: Video,
    cache: Cache | None,
    recipe: Recipe[Graph, Links],
    effort: Effort,
    follower: Callable[[Course[Graph, Links], int, Mapping[int, Mask]], Follower],
    span: Span,
    checkpoint: Checkpoint | None,
) -> Generator[Step | Checkpoint]:
    """`Engine.track`: fix the least uncertain frame next to a front, until none is left."""
    # The matrices are small, and BLAS's own threads would only spin on the builders' cores.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(BUILDERS) as pool:
        builder = GraphBuilder(video, recipe, cache, pool)
        fronts = []
        for end, frames in (span.seed, span.frames), (span.goal, span.frames[::-1]):
            if end is not None:
                course = Course(builder, effort, [end.frame, *frames])
                followers = {k: follower(course, k, end.masks) for k in end.masks}
                fronts.append(Front(course.frames, end.masks, followers))
        if checkpoint is not None:
            saved = unpack(zstd.decompress(checkpoint.state))
            for i, front in enumerate(fronts):
                front.restore(unnest(str(i), saved))

        for done in range(sum(front.fixed for front in fronts) + 1, len(span.frames) + 1):
            yield min(fronts, key=Front.uncertainty).advance()
            if done % CHECKPOINT_STEPS == 0 and done < len(span.frames):
                parts = [nest(str(i), front.save()) for i, front in enumerate(fronts)]
                arrays = {name: array for part in parts for name, array in part.items()}
                yield Checkpoint(zstd.compress(pack(arrays), 1))


class Front:
    def __init__(
        self,
        frames: Sequence[int],
        keyframes: Mapping[int, Mask],
        followers: Mapping[int, Follower],
    ) -> None:
        self._frames = frames
        self._masks = dict(keyframes)
        self._followers = followers
        self._proposal: tuple[Result, ...] | None = None
        self._doubt = 0.0
        self.fixed = 0
        """How many frames this front has fixed."""

    def uncertainty(self) -> float:
        """The next frame's entropy, added to that of the frames it would rest on.

        Fathi et al. take fixed frames as certain. Then a front that has shrunk to a part of its
        object wins every time, and runs right up to the keyframe that was meant to correct it.
        """
        return self._doubt + sum(
            result.uncertainty / max(result.mask.area, 1) for result in self._propose()
        )

    def advance(self) -> Step:
        results = self._propose()
        self._doubt = self.uncertainty()
        self._proposal = None
        self._masks = {result.object: result.mask for result in results}
        for follower in self._followers.values():
            follower.accept(self._masks)
        self.fixed += 1
        return Step(self._frames[self.fixed], results)

    def save(self) -> Arrays:
        saved = {"fixed": np.array(self.fixed), "doubt": np.array(self._doubt)}
        for k, follower in self._followers.items():
            mask = np.frombuffer(self._masks[k].to_bytes(), np.uint8)
            saved |= nest(str(k), {"mask": mask, **follower.save()})
        return saved

    def restore(self, saved: Arrays) -> None:
        self.fixed, self._doubt = int(saved["fixed"]), float(saved["doubt"])
        for k, follower in self._followers.items():
            part = unnest(str(k), saved)
            self._masks[k] = Mask.from_bytes(part["mask"].tobytes())
            follower.restore(part)

    def _propose(self) -> tuple[Result, ...]:
        if self._proposal is None:
            self._proposal = tuple(
                follower.propose(self._masks, self._followers)
                for follower in self._followers.values()
            )
        return self._proposal
