"""The frames that lead away from one seed, tracked a block at a time.

The network looks at every few frames. The frames between get their masks from the flow where that
can be trusted, from a rough look with it where it nearly can, and from a full look elsewhere.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from rotowalk.arrays import Image
from rotowalk.engines.engine import Result, Span, Step
from rotowalk.engines.focus.carrying import Seen, between
from rotowalk.engines.focus.company import TOUCHING, Company
from rotowalk.engines.focus.efforts import Effort
from rotowalk.engines.focus.follower import Follower, Look
from rotowalk.engines.focus.lookalikes import Claim, stolen
from rotowalk.engines.focus.sightings import Sighting, settle
from rotowalk.engines.packing import Arrays, nest, unnest
from rotowalk.engines.scenes import is_cut
from rotowalk.masks import Mask
from rotowalk.video.source import Video

LENGTHENING = 0.75
"""A stride doubles when the flow used no more than this part of the disagreement allowed."""

CAREFUL_FRAMES = 16
"""Beside a correction, the network looks at every frame: haste may be what went wrong there."""

BLOCK_BYTES = 250 * 10**6
"""The most that the frames of one block may take up, which shortens the stride at 8K."""


class FocusFront:
    def __init__(self, video: Video, effort: Effort, span: Span) -> None:
        self._video = video
        self._effort = effort
        self._others = lru_cache(effort.stride)(span.others)
        self._careful = CAREFUL_FRAMES * span.corrects
        seed, info = span.seed, video.info
        self._longest = min(effort.stride, BLOCK_BYTES // (3 * info.width * info.height))
        self._followers: dict[int, Follower] = {}
        for k, mask in seed.masks.items():
            keyframe = seed.keyframe(k)
            self._followers[k] = Follower(effort, video.frame(keyframe.frame), keyframe.mask)
            if fuller := seed.fuller.get(k):
                self._followers[k].learn(video.frame(fuller.frame), fuller.mask)
            if keyframe.frame != seed.frame:
                self._followers[k].resume(video.frame(seed.frame), mask)
        self._company = Company(self._followers, seed.masks)
        self._frames = [seed.frame]
        self._images = [video.frame(seed.frame)]
        self._found = [{k: Sighting.of(mask) for k, mask in seed.masks.items()}]
        """All three are by place in the block. Place 0 is the latest frame before it."""
        self._strides = dict.fromkeys(seed.masks, 1)
        self._done = 0

    def advance(self, frames: range) -> list[Step]:
        # The first blocks are short, so that the first masks come soon.
        frames = frames[: max(1, min(self._longest, self._done - self._careful))]
        self._frames = [self._frames[-1], *frames]
        del self._images[:-1]
        self._images += map(self._video.frame, frames)
        self._found = [self._found[-1], *({} for _ in frames)]
        reached = dict.fromkeys(self._followers, 0)
        cuts = {at for at, pair in enumerate(pairwise(self._images), 1) if is_cut(*pair)}
        # Nothing is carried across a cut, or past the end of the block.
        stops = {len(frames), *cuts, *(at - 1 for at in cuts)}
        for at in range(1, len(frames) + 1):
            if at in cuts:
                self._company.forget()
                for follower in self._followers.values():
                    follower.cut()
            due = [k for k in reached if at - reached[k] >= self._strides[k] or at in stops]
            self._accept(self._look(due, reached, at), reached, at)
        self._done += len(frames)
        return list(map(self._step, frames, self._images[1:], self._found[1:], strict=True))

    def save(self) -> Arrays:
        saved = {"progress": np.array([self._frames[-1], self._done])}
        saved |= nest("company", self._company.save())
        for k, follower in self._followers.items():
            stride = np.array(self._strides[k])
            saved |= nest(
                str(k), {"stride": stride, **follower.save(), **self._found[-1][k].save()}
            )
        return saved

    def restore(self, saved: Arrays) -> None:
        frame, self._done = saved["progress"].tolist()
        self._frames, self._images = [frame], [self._video.frame(frame)]
        self._company.restore(unnest("company", saved))
        for k, follower in self._followers.items():
            part = unnest(str(k), saved)
            follower.restore(part)
            self._strides[k], self._found[-1][k] = int(part["stride"]), Sighting.restore(part)

    def close(self) -> None:
        self._images.clear()

    def _look(self, due: Sequence[int], reached: dict[int, int], at: int) -> dict[int, Look]:
        """At some objects and those that they touch. `reached` is where each was last looked at."""
        looks: dict[int, Look] = {}
        waiting = list(due)
        for k in waiting:
            looks[k] = self._look_ahead(k, reached, at)
            near = {*self._touched(looks[k].sighting.mask), *self._company.beside(k)}
            if looks[k].sighting.mask and not looks[k].expected:
                near.update(self._company.twins_of(k))  # What it has found may be any of them.
            waiting += sorted(near.difference(waiting))
        claims = {k: look.claim for k, look in looks.items()}
        apart = {k: self._kept_apart(k, look, at, claims) for k, look in looks.items()}
        return self._company.untangled(looks, apart, {k: at - reached[k] for k in looks})

    def _look_ahead(self, k: int, reached: dict[int, int], at: int) -> Look:
        """An object that is not there may have outrun its window, so it is followed halfway."""
        look = self._followers[k].look_ahead(self._images[reached[k]], self._images[at])
        middle = (reached[k] + at) // 2
        if look.sighting.mask or not look.expected or middle == reached[k]:
            return look
        halfway = self._look_ahead(k, reached, middle)
        self._accept({k: halfway}, reached, middle)
        return self._look_ahead(k, reached, at) if halfway.sighting.mask else look

    def _kept_apart(self, k: int, look: Look, at: int, claims: Mapping[int, Claim]) -> Look:
        """Another look, if this one has taken other objects for its own."""
        stored = {j: Claim(mask, mask) for j, mask in self._others(self._frames[at]).items()}
        theirs = [claim for j, claim in {**claims, **stored}.items() if j != k]
        taken = [mask for claim in theirs if (mask := stolen(look.claim, claim))]
        if taken and not look.expected:
            taken = [claim.found for claim in theirs if claim.found]  # Or it would take the next.
        return self._followers[k].look_past(taken, self._images[at], look) if taken else look

    def _accept(self, looks: Mapping[int, Look], reached: dict[int, int], at: int) -> None:
        """Fill in the frames behind these looks, and choose when to look next."""
        sightings = {k: look.sighting for k, look in looks.items()}
        self._found[at] |= sightings
        for k, mask in settle(sightings).items():
            self._followers[k].accept(self._images[reached[k]], self._images[at], looks[k], mask)
        for k in looks:
            gap = at - reached[k]
            agreement, reached[k] = self._fill(k, reached[k], at), at
            if agreement < min(self._effort.agreement, self._effort.rough):
                self._strides[k] = gap // 2
            elif 1 - agreement <= LENGTHENING * (1 - self._effort.agreement):
                self._strides[k] = min(max(self._strides[k], 2 * gap), self._effort.stride)
        for k, look in looks.items():
            if look.sighting.mask and len(near := self._touched(self._followers[k].last_seen)) > 1:
                self._strides |= dict.fromkeys(near, 1)
            if self._company.beside(k):
                self._strides[k] = 1

    def _touched(self, mask: Mask) -> list[int]:
        """The objects that were last seen at this mask, which are looked at together."""
        box = mask.box.grown(TOUCHING)
        return [k for k, each in self._followers.items() if mask and each.last_seen.within(box)]

    def _fill(self, k: int, first: int, last: int) -> float:
        """Find an object between two places, and give how well they agreed on the middle one."""
        if last - first < 2:
            return 1.0
        middle = (first + last) // 2
        before, after = (Seen(self._images[at], self._found[at][k]) for at in (first, last))
        visible = [end.sighting.mask for end in (before, after) if end.sighting.mask]
        sighting, agreement = Sighting.nothing(), float(not visible)
        image, follower = self._images[middle], self._followers[k]
        if len(visible) == 2:
            part = (middle - first) / (last - first)
            carried = between(before, after, image, part, self._effort.flow_side)
            sighting, _, agreement = carried
        if agreement < self._effort.agreement:
            centre = np.mean([mask.box.centre for mask in visible], axis=0)
            expected = visible[0].centred(*centre) | visible[-1].centred(*centre)
            roughly = agreement >= self._effort.rough
            look = (follower.look_roughly if roughly else follower.look)(image, expected)
            claims = {j: Claim(f.last_seen, f.last_seen) for j, f in self._followers.items()}
            sighting = self._kept_apart(k, look, middle, claims).sighting
            if roughly and sighting.mask:
                sighting = carried.joined(sighting)
        self._found[middle][k] = sighting
        self._fill(k, first, middle)
        self._fill(k, middle, last)
        return agreement

    def _step(self, frame: int, image: Image, sightings: Mapping[int, Sighting]) -> Step:
        results = (
            sightings[k].result(k, mask, image)
            if mask
            else Result.lost(k, self._followers[k].last_seen)
            for k, mask in sorted(settle(sightings).items())
        )
        return Step(frame, tuple(results))
