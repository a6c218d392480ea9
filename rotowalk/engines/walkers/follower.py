"""One object, taken from frame to frame by its agent."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from scipy.special import softmax

from rotowalk.arrays import Floats
from rotowalk.engines.engine import Result
from rotowalk.engines.following.graphs import FrameGraph
from rotowalk.engines.following.outlook import Outlook
from rotowalk.engines.following.trail import Trail
from rotowalk.engines.packing import Arrays
from rotowalk.engines.walkers.agents import contest, propagated
from rotowalk.graph.colours import colour_density, colour_log_odds
from rotowalk.graph.edges import Edges
from rotowalk.masks import Mask

TWO_BACK = 1.5
"""The weight of the labels from two frames back in equation 8, against those from one."""

APPEARANCE = 0.18
"""The share of the inference restart that comes from colour and place rather than from flow."""

COLOUR_TRUST = 1.7
OBJECT_ODDS = -1.0
REACH = 0.5
CHANGE_WEIGHT = 0.5
"""The terms of a superpixel's log odds of being the object, by colour and place."""

KEYFRAME_SHARE = 0.3
MEMORY = 0.9
"""An object's colours are those of its keyframe, mixed with a moving average of later frames."""


class WalkersFollower:
    def __init__(
        self, trail: Trail[FrameGraph, Edges], number: int, keyframes: Mapping[int, Mask]
    ) -> None:
        self._number = number
        self._trail = trail
        (graph,) = self._trail.fixed()
        self._labels = self._soft = graph.covered(keyframes[number])
        self._masks = keyframes
        self._earlier_labels: Floats = np.zeros((0, 0))
        """(objects in the order of their numbers, superpixels), on the frame before the latest."""
        self._keyframe_colours = self._recent_colours = self._colours_on(graph, keyframes)

    def propose(self, masks: Mapping[int, Mask], followers: Mapping[int, Self]) -> Result:
        (graph, edges), (latest, *earlier) = self._trail.coming()[0], self._trail.fixed()
        labels = {self._number: self._labels} | latest.neighbours(self._number, masks)
        claims = propagated(graph, latest, edges, _with_background(np.stack([*labels.values()])))
        background_guide = claims[0]
        if earlier:
            rows = self._earlier_labels[[sorted(masks).index(k) for k in labels]]
            edges_back = graph.flow_edges(earlier[0], back=2)
            older = propagated(graph, earlier[0], edges_back, _with_background(rows))
            claims = (claims + TWO_BACK * older) / (1 + TWO_BACK)

        carried = {k: graph.carry(edges, shares) for k, shares in labels.items()}
        odds = [
            OBJECT_ODDS
            + COLOUR_TRUST
            * colour_log_odds(graph.colours, followers[k]._colours[1], self._colours[0])
            + Outlook.build(masks[k], graph, carried[k]).log_odds(graph, REACH, CHANGE_WEIGHT)
            for k in labels
        ]
        looks = softmax(np.stack([np.zeros(len(graph.areas)), *odds]), axis=0)
        if self._trail.lost:
            # What passed for background may be the object, so appearance alone must decide.
            soft = contest(graph, looks[0], looks)
        else:
            soft = contest(graph, background_guide, claims + APPEARANCE * (looks - claims))
        self._soft, self._masks = soft[:, 1], masks
        return self._trail.conclude(soft, carried[self._number])

    def accept(self, masks: Mapping[int, Mask]) -> None:
        latest, (graph, _) = self._trail.fixed()[0], self._trail.coming()[0]
        self._earlier_labels = np.stack([latest.covered(self._masks[k]) for k in sorted(masks)])
        mask = masks[self._number]
        self._trail.advance(mask)
        self._labels = (graph.covered(mask) + self._soft * bool(mask)) / 2
        if mask:
            seen = self._colours_on(graph, masks)
            self._recent_colours = seen + MEMORY * (self._recent_colours - seen)

    def save(self) -> Arrays:
        return {
            "labels": self._labels,
            "earlier_labels": self._earlier_labels,
            "colours": self._recent_colours,
        }

    def restore(self, saved: Arrays) -> None:
        self._labels, self._earlier_labels = saved["labels"], saved["earlier_labels"]
        self._recent_colours = saved["colours"]

    @property
    def _colours(self) -> Floats:
        return self._recent_colours + KEYFRAME_SHARE * (
            self._keyframe_colours - self._recent_colours
        )

    def _colours_on(self, graph: FrameGraph, masks: Mapping[int, Mask]) -> Floats:
        """The densities of the object's surroundings, and of the object."""
        shares = graph.shares(self._number, masks)
        weights = graph.nearness(shares[:, 1])[:, None] * shares
        return np.stack([colour_density(graph.colours, weights[:, k]) for k in (0, 1)])


def _with_background(objects: Floats) -> Floats:
    return np.vstack([np.maximum(1 - objects.sum(axis=0), 0), objects])
