"""A keyframe from scribbles: each agent restarts on its own, and the two compete for the rest."""

import numpy as np

from rotowalk.arrays import Image
from rotowalk.engines.outlining.completion import scribbled
from rotowalk.engines.walkers.agents import LAB_UNITS
from rotowalk.graph.rings import affinities, k_ring
from rotowalk.graph.walks import Transition, normalised, walk
from rotowalk.masks import Mask

COLOUR_SCALE = 0.005

RESTART = 0.03
"""Far lower than in tracking, since scribbles are few and the walks from them must be long."""

INTERACTION = 0.1


def walk_from_scribbles(frame: Image, inside: Mask, outside: Mask) -> Mask:
    still, known = scribbled(frame, inside, outside)
    ring = k_ring(*still.edges[:2], len(still.areas), 1)
    weights = affinities(ring, still.colours / LAB_UNITS, COLOUR_SCALE)
    marks = np.stack(known).astype(np.float32)
    starts, sizes = normalised(marks), marks.sum(axis=1) + 1
    ours, theirs = walk(
        [Transition(weights)] * 2, weights, starts, starts, sizes, RESTART, INTERACTION
    )
    return still.mask(ours * sizes[0] > theirs * sizes[1])
