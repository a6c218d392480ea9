"""The costly, per-pixel part of a frame's graph. It depends on no label, so it can be cached."""

from dataclasses import dataclass

import numpy as np

from rotowalk.arrays import Floats, Image, Ints
from rotowalk.engines.packing import Arrays
from rotowalk.graph.appearance import Codebook
from rotowalk.graph.flow import Keypoints, dense_flow, dominant_motion, mismatch, sift_keypoints
from rotowalk.graph.superpixels import slic, to_lab

SUPERPIXEL_SIDE = 4
"""In a view's pixels. The best labelling of these is about 260 pixels wrong on SegTrack."""

COMPACTNESS = 10.0

FLOW_STEPS = 8
"""Flow is kept to an eighth of a pixel."""


@dataclass(frozen=True, eq=False)
class Layers:
    lab: Floats
    superpixels: Ints
    words: Ints
    keypoints: Keypoints
    flow: Floats
    """From each pixel to its place in the previous frame."""
    mismatch: Floats
    """The colour difference along the flow."""
    change: Floats
    """The colour difference along the background's motion."""

    @classmethod
    def restore(cls, image: Image, stored: Arrays) -> "Layers":
        return cls(
            to_lab(image),
            stored["superpixels"].astype(np.int32),
            stored["words"],
            Keypoints(stored["positions"], stored["descriptors"]),
            stored["flow"] / np.float32(FLOW_STEPS),
            *stored["differences"].astype(np.float32),
        )


def measure(image: Image, previous: Image, codebook: Codebook, finest: int) -> Arrays:
    """The stored form of the layers of a picture, given the same view of the previous frame."""
    lab, previous_lab = to_lab(image), to_lab(previous)
    superpixels = slic(lab, SUPERPIXEL_SIDE, COMPACTNESS)
    flow = dense_flow(image, previous, finest)
    differences = [mismatch(lab, previous_lab, along) for along in (flow, dominant_motion(flow))]
    return {
        "superpixels": superpixels.astype(np.min_scalar_type(superpixels.max())),
        "words": codebook.words(image, lab),
        **sift_keypoints(image)._asdict(),
        "flow": np.rint(flow * FLOW_STEPS).astype(np.int16),
        "differences": np.rint(np.minimum(differences, 255)).astype(np.uint8),
    }
