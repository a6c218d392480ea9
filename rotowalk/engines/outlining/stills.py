"""The graph of one view of one frame, for outlining. With nothing to learn from, its metric is
colour contrast."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import expit

from rotowalk.arrays import Bools, Floats, Image, Ints
from rotowalk.engines.following.graphs import COMPACTNESS, SUPERPIXEL_SIDE
from rotowalk.engines.views import View, values_at
from rotowalk.graph.colours import colour_density, colour_log_odds
from rotowalk.graph.edges import Edges, spatial_edges
from rotowalk.graph.superpixels import average, means, slic, to_lab
from rotowalk.masks import Box, Mask

CONTRAST = 4.0
"""The CIELAB distance between two superpixels at which their affinity has fallen to 1/e."""

LEAST_AFFINITY = 1e-3


@dataclass(frozen=True, eq=False)
class Still:
    view: View
    superpixels: Ints
    areas: Floats
    colours: Floats
    edges: Edges
    affinities: Floats
    """For each edge, from 0 to 1."""
    rim: Bools
    """Superpixels where the view cuts through the frame."""
    frame_edge: Floats
    """How many pixels of the frame's own edge each superpixel has."""

    @classmethod
    def build(cls, frame: Image, box: Box, side: int) -> Still:
        """A graph of `box`, shrunk until the geometric mean of its sides is at most `side`."""
        bounds = Box.of(frame)
        box = box.within(bounds)
        view = View(box, max(1.0, (box.width * box.height) ** 0.5 / side))
        lab = to_lab(view.cut(frame))
        superpixels = slic(lab, SUPERPIXEL_SIDE, COMPACTNESS)
        areas = np.bincount(superpixels.ravel()).astype(np.float32)
        edges = spatial_edges(superpixels, lab)
        colours = means(superpixels, lab)
        distances = np.linalg.norm(colours[edges.first] - colours[edges.second], axis=1)
        affinities = np.exp(-(distances + edges.mean) / 2 / CONTRAST) + LEAST_AFFINITY

        rim, frame_edge = np.zeros(len(areas), bool), np.zeros(len(areas))
        sides = superpixels[:, 0], superpixels[0], superpixels[:, -1], superpixels[-1]
        for line, ours, frames in zip(sides, box, bounds, strict=True):
            if ours == frames:
                frame_edge += np.bincount(line, minlength=len(areas))
            else:
                rim[line] = True
        return cls(view, superpixels, areas, colours, edges, affinities, rim, frame_edge)

    @property
    def weights(self) -> Floats:
        return self.edges.pixels * self.affinities

    def covered(self, mask: Mask) -> Floats:
        """The share of each superpixel that the mask covers."""
        return average(self.superpixels, self.view.coverage(mask))

    def node_at(self, x: int, y: int) -> int:
        return int(values_at(self.superpixels, self.view.places(np.array([[x, y]], float)))[0])

    def colour_odds(self, inside: Floats, outside: Floats) -> Floats:
        """The chance that each superpixel's colour is the object's.

        The two arguments weigh each superpixel as an example of the object and of the rest.
        """
        ours, theirs = (colour_density(self.colours, self.areas * w) for w in (inside, outside))
        return np.asarray(expit(colour_log_odds(self.colours, ours, theirs)))

    def mask(self, labels: Floats | Bools) -> Mask:
        pixels = cv2.GaussianBlur(labels.astype(np.float32)[self.superpixels], (0, 0), 0.7)
        return self.view.mask(np.asarray(pixels, np.float32), 0.5)
