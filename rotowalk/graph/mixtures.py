"""Gaussian mixtures with full covariances, fitted by expectation maximisation."""

from typing import NamedTuple

import numpy as np

from rotowalk.arrays import Floats

ROUNDS = 3
"""Later rounds move the components, but hardly the density."""

SAMPLES_PER_COMPONENT = 100


class Mixture(NamedTuple):
    """The log of a weighted Gaussian is a quadratic, so all of them are one matrix product."""

    coefficients: Floats
    """(components, terms), for the products of a point's coordinates and 1, two at a time."""

    @classmethod
    def fit(cls, points: Floats, components: int) -> Mixture:
        """From (points, dimensions) rows, of which there is at least one. Nothing is random.

        Every component is widened by a unit variance, so scale each dimension by its noise.
        """
        picks = np.arange(min(len(points), components * SAMPLES_PER_COMPONENT))
        if len(picks) < len(points):
            # Steps of the golden ratio never fall in time with the rows of a picture.
            points = points[np.sort((picks * 0.6180339887 % 1 * len(points)).astype(np.intp))]
        centres = points[np.linspace(0, len(points) - 1, components).astype(np.intp)]
        terms = _terms(points)
        scores = centres @ points.T - (centres**2).sum(axis=1, keepdims=True) / 2
        for _ in range(ROUNDS):
            shares, _ = _relative(scores)
            moments = (shares / shares.sum(axis=0)) @ terms.T / len(points)
            coefficients = _coefficients(moments[moments[:, -1] > 1e-6], points.shape[1])
            scores = coefficients @ terms
        return cls(coefficients)

    def log_density(self, points: Floats) -> Floats:
        shares, highest = _relative(self.coefficients @ _terms(points))
        return np.asarray(highest + np.log(shares.sum(axis=0)))


def _terms(points: Floats) -> Floats:
    """(terms, points), in the order of a matrix's upper triangle."""
    rows = np.ones((points.shape[1] + 1, len(points)), np.float32)
    rows[:-1] = points.T
    return np.concatenate([row * rows[i:] for i, row in enumerate(rows)])


def _relative(logs: Floats) -> tuple[Floats, Floats]:
    """exp(logs) over the highest in each column, and that highest log."""
    highest = logs.max(axis=0)
    # Without the floor most of them would be subnormal, on which processors are slow.
    return np.exp(np.maximum(logs - highest, -40)), highest


def _coefficients(moments: Floats, dimensions: int) -> Floats:
    """The M step, from each component's share of the mean of each term."""
    i, j = np.triu_indices(dimensions + 1)
    weights = moments[:, -1].astype(np.float64)
    square = np.empty((len(moments), dimensions + 1, dimensions + 1))
    square[:, i, j] = square[:, j, i] = moments / weights[:, None]
    square[:, :-1, :-1] += np.eye(dimensions)
    # With x extended by 1, x' inv(E[x x']) x is the squared Mahalanobis distance plus 1.
    quadratic = -np.linalg.inv(square) / 2
    normaliser = np.linalg.slogdet(square)[1] + dimensions * np.log(2 * np.pi)
    quadratic[:, -1, -1] += np.log(weights) + (1 - normaliser) / 2
    return np.asarray(quadratic[:, i, j] * np.where(i == j, 1, 2), np.float32)
