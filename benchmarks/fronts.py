"""Driving one front with no planner."""

from collections.abc import Iterator
from contextlib import closing

from threadpoolctl import threadpool_limits

from rotowalk.engines.engine import Front, Step


def steps_of(front: Front, frames: range) -> Iterator[Step]:
    with threadpool_limits(1, "blas"), closing(front):
        while frames:
            steps = front.advance(frames)
            frames = frames[len(steps) :]
            yield from steps
