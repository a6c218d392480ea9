"""Ways to label the engine's weighted graph."""

from collections.abc import Callable

import numpy as np

from rotowalk.arrays import Bools, Floats
from rotowalk.engines.harmonic.weights import System
from rotowalk.graph.cuts import minimum_cut
from rotowalk.graph.harmonic import harmonic_labels

Solver = Callable[[System], Floats]


def harmonic(system: System) -> Floats:
    return harmonic_labels(*system)


def far_harmonic(system: System) -> Floats:
    """To a tighter tolerance than the engine's, for labels that must cross a whole video."""
    return harmonic_labels(*system, tolerance=1e-5)


def cut(system: System) -> Floats:
    """The minimum cut, in the form of soft labels."""
    inside = minimum_cut(*system)
    return np.stack([~inside, inside], axis=1).astype(np.float32)


def smoothed(solver: Solver, factor: float) -> Solver:
    """With the edges between unlabelled nodes this many times as heavy."""
    return lambda system: solver(system._replace(weights=system.weights * factor))


def clamp(system: System, fixed: Bools, labels: Floats) -> System:
    """The system of the other nodes, in which edges to the fixed ones have become ties."""
    first, second, weights, ties = system
    ties = ties.astype(np.float64)
    for here, there in (first, second), (second, first):
        for k, column in enumerate(labels.T):
            ties[:, k] += np.bincount(here, weights * (column * fixed)[there], len(ties))
    numbers, kept = np.cumsum(~fixed) - 1, ~(fixed[first] | fixed[second])
    return System(numbers[first[kept]], numbers[second[kept]], weights[kept], ties[~fixed])
