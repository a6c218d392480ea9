"""Labelling one superpixel at a time, and three ways to choose it. Section 5.2."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import coo_array, diags_array
from scipy.sparse.linalg import splu

from rotowalk.arrays import Bools, Floats
from rotowalk.engines.harmonic.weights import System
from rotowalk.graph.harmonic import LEAK

BLOCK = 64
"""Candidates whose risks are worked out together, few enough to stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class Field:
    """The harmonic function on a frame, in the form that takes one more label without a solve.

    Zhu, Lafferty and Ghahramani 2003, "Combining Active Learning and Semi-Supervised Learning
    Using Gaussian Fields and Harmonic Functions".
    """

    soft: Floats
    """Each superpixel's share of the object."""
    inverse: Floats
    """Of the unlabelled nodes' Laplacian, with zeros for the labelled ones."""
    areas: Floats
    free: Bools

    @classmethod
    def solve(cls, system: System, areas: Floats) -> Self:
        """For the system's first nodes, which have these areas. The others stay unlabelled."""
        first, second, weights, ties = system
        nodes, count = len(ties), len(areas)
        upper = coo_array((weights.astype(np.float64), (first, second)), shape=(nodes, nodes))
        affinity = upper + upper.T
        laplacian = diags_array(affinity.sum(axis=1) + ties.sum(axis=1) + LEAK) - affinity
        factors = splu(laplacian.tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)
        soft = factors.solve(ties[:, 1].astype(np.float64))[:count]
        inverse = np.ascontiguousarray(factors.solve(np.eye(nodes, count))[:count].T)
        return cls(soft, inverse, areas, np.ones(count, bool))

    def labelled(self, node: int, label: bool) -> Field:
        pull = self.inverse[node] / self.inverse[node, node]
        return Field(
            self.soft + (label - self.soft[node]) * pull,
            self.inverse - np.outer(pull, self.inverse[node]),
            self.areas,
            self.free & (np.arange(len(self.free)) != node),
        )

    def expected_risks(self) -> Floats:
        """For each free node, the area expected to be wrong once its label is known."""
        risks, candidates = np.where(self.free, 0, np.inf), np.flatnonzero(self.free)
        for nodes in np.split(candidates, range(BLOCK, len(candidates), BLOCK)):
            pulls = self.inverse[nodes] / self.inverse[nodes, nodes][:, None]
            now = self.soft[nodes]
            for label, chance in (0, 1 - now), (1, now):
                after = self.soft + (label - now)[:, None] * pulls
                risks[nodes] += chance * (np.minimum(after, 1 - after) @ self.areas)
        return risks


Chooser = Callable[[Field], int]


def most_uncertain(field: Field) -> int:
    """With two classes, entropy is highest where the soft label is nearest to a half."""
    return int(np.where(field.free, np.abs(field.soft - 0.5), np.inf).argmin())


def least_risk(field: Field) -> int:
    return int(field.expected_risks().argmin())


def at_random(*seed: int) -> Chooser:
    generator = np.random.default_rng(seed)
    return lambda field: int(generator.choice(np.flatnonzero(field.free)))


def wrong_areas(field: Field, truth: Bools, choose: Chooser) -> Iterator[float]:
    """The area of the wrongly labelled superpixels, after no click and then after each."""
    while True:
        yield float(field.areas @ ((field.soft > 0.5) != truth))
        node = choose(field)
        field = field.labelled(node, bool(truth[node]))
