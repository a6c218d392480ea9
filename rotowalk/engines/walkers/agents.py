"""One frame's contest between the background's agent and one for each object. Sections 3.2, 3.3."""

from collections.abc import Sequence

import numpy as np

from rotowalk.arrays import Floats
from rotowalk.engines.following.graphs import FrameGraph
from rotowalk.graph.edges import Edges
from rotowalk.graph.rings import affinities, k_ring
from rotowalk.graph.walks import Transition, initial_distribution, normalised, walk

LAB_UNITS = np.array([100, 60, 60], np.float32)
MOTION_UNIT = 10.0
"""Features are divided by these, which brings them to about the range from 0 to 1."""

COLOUR_SCALE = 0.0035
MOTION_SCALE = 0.017
FLOW_SCALE = 0.006
"""The sigma squared of equation 1: between neighbours, and between one frame and the next."""

BACKGROUND_RING = 3
OBJECT_RING = 1

COLOUR_WEIGHT = 0.6
MOTION_WEIGHT = 2.0
"""The lambdas of equation 2, against a guidance weight of 1."""

RESTART = 0.4
INTERACTION = 0.3

CROWDING = 1.5
"""Walkers gather on nodes that have many like neighbours. This power of the effect is undone."""

SHARPNESS = 3.0
"""Soft labels go as this power of the scaled stationary distributions."""


def propagated(graph: FrameGraph, earlier: FrameGraph, edges: Edges, labels: Floats) -> Floats:
    """Equation 5's sum of w h s, for each row s of an earlier frame's labels.

    Row 0 is the background, and also gets whatever flows in from outside the earlier view.
    """
    steps = (graph.colours[edges.first] - earlier.colours[edges.second]) / LAB_UNITS
    alike = np.exp(-np.minimum((steps**2).sum(axis=1) / FLOW_SCALE, 30))
    weighted = edges._replace(pixels=edges.pixels * alike)
    shares = np.stack([graph.carry(weighted, row) for row in labels])
    shares[0] += np.maximum(1 - graph.carry(edges, np.ones(len(earlier.areas))), 0)
    return shares


def contest(graph: FrameGraph, background_guide: Floats, claims: Floats) -> Floats:
    """Soft labels, as (superpixels, agents).

    `claims` is (agents, superpixels): what the earlier frames say, with the background first.
    """
    colours, motions = graph.colours / LAB_UNITS, graph.motions / MOTION_UNIT
    wide, near = (
        (
            Transition(affinities(ring, colours, COLOUR_SCALE)),
            Transition(affinities(ring, motions, MOTION_SCALE)),
        )
        for ring in (
            k_ring(*graph.edges[:2], len(colours), k) for k in (BACKGROUND_RING, OBJECT_RING)
        )
    )
    background = _initial(wide, background_guide)
    # The objects are where the background is not, whether or not the flow leads there.
    usual = background @ background
    foreground = _initial(near, np.maximum(1 - background / usual, 0))
    initial = np.stack([background, *[foreground] * (len(claims) - 1)])
    transitions = [wide[0], *[near[0]] * (len(claims) - 1)]
    sizes = claims.sum(axis=1).astype(np.float32)
    inference = normalised(initial * claims)
    stationary = walk(
        transitions, near[0].affinities, initial, inference, sizes, RESTART, INTERACTION
    )
    return soft_labels(stationary, transitions, sizes)


def soft_labels(stationary: Floats, transitions: Sequence[Transition], sizes: Floats) -> Floats:
    """Equation 11, made soft. An agent with no claim to speak of gets nothing."""
    even = np.ones(stationary.shape[1], np.float32)
    crowds = np.stack([RESTART + (1 - RESTART) * each.step(even) for each in transitions])
    levels = stationary / crowds**CROWDING
    scaled = levels / levels.max(axis=1, keepdims=True) * (sizes > 0.2)[:, None]
    strengths = scaled.astype(np.float64) ** SHARPNESS
    strengths[0] += 1e-30
    return np.asarray((strengths / strengths.sum(axis=0)).T, np.float32)


def _initial(transitions: tuple[Transition, Transition], guide: Floats) -> Floats:
    markov = list(zip((COLOUR_WEIGHT, MOTION_WEIGHT), transitions, strict=True))
    return initial_distribution(markov, normalised(guide))
