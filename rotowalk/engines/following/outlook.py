"""Where an object should be in the next frames, whatever it looks like."""

from dataclasses import dataclass

import cv2
import numpy as np

from rotowalk.arrays import Floats, Ints
from rotowalk.engines.following.graphs import FrameGraph
from rotowalk.engines.views import View, values_at
from rotowalk.masks import Mask

_CHANGE_BINS = 16
_FAR = 100.0
_LEAST_SIZE = 12.0


@dataclass(frozen=True, eq=False)
class Outlook:
    view: View
    remoteness: Floats
    """Each of the view's pixels' distance from the expected place, in the object's sizes."""
    change_odds: Floats
    """The log odds that each amount of change belongs to the object. A still one gets zeros."""

    @classmethod
    def build(cls, mask: Mask, graph: FrameGraph, carried: Floats) -> Outlook:
        """From the object's latest mask, and the share of the next graph that it flows to."""
        view = graph.view
        expected = (carried > 0.5)[graph.superpixels] | (view.coverage(mask) > 0.25)
        # An object that was lost may be anywhere. One that is out of view is nowhere here.
        remoteness = np.full(expected.shape, _FAR if mask else 0, np.float32)
        if expected.any():
            distances = cv2.distanceTransform((~expected).view(np.uint8), cv2.DIST_L2, 3)
            remoteness = distances / np.float32(max(_LEAST_SIZE, mask.area**0.5 / view.shrink))
        inside, outside = (
            np.bincount(_change_bins(graph), graph.areas * share, _CHANGE_BINS) + 1e-3
            for share in (carried, 1 - carried)
        )
        odds = np.log((inside / inside.sum() + 0.01) / (outside / outside.sum() + 0.01))
        return cls(view, remoteness, odds if mask else 0 * odds)

    def log_odds(self, graph: FrameGraph, reach: float, change_weight: float) -> Floats:
        """`reach` is how far the object may have spread by that frame, as a part of its size."""
        remoteness = values_at(self.remoteness, self.view.places(graph.centres)) / reach
        return np.asarray(change_weight * self.change_odds[_change_bins(graph)] - remoteness**2)


def _change_bins(graph: FrameGraph) -> Ints:
    return np.asarray(np.minimum(3 * np.log1p(graph.change), _CHANGE_BINS - 1), np.intp)
