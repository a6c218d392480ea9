"""The harmonic function on a graph, and its uncertainty. Fathi et al. 2011, sections 3.1, 4.1."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.linalg import cg
from scipy.special import entr

from rotowalk.arrays import Floats, Ints

LEAK = 1e-6
"""Every node is tied this weakly to class 0, so that one cut off from all labels has a value."""


def harmonic_labels(
    first: Ints, second: Ints, weights: Floats, ties: Floats, tolerance: float = 1e-3
) -> Floats:
    """Soft labels f = -inv(L_uu) L_ul f_l of the unlabelled nodes, as (nodes, classes).

    Each edge between two unlabelled nodes is given once. `ties` is -L_ul f_l: the summed weight
    of each node's edges to labelled nodes of each class. Rows of the result sum to 1.
    """
    nodes, classes = ties.shape
    degree = (
        ties.sum(axis=1, dtype=np.float64)
        + np.bincount(first, weights, nodes)
        + np.bincount(second, weights, nodes)
        + LEAK
    )
    # Scaled to a unit diagonal, which is the Jacobi preconditioner at no cost per iteration.
    scale = degree**-0.5
    coupling = -weights * scale[first] * scale[second]
    diagonal = np.arange(nodes, dtype=first.dtype)
    laplacian = coo_array(
        (
            np.concatenate([coupling, coupling, np.ones(nodes)]),
            (np.concatenate([first, second, diagonal]), np.concatenate([second, first, diagonal])),
        ),
        shape=(nodes, nodes),
    )
    soft = np.empty((nodes, classes))
    for k in range(1, classes):
        soft[:, k] = scale * cg(laplacian, scale * ties[:, k], rtol=tolerance)[0]
    soft[:, 0] = 1 - soft[:, 1:].sum(axis=1)
    soft = soft.clip(0, 1)
    return np.asarray(soft / soft.sum(axis=1, keepdims=True), np.float32)


def entropy(soft_labels: Floats) -> Floats:
    """Each node's uncertainty in nats, from (nodes, classes) rows that sum to 1. Equation 4."""
    return np.asarray(entr(soft_labels).sum(axis=1))
