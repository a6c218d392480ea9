"""The superpixels of one view of one frame, their adjacency, and their links to earlier frames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rotowalk.arrays import Floats, Ints
from rotowalk.engines.packing import Arrays
from rotowalk.engines.views import View
from rotowalk.graph.edges import Edges, overlaps, spatial_edges
from rotowalk.graph.flow import dominant_motion, mismatch, pixel_grid
from rotowalk.graph.superpixels import average, means, slic
from rotowalk.masks import Mask

SUPERPIXEL_SIDE = 4
"""In a view's pixels. No engine can do better than the best labelling of its superpixels."""

COMPACTNESS = 10.0

SURROUNDINGS = 12.0
"""As an example, background counts e times less for each this many pixels from the object."""

FLOW_STEPS = 8
"""Flow is kept to an eighth of a pixel."""


def measure(lab: Floats, previous_lab: Floats, flows: Sequence[Floats]) -> Arrays:
    """The costly, per-pixel part of a graph, in compact form. It depends on no label."""
    superpixels = slic(lab, SUPERPIXEL_SIDE, COMPACTNESS)
    errors = [mismatch(lab, previous_lab, along) for along in (flows[0], dominant_motion(flows[0]))]
    return {
        "superpixels": superpixels.astype(np.min_scalar_type(superpixels.max())),
        "flows": np.rint(np.multiply(flows, FLOW_STEPS, dtype=np.float32)).astype(np.int16),
        "errors": np.rint(np.minimum(errors, 255)).astype(np.uint8),
    }


@dataclass(frozen=True, eq=False)
class FrameGraph:
    view: View
    superpixels: Ints
    flows: Floats
    """From each pixel to its place one frame back, and for some engines two."""
    mismatch: Floats
    """For each pixel, the colour difference along the flow to the previous frame."""
    areas: Floats
    centres: Floats
    """(x, y) in the frame's pixels."""
    colours: Floats
    motions: Floats
    change: Floats
    """How unlike the previous frame each superpixel is, once the background's motion is undone."""
    edges: Edges

    @staticmethod
    def restore(view: View, lab: Floats, measured: Arrays) -> FrameGraph:
        superpixels = measured["superpixels"].astype(np.int32)
        flows = measured["flows"] / np.float32(FLOW_STEPS)
        centres = means(superpixels, pixel_grid(*superpixels.shape))
        return FrameGraph(
            view,
            superpixels,
            flows,
            measured["errors"][0].astype(np.float32),
            np.bincount(superpixels.ravel()).astype(np.float32),
            cv2.transform(centres[None], view.to_frame()[:2])[0],
            means(superpixels, lab),
            means(superpixels, flows[0]),
            average(superpixels, measured["errors"][1]),
            spatial_edges(superpixels, lab),
        )

    def covered(self, mask: Mask) -> Floats:
        """The share of each superpixel that the mask covers."""
        return average(self.superpixels, self.view.coverage(mask))

    def neighbours(self, number: int, masks: Mapping[int, Mask]) -> dict[int, Floats]:
        """`covered`, for each object in view but the one with that number."""
        return {
            k: self.covered(mask)
            for k, mask in masks.items()
            if k != number and mask.crop(mask.box.within(self.view.box)).any()
        }

    def shares(self, number: int, masks: Mapping[int, Mask]) -> Floats:
        """(superpixels, 3): how much of each is background, that object, and other objects."""
        ours = self.covered(masks[number])
        others = np.minimum(sum(self.neighbours(number, masks).values()), 1 - ours)
        return np.stack([1 - ours - others, ours, others], axis=1)

    def nearness(self, share: Floats) -> Floats:
        """Each superpixel's area, discounted by its distance from an object with those shares."""
        outside = (share < min(0.5, float(share.max())))[self.superpixels].view(np.uint8)
        distances = average(self.superpixels, cv2.distanceTransform(outside, cv2.DIST_L2, 3))
        return np.asarray(self.areas * np.exp(-distances / SURROUNDINGS))

    def flow_edges(self, earlier: FrameGraph, back: int = 1) -> Edges:
        """From these superpixels (first) to those that they flow to, `back` frames earlier."""
        across = (np.linalg.inv(earlier.view.to_frame()) @ self.view.to_frame())[:2]
        places = cv2.transform(pixel_grid(*self.superpixels.shape) + self.flows[back - 1], across)
        sources = cv2.remap(earlier.superpixels, places, None, cv2.INTER_NEAREST, borderValue=(-1,))
        return overlaps(self.superpixels, np.asarray(sources, np.int32), self.mismatch)

    def carry(self, flow_edges: Edges, labels: Floats) -> Floats:
        """The share of each superpixel that the flow brings from labelled ones."""
        first, second, pixels, _ = flow_edges
        return np.bincount(first, pixels * labels[second], len(self.areas)) / self.areas
