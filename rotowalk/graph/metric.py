"""Learning how much each feature counts. Fathi et al. 2011, section 4.2."""

import numpy as np

from rotowalk.arrays import Floats, Ints, Sparse
from rotowalk.graph.compiled import compiled

SWEEPS = 12


def moments(features: Floats, weights: Floats) -> Floats:
    """The weighted sum of [x, 1] [x, 1]^T over the rows x of `features`.

    Sums of these are all that a linear regression needs, however many examples they cover.
    """
    rows = np.flatnonzero(weights)
    scaled = np.empty((len(rows), features.shape[1] + 1), np.float32)
    scaled[:, -1] = np.sqrt(weights[rows])
    np.multiply(features[rows], scaled[:, -1:], out=scaled[:, :-1])
    return scaled.T @ scaled


def sparse_moments(features: Sparse, weights: Floats) -> Floats:
    """`moments` of rows that are mostly zeros."""
    return _sparse_moments(
        features.indptr, features.indices, features.data, weights, features.shape[1]
    )


def fit_metric(alike: Floats, unlike: Floats, ridge: float, start: Floats | None = None) -> Floats:
    """Weights s >= 0 that bring s.x nearest to 0 on `alike` examples and to 1 on `unlike` ones.

    Both arguments are sums of `moments`. The two kinds count equally, however rare one is.
    """
    tiny = np.float32(1e-9)
    unlike = unlike / (unlike[-1, -1] + tiny)
    gram = (alike / (alike[-1, -1] + tiny) + unlike)[:-1, :-1].copy()
    gram[np.diag_indices_from(gram)] *= 1 + ridge
    weights = np.zeros(len(gram), np.float32) if start is None else start.copy()
    _descend(gram, unlike[-1, :-1].copy(), weights, SWEEPS * (10 if start is None else 1))
    return weights


@compiled
def _sparse_moments(
    starts: Ints, columns: Ints, data: Floats, weights: Floats, size: int
) -> Floats:
    sums = np.zeros((size + 1, size + 1), np.float32)
    for row in np.flatnonzero(weights):
        sums[size, size] += weights[row]
        for i in range(starts[row], starts[row + 1]):
            weighted = weights[row] * data[i]
            sums[size, columns[i]] += weighted
            for j in range(starts[row], starts[row + 1]):
                sums[columns[i], columns[j]] += weighted * data[j]
    sums[:size, size] = sums[size, :size]
    return sums


@compiled
def _descend(gram: Floats, target: Floats, weights: Floats, sweeps: int) -> None:
    """Non-negative least squares by coordinate descent, which can start from the last answer."""
    residual = target - gram @ weights
    for _ in range(sweeps):
        for d in range(len(weights)):
            if gram[d, d] > 0:
                change = max(residual[d] / gram[d, d], -weights[d])
                if change != 0:
                    weights[d] += change
                    for e in range(len(weights)):
                        residual[e] -= change * gram[d, e]
