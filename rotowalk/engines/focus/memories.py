"""What the network is told of an object's past."""

from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Floats
from rotowalk.engines.packing import Arrays
from rotowalk.sam.grid import Grid
from rotowalk.sam.network import OLDEST_POINTER, Features, Guesses, Memory, Network

PURE = 0.03
"""A token that has less than this of the object, or of anything else, lies on no boundary."""


class Trace(NamedTuple):
    """What one frame leaves."""

    memory: Memory
    pointer: Floats


def thinned(memory: Memory, grid: Grid, mask: Floats, reach: int) -> Memory:
    """In each cell that is over `reach` tokens from the mask's boundary, four tokens become one."""
    cover = cv2.resize(mask, grid.size.astype(int).tolist(), interpolation=cv2.INTER_AREA)
    around = np.ones((2 * reach + 1,) * 2, np.uint8)
    most, least = (
        grid.to_tokens(np.asarray(extreme(cover, around))).reshape(-1, 4)
        for extreme in (cv2.dilate, cv2.erode)
    )
    kept = (most.max(axis=1) > PURE) & (least.min(axis=1) < 1 - PURE)
    means = Memory(*(each.reshape(-1, 4, *each.shape[1:])[~kept].mean(axis=1) for each in memory))
    parts = zip(memory, means._replace(weights=4 * means.weights), strict=True)
    return Memory(*(np.concatenate([tokens[kept.repeat(4)], merged]) for tokens, merged in parts))


class Past:
    """The keyframes, and the latest frames on which the network saw the object."""

    def __init__(self, keyframe: Trace, length: int) -> None:
        self.keyframes = [keyframe]
        self._memories: deque[Memory] = deque(maxlen=length)
        self._pointers: deque[Floats] = deque(maxlen=OLDEST_POINTER - 1)
        """Both have the latest first."""

    def add(self, trace: Trace) -> None:
        self._memories.appendleft(trace.memory)
        self._pointers.appendleft(trace.pointer)

    def forget(self) -> None:
        """All but the keyframes."""
        self._memories.clear()
        self._pointers.clear()

    def recall(self, network: Network, features: Features) -> Guesses:
        memories = [*((0, each.memory) for each in self.keyframes), *enumerate(self._memories, 1)]
        oldest = ((len(self._pointers) + 1, each.pointer) for each in self.keyframes)
        return network.recall(features, memories, [*enumerate(self._pointers, 1), *oldest])

    def save(self) -> Arrays:
        memories = {f"memory {i}": np.column_stack(each) for i, each in enumerate(self._memories)}
        return {"pointers": np.array(self._pointers), **memories}

    def restore(self, saved: Arrays) -> None:
        self.forget()
        self._pointers.extend(saved["pointers"])
        while (table := saved.get(f"memory {len(self._memories)}")) is not None:
            self._memories.append(Memory(table[:, :-3], table[:, -3:-1], table[:, -1]))
