"""The look-alikes among a front's objects, each followed as a body as well as by the network."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np

from rotowalk.engines.focus import twins
from rotowalk.engines.focus.follower import Follower, Look
from rotowalk.engines.focus.sightings import Sighting
from rotowalk.engines.focus.twins import Body
from rotowalk.engines.packing import Arrays, nest, unnest
from rotowalk.masks import Mask

TOUCHING = 3
"""In pixels, between two boxes."""

BELIEVED = 0.8
"""The IoU with its part of a divided shape from which the network's own mask is kept."""

DIVIDED_CONFIDENCE = 0.6


class Company:
    def __init__(self, followers: Mapping[int, Follower], masks: Mapping[int, Mask]) -> None:
        self._followers = followers
        pairs = combinations(followers, 2)
        self._pairs = [(a, b) for a, b in pairs if followers[a].resembles(followers[b])]
        self._members = {k for pair in self._pairs for k in pair}
        self._bodies = {k: Body(masks[k], np.zeros(2)) for k in self._members if masks[k]}

    def twins_of(self, number: int) -> list[int]:
        return [a + b - number for a, b in self._pairs if number in (a, b)]

    def beside(self, number: int) -> list[int]:
        """The look-alikes whose bodies touch its own, seen or not."""
        shapes = {k: body.ahead(1) for k, body in self._bodies.items()}
        return [a + b - number for a, b in self._meeting(shapes) if number in (a, b)]

    def untangled(
        self, first: Mapping[int, Look], looks: Mapping[int, Look], gaps: Mapping[int, int]
    ) -> dict[int, Look]:
        """`first` are the looks before any other object was painted out.

        `gaps` are the frames since each object's last look.
        """
        looks, met = dict(looks), set[int]()
        ahead = {k: body.ahead(gaps[k]) for k, body in self._bodies.items() if k in looks}
        for pair in self._meeting(ahead):
            if met.isdisjoint(pair) and any(self._followers[k].is_steady for k in pair):
                met.update(pair)
                self._untangle(first, looks, gaps, {k: ahead[k] for k in pair})
        for k in self._members.intersection(looks) - met:
            body, mask = self._bodies.pop(k, None), looks[k].sighting.mask
            if mask:
                self._bodies[k] = body.seen(mask, gaps[k]) if body else Body(mask, np.zeros(2))
        return looks

    def forget(self) -> None:
        self._bodies.clear()

    def save(self) -> Arrays:
        parts = (nest(str(k), body.save()) for k, body in self._bodies.items())
        return {name: array for part in parts for name, array in part.items()}

    def restore(self, saved: Arrays) -> None:
        parts = ((k, unnest(str(k), saved)) for k in self._members)
        self._bodies = {k: Body.restore(part) for k, part in parts if part}

    def _meeting(self, shapes: Mapping[int, Mask]) -> list[tuple[int, int]]:
        """The pairs that touch, the closest first."""
        overlaps = {
            (a, b): shapes[a].box.grown(TOUCHING).within(shapes[b].box).area
            for a, b in self._pairs
            if a in shapes and b in shapes
        }
        return sorted(filter(overlaps.__getitem__, overlaps), key=lambda pair: -overlaps[pair])

    def _untangle(
        self,
        first: Mapping[int, Look],
        looks: dict[int, Look],
        gaps: Mapping[int, int],
        ahead: Mapping[int, Mask],
    ) -> None:
        a, b = ahead
        found = {k: first[k].sighting.mask for k in ahead}
        cover = found[a] | found[b] | looks[a].sighting.mask | looks[b].sighting.mask
        for k in looks.keys() - ahead.keys():
            cover -= looks[k].expected
        shapes = twins.fitted(ahead, cover)
        if cover and twins.is_confused(found, shapes):
            for k, part in twins.divided(cover, shapes).items():
                if looks[k].sighting.mask.overlap(part) < BELIEVED:
                    sighting = Sighting.of(part, DIVIDED_CONFIDENCE)
                    looks[k] = looks[k]._replace(sighting=sighting, telling=False)
        for k, shape in shapes.items():
            body, mask = self._bodies.pop(k), looks[k].sighting.mask
            if mask or twins.is_hidden(shape, cover):
                whole = mask if looks[k].telling else Mask.empty()
                self._bodies[k] = body.placed(shape, whole, gaps[k])
