"""One object's self-training: solve the next frame, fix it, and learn from it. Section 4.1."""

from collections.abc import Mapping
from typing import Self

import numpy as np

from rotowalk.arrays import Floats
from rotowalk.engines.engine import Result
from rotowalk.engines.following.trail import Trail
from rotowalk.engines.harmonic.graphs import AppearanceGraph, TemporalEdges
from rotowalk.engines.harmonic.metrics import Metrics
from rotowalk.engines.harmonic.priors import Expectation
from rotowalk.engines.harmonic.weights import System, weigh
from rotowalk.engines.packing import Arrays, nest, unnest
from rotowalk.graph.harmonic import harmonic_labels
from rotowalk.masks import Mask


class HarmonicFollower:
    def __init__(
        self,
        trail: Trail[AppearanceGraph, TemporalEdges],
        number: int,
        keyframes: Mapping[int, Mask],
    ) -> None:
        self._number = number
        self._trail = trail
        (graph,), ((_, links), *_) = self._trail.fixed(), self._trail.coming()
        shares = graph.shares(self._number, keyframes)
        self._labels = self._soft = shares[:, 1]
        self._metrics = Metrics.from_keyframe(graph, shares, links)

    def propose(self, masks: Mapping[int, Mask], followers: Mapping[int, Self]) -> Result:
        """The classes are the background, this object, and the other objects in its window."""
        (fixed,), frames = self._trail.fixed(), self._trail.coming()
        graph, links = frames[0]
        labels = {self._number: self._labels} | fixed.neighbours(self._number, masks)
        carried = {k: graph.carry(links.edges, shares) for k, shares in labels.items()}
        objects = [
            Expectation.build(followers[k]._metrics.weights["object"], masks[k], graph, carried[k])
            for k in labels
        ]
        # What passed for background may be a lost object, so then appearance alone must decide.
        background = np.maximum(1 - sum(labels.values()), 0) * (not self._trail.lost)
        known = np.stack([background, *labels.values()], axis=1)
        soft = self.solve(weigh(frames, known, self._metrics, objects))[: len(graph.areas)]
        self._soft = soft[:, 1]
        return self._trail.conclude(soft, carried[self._number])

    def solve(self, system: System) -> Floats:
        return harmonic_labels(*system)

    def accept(self, masks: Mapping[int, Mask]) -> None:
        graph, links = self._trail.coming()[0]
        mask, was_lost = masks[self._number], self._trail.lost
        self._trail.advance(mask)
        shares = graph.shares(self._number, masks)
        if mask and not was_lost:
            self._metrics = self._metrics.learn(graph, shares, links, self._labels)
        # Half of the doubt goes on, so that a near thing can still be undone in the next frame.
        self._labels = (shares[:, 1] + self._soft * bool(mask)) / 2

    def save(self) -> Arrays:
        return {
            "labels": self._labels,
            **nest("recent", self._metrics.recent),
            **nest("weights", self._metrics.weights),
        }

    def restore(self, saved: Arrays) -> None:
        self._labels = saved["labels"]
        recent, weights = unnest("recent", saved), unnest("weights", saved)
        self._metrics = Metrics(self._metrics.keyframe, recent, weights)
