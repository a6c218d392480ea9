"""The edge of the fixed frames, which moves away from a keyframe one frame at a time."""

from collections.abc import Mapping

import numpy as np

from rotowalk.engines.engine import Result, Step
from rotowalk.engines.harmonic.follower import Course, Follower
from rotowalk.engines.packing import Arrays, nest, unnest
from rotowalk.masks import Mask


class Front:
    def __init__(self, course: Course, keyframes: Mapping[int, Mask]) -> None:
        self._frames = course.frames
        self._masks = dict(keyframes)
        self._followers = {k: Follower(course, k, keyframes) for k in keyframes}
        self._proposal: tuple[Result, ...] | None = None
        self._doubt = 0.0
        self.fixed = 0
        """How many frames this front has fixed."""

    def uncertainty(self) -> float:
        """The next frame's entropy (equation 3), added to that of the frames it would rest on.

        The paper takes fixed frames as certain. Then a front that has shrunk onto a part of its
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
            appearances = {k: follower.appearance for k, follower in self._followers.items()}
            self._proposal = tuple(
                follower.propose(self._masks, appearances) for follower in self._followers.values()
            )
        return self._proposal
