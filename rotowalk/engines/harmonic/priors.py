"""Prior edges: how much each superpixel looks like each class. Section 3.2."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from rotowalk.arrays import Floats
from rotowalk.engines.following.outlook import Outlook
from rotowalk.engines.harmonic.graphs import AppearanceGraph
from rotowalk.masks import Mask

SHARPNESS = 6.0
"""The finite stand-in for equation 5's infinite distance, for prior edges."""

OBJECT_ODDS = -1.0
"""The log odds of a superpixel that looks as much like an object as like the background."""

REACH = 0.33
"""How far beyond its expected place an object can spread in one frame, as a part of its size."""

CHANGE_WEIGHT = 0.8


@dataclass(frozen=True, eq=False)
class Expectation:
    """What one object should look like in the next frames, and where it should be."""

    metric: Floats
    outlook: Outlook

    @classmethod
    def build(
        cls, metric: Floats, mask: Mask, graph: AppearanceGraph, carried: Floats
    ) -> Expectation:
        """From the object's latest mask, and the share of the next graph that it flows to."""
        return cls(metric, Outlook.build(mask, graph, carried))

    def log_odds(self, graph: AppearanceGraph, frames_ahead: int) -> Floats:
        place = self.outlook.log_odds(graph, REACH * frames_ahead, CHANGE_WEIGHT)
        return np.asarray(OBJECT_ODDS - SHARPNESS * (graph.histograms @ self.metric) + place)


def prior_weights(
    graph: AppearanceGraph, background: Floats, objects: Sequence[Expectation], frames_ahead: int
) -> Floats:
    """(superpixels, 1 + objects), with rows that sum to the superpixels' areas."""
    odds = [-SHARPNESS * (graph.histograms @ background)]
    odds += [expectation.log_odds(graph, frames_ahead) for expectation in objects]
    return np.asarray(softmax(np.stack(odds), axis=0) * graph.areas).T
