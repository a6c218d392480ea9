"""k-ring graphs and their affinities. Jang and Kim 2016, section 3.1."""

import numpy as np
from scipy.sparse import csr_array

from rotowalk.arrays import Floats, Ints, Sparse
from rotowalk.graph.compiled import compiled


def k_ring(first: Ints, second: Ints, nodes: int, k: int) -> Sparse:
    """Ones between all nodes that at most k edges lie between, each node and itself included."""
    ends = np.concatenate([first, second]), np.concatenate([second, first])
    adjacency = csr_array((np.ones(len(ends[0]), np.float32), ends), shape=(nodes, nodes))
    starts, columns = _reach(adjacency.indptr, adjacency.indices, k)
    return csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(nodes, nodes))


def affinities(ring: Sparse, features: Floats, scale: float) -> Sparse:
    """exp(-|x_i - x_j|^2 / scale) on each edge of a ring. Equation 1."""
    squares = _squared_distances(ring.indptr, ring.indices, np.asarray(features, np.float32))
    # The cap keeps weights out of the denormal range, where arithmetic is many times slower.
    weights = np.exp(-np.minimum(squares / np.float32(scale), 30))
    return csr_array((weights, ring.indices, ring.indptr), shape=ring.shape)


@compiled
def _reach(starts: Ints, columns: Ints, k: int) -> tuple[Ints, Ints]:
    """A breadth-first search from every node, as the rows of a sparse matrix."""
    nodes = len(starts) - 1
    seen_from = np.full(nodes, -1, np.int32)
    found = np.empty(4 * k * (k + 1) * nodes, np.int32)
    rows = np.zeros(nodes + 1, np.int32)
    count = 0
    for node in range(nodes):
        if count + nodes > len(found):
            found = np.concatenate((found, np.empty_like(found)))
        frontier = count
        found[count], seen_from[node] = node, node
        count += 1
        for _ in range(k):
            reached = count
            for i in range(frontier, reached):
                for j in range(starts[found[i]], starts[found[i] + 1]):
                    if seen_from[columns[j]] != node:
                        found[count], seen_from[columns[j]] = columns[j], node
                        count += 1
            frontier = reached
        rows[node + 1] = count
    return rows, found[:count].copy()


@compiled
def _squared_distances(starts: Ints, columns: Ints, features: Floats) -> Floats:
    squares = np.empty(len(columns), np.float32)
    for node in range(len(features)):
        for i in range(starts[node], starts[node + 1]):
            total = np.float32(0)
            for d in range(features.shape[1]):
                difference = features[node, d] - features[columns[i], d]
                total += difference * difference
            squares[i] = total
    return squares
