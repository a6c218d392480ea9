"""Carrying out a plan, as a stream of events that can be stopped and taken up again."""

from collections.abc import Generator, Iterator, Sequence
from compression import zstd
from contextlib import ExitStack, closing
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from rotowalk.engines.engine import Engine, Step
from rotowalk.engines.packing import Arrays, nest, pack, unnest, unpack
from rotowalk.planner.means import Means, Stored
from rotowalk.planner.meetings import Kept, Meeting
from rotowalk.planner.stretches import Plan

CHECKPOINT_STEPS = 32


@dataclass(frozen=True)
class Checkpoint:
    """The state from which a run goes on, just after the events before it."""

    state: bytes


def run(
    engine: Engine, plan: Plan, stored: Stored, checkpoint: Checkpoint | None = None
) -> Generator[Step | Kept | Checkpoint]:
    """Each frame of each stretch, as a step or as kept, and a checkpoint now and then.

    Given one of those checkpoints and the same plan, it yields exactly what followed it.
    """
    means = Means(engine, stored, plan.known)
    saved = unpack(zstd.decompress(checkpoint.state)) if checkpoint else {}
    # The matrices are small, and BLAS's own threads would only spin on the engine's cores.
    with threadpool_limits(1, "blas"):
        for turn in range(int(saved.get("turn", 0)), len(plan.turns)):
            with ExitStack() as stack:
                meetings = [
                    stack.enter_context(closing(Meeting(means, each))) for each in plan.turns[turn]
                ]
                for index, meeting in enumerate(meetings):
                    if state := unnest(f"{turn} {index}", saved):
                        meeting.restore(state)
                yield from _by_turns(turn, meetings)
            yield _checkpoint(turn + 1, [])


def _by_turns(turn: int, meetings: Sequence[Meeting]) -> Iterator[Step | Kept | Checkpoint]:
    """Each runs twice as far as last time: near frames come first, and decoders seldom jump."""
    while unfinished := [meeting for meeting in meetings if meeting.left]:
        event = min(unfinished, key=lambda meeting: meeting.steps.bit_length()).advance()
        yield event
        if isinstance(event, Step) and sum(each.steps for each in meetings) % CHECKPOINT_STEPS == 0:
            yield _checkpoint(turn, meetings)


def _checkpoint(turn: int, meetings: Sequence[Meeting]) -> Checkpoint:
    saved: Arrays = {"turn": np.array(turn)}
    for index, meeting in enumerate(meetings):
        saved = {**saved, **nest(f"{turn} {index}", meeting.save())}
    return Checkpoint(zstd.compress(pack(saved), 1))
