"""The edge of the fixed frames, which moves away from a seed one frame at a time."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, Self

import numpy as np

from rotowalk.arrays import Image
from rotowalk.cache import Cache
from rotowalk.engines.engine import Result, Span, Step
from rotowalk.engines.following.builder import GraphBuilder, Recipe
from rotowalk.engines.following.graphs import FrameGraph
from rotowalk.engines.following.trail import Effort, Trail
from rotowalk.engines.likeness import Likeness
from rotowalk.engines.packing import Arrays, nest, pack_mask, unnest, unpack_mask
from rotowalk.engines.scenes import is_cut
from rotowalk.masks import Mask
from rotowalk.video.source import Video

SEARCH_FRAMES = 8
"""A lost object's window stays this long on each patch that has its colours."""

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
        """Go from the seed to where `save` was called."""


class GraphFront[Graph: FrameGraph, Links]:
    def __init__(
        self,
        video: Video,
        cache: Cache | None,
        recipe: Recipe[Graph, Links],
        effort: Effort,
        follower: Callable[[Trail[Graph, Links], int, Mapping[int, Mask]], Follower],
        span: Span,
    ) -> None:
        self._video = video
        self._pool = ThreadPoolExecutor(BUILDERS)
        builder, seed = GraphBuilder(video, recipe, cache, self._pool), span.seed
        self._frame, self._masks = seed.frame, dict(seed.masks)
        self._trails: dict[int, Trail[Graph, Links]] = {}
        self._followers: dict[int, Follower] = {}
        self._likenesses: dict[int, Likeness] = {}
        for k, mask in seed.masks.items():
            # These engines learn from their own masks, so a computed one serves as a keyframe.
            keyframe = seed.keyframe(k)
            frame, shown = (
                (seed.frame, seed.masks) if mask else (keyframe.frame, {k: keyframe.mask})
            )
            trail = self._trails[k] = Trail(builder, effort, k, frame, shown[k], span.frames)
            self._followers[k] = follower(trail, k, shown)
            self._likenesses[k] = Likeness(video.frame(frame), shown[k])
            trail.lost = not mask
        self._image = video.frame(seed.frame)

    def advance(self, frames: range) -> list[Step]:
        self._frame, image = frames[0], self._video.frame(frames[0])
        if is_cut(self._image, image):
            for k, trail in self._trails.items():
                self._likenesses[k].cut()
                self._masks[k], trail.lost = Mask.empty(), True
        for k, trail in self._trails.items():
            if trail.lost and len(patches := self._likenesses[k].search(image)):
                trail.look_at(*patches[frames[0] // SEARCH_FRAMES % len(patches)])
            trail.aim(frames)
        step = Step(frames[0], tuple(self._propose(k, image) for k in self._followers))
        for k, mask in step.masks.items():
            if self._masks[k] and not mask:
                self._likenesses[k].lose(self._image, self._masks[k])
        self._masks, self._image = step.masks, image
        for follower in self._followers.values():
            follower.accept(self._masks)
        return [step]

    def save(self) -> Arrays:
        saved = {"frame": np.array(self._frame)}
        for k, follower in self._followers.items():
            saved |= nest(str(k), {"mask": pack_mask(self._masks[k]), **follower.save()})
            saved |= nest(f"trail {k}", {**self._trails[k].save(), **self._likenesses[k].save()})
        return saved

    def restore(self, saved: Arrays) -> None:
        self._frame = int(saved["frame"])
        self._image = self._video.frame(self._frame)
        for k, follower in self._followers.items():
            part, trail = unnest(str(k), saved), unnest(f"trail {k}", saved)
            self._masks[k] = unpack_mask(part["mask"])
            follower.restore(part)
            self._trails[k].restore(trail)
            self._likenesses[k].restore(trail)

    def close(self) -> None:
        self._pool.shutdown()

    def _propose(self, k: int, image: Image) -> Result:
        result = self._followers[k].propose(self._masks, self._followers)
        if result.mask:
            # These engines carry a shape across a cut, so its place proves nothing.
            if not self._likenesses[k].allows(image, result.mask, Mask.empty()):
                return Result.lost(k, self._trails[k].last_seen)
            self._likenesses[k].see(image, result.mask)
        return result
