"""Loading and compiling an engine while nobody waits for it, and no lease is running."""

from contextlib import closing, suppress

import numpy as np

from rotowalk.engines import DEFAULT_QUALITY, create_engine, is_fetched
from rotowalk.engines.engine import Anchor, Span
from rotowalk.errors import NoModel
from rotowalk.keyframes import Point, Prompt
from rotowalk.masks import Box
from rotowalk.video.memory import ArrayVideo
from rotowalk_worker.post import WARM_UP_SECONDS, Post

_warm: set[str] = set()


def warm_up(post: Post, name: str) -> None:
    """Once in a process, outline and track a square in a tiny clip. It downloads nothing."""
    # Work that needs a damaged model meets the error again, and has someone to tell.
    with post.limited(WARM_UP_SECONDS), suppress(NoModel):
        if name in _warm or not is_fetched(name):
            return
        image = np.random.default_rng(0).integers(0, 64, (64, 96, 3), np.uint8)
        square = Box(30, 20, 54, 44)
        image[square.slices] += 160
        video = ArrayVideo([np.roll(image, shift, axis=1) for shift in range(3)])
        engine = create_engine(name, DEFAULT_QUALITY, video, None)
        mask = engine.outline(0, Prompt((Point(42, 32),), square.grown(4)))
        with closing(engine.front(Span(range(1, 3), Anchor(0, {1: mask})))) as front:
            for frame in 1, 2:
                front.advance(range(frame, 3))
        _warm.add(name)
