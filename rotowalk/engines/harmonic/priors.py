"""Prior edges: how much each superpixel looks like each class. Section 3.2."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import softmax

from rotowalk.arrays import Floats, Ints
from rotowalk.engines.harmonic.graphs import AppearanceGraph
from rotowalk.engines.views import View, values_at
from rotowalk.masks import Mask

SHARPNESS = 6.0
"""The finite stand-in for equation 5's infinite distance, for prior edges."""

OBJECT_ODDS = -1.0
"""The log odds of a superpixel that looks as much like an object as like the background."""

REACH = 0.33
"""How far beyond its expected place an object can spread in one frame, as a part of its size."""

CHANGE_WEIGHT = 0.8

_CHANGE_BINS = 16
_FAR = 100.0


@dataclass(frozen=True, eq=False)
class Expectation:
    """What one object should look like in the next frames, and where it should be."""

    metric: Floats
    view: View
    remoteness: Floats
    """For each of the view's pixels, its distance from the expected place, in reaches."""
    change_odds: Floats
    """The log odds that each amount of change belongs to the object. A still one gets zeros."""

    @classmethod
    def build(
        cls, metric: Floats, mask: Mask, graph: AppearanceGraph, carried: Floats
    ) -> "Expectation":
        """From the object's latest mask, and the share of the next graph that it flows to."""
        view = graph.view
        expected = (carried > 0.5)[graph.superpixels] | (view.coverage(mask) > 0.25)
        # An object that was lost may be anywhere. One that is out of view is nowhere here.
        remoteness = np.full(expected.shape, _FAR if mask else 0, np.float32)
        if expected.any():
            distances = cv2.distanceTransform((~expected).view(np.uint8), cv2.DIST_L2, 3)
            remoteness = distances / np.float32(max(4.0, REACH * mask.area**0.5 / view.shrink))
        inside, outside = (
            np.bincount(_change_bins(graph), graph.areas * share, _CHANGE_BINS) + 1e-3
            for share in (carried, 1 - carried)
        )
        odds = np.log((inside / inside.sum() + 0.01) / (outside / outside.sum() + 0.01))
        return cls(metric, view, remoteness, odds if mask else 0 * odds)

    def log_odds(self, graph: AppearanceGraph, frames_ahead: int) -> Floats:
        remoteness = values_at(self.remoteness, self.view.places(graph.centres)) / frames_ahead
        return np.asarray(
            OBJECT_ODDS
            - SHARPNESS * (graph.histograms @ self.metric)
            - remoteness**2
            + CHANGE_WEIGHT * self.change_odds[_change_bins(graph)]
        )


def prior_weights(
    graph: AppearanceGraph, background: Floats, objects: Sequence[Expectation], frames_ahead: int
) -> Floats:
    """(superpixels, 1 + objects), with rows that sum to the superpixels' areas."""
    odds = [-SHARPNESS * (graph.histograms @ background)]
    odds += [expectation.log_odds(graph, frames_ahead) for expectation in objects]
    return np.asarray(softmax(np.stack(odds), axis=0) * graph.areas).T


def _change_bins(graph: AppearanceGraph) -> Ints:
    return np.asarray(np.minimum(3 * np.log1p(graph.change), _CHANGE_BINS - 1), np.intp)
