"""Multiple random walkers. Jang and Kim 2016, sections 3.2 and 3.3.

A distribution is a vector over the nodes that sums to 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rotowalk.arrays import Floats, Sparse

COOLING = 0.995

MOST_STEPS = 500


@dataclass(frozen=True, eq=False)
class Transition:
    """A = W inv(D): symmetric affinities, with each column scaled to sum to 1."""

    affinities: Sparse

    @cached_property
    def degrees(self) -> Floats:
        return np.asarray(self.affinities @ np.ones(self.affinities.shape[0], np.float32))

    def step(self, p: Floats) -> Floats:
        """A p."""
        return np.asarray(self.affinities @ (p / self.degrees))

    def step_back(self, p: Floats) -> Floats:
        """The transpose of A, times p."""
        return np.asarray(self.affinities @ p / self.degrees)


def normalised(weights: Floats) -> Floats:
    """Distributions along the last axis. Weights that are all zero become the uniform one."""
    padded = np.asarray(weights, np.float32) + np.float32(1e-15)
    return np.asarray(padded / padded.sum(axis=-1, keepdims=True))


def onto_simplex(point: Floats) -> Floats:
    """The nearest distribution: the point is lowered evenly, and cut off at zero."""
    ordered = np.sort(point)[::-1]
    levels = (ordered.cumsum(dtype=np.float64) - 1) / np.arange(1, len(point) + 1)
    return np.asarray(np.maximum(point - levels.max(), 0), np.float32)


def initial_distribution(
    markov: Sequence[tuple[float, Transition]], guidance: Floats, tolerance: float = 0.01
) -> Floats:
    """The distribution p that minimises |p - guidance|^2 + the sum of weight |A p - p|^2.

    Equations 2 and 3, by projected gradients with momentum. It ends when a step moves less than
    `tolerance` of the mass.
    """
    # The energy's curvature is at least 1, and at most this where A is not far from symmetric.
    steepness = 1 + 1.5 * sum(weight for weight, _ in markov)
    p = ahead = guidance
    for _ in range(MOST_STEPS):
        gradient = ahead - guidance
        for weight, transition in markov:
            drift = transition.step(ahead) - ahead
            gradient += weight * (transition.step_back(drift) - drift)
        better = onto_simplex(ahead - gradient / steepness)
        moved = np.abs(better - p).sum()
        momentum = (steepness**0.5 - 1) / (steepness**0.5 + 1)
        p, ahead = better, better + momentum * (better - p)
        if moved < tolerance:
            break
    return p


def walk(
    transitions: Sequence[Transition],
    neighbours: Sparse,
    initial: Floats,
    inference: Floats,
    sizes: Floats,
    restart: float,
    interaction: float,
    tolerance: float = 0.002,
) -> Floats:
    """The agents' stationary distributions, as (agents, nodes). Equations 6, 7, 9 and 10.

    Each agent has a transition, a row of `initial` and a row of `inference`, its fixed restart
    distribution. `neighbours` has the affinities over which agents compete, with a unit diagonal.
    They compete in proportion to their `sizes`, since a large class spreads its mass thinly.
    `restart` is the paper's epsilon, and `interaction` its delta.
    """
    p, restarts = initial, inference
    for step in range(MOST_STEPS):
        presence = np.stack([neighbours @ row for row in p * sizes[:, None]]) + np.float32(1e-20)
        interactive = normalised(presence / presence.sum(axis=0))
        wanted = (1 - interaction) * inference + interaction * interactive
        # Cooling: the rule's say fades, so the walk settles whatever the rule does.
        restarts = restarts + COOLING**step * (wanted - restarts)
        moved = np.stack([each.step(row) for each, row in zip(transitions, p, strict=True)])
        p, before = (1 - restart) * moved + restart * restarts, p
        if np.abs(p - before).sum(axis=1).max() < tolerance:
            break
    return p
