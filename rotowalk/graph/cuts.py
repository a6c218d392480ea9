"""The minimum cut of a graph, which is its best labelling with two classes."""

import math

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from rotowalk.arrays import Bools, Floats, Ints

CAPACITY_BITS = 29
"""SciPy's flows are 32-bit integers that wrap, and an edge holds its own and its reverse's."""

TOLERANCE = 1e-6
"""A cut weighs at most this part more than the minimum."""


def minimum_cut(first: Ints, second: Ints, weights: Floats, ties: Floats) -> Bools:
    """The labels, true for class 1, that break the least weight of edges and ties.

    Each edge is given once. `ties` is (nodes, 2): the weight that ties each node to class 0 and to
    class 1, of which one may be infinite. Weights are not negative, and may be of any magnitudes.
    A node that nothing ties to either class has class 0.
    """
    nodes = len(ties)
    source, sink = nodes, nodes + 1
    pull = ties[:, 1].astype(np.float64) - ties[:, 0]
    every = np.arange(nodes)
    tails = np.concatenate([first, second, np.where(pull > 0, source, every)], dtype=np.int32)
    heads = np.concatenate([second, first, np.where(pull > 0, every, sink)], dtype=np.int32)
    capacities = np.concatenate([weights, weights, np.abs(pull)])
    residual = coo_array((capacities, (tails, heads)), shape=(nodes + 2, nodes + 2)).tocsr()

    # Each round sends the flow that integers can express, and the next looks closer at the rest.
    # What a cut could still carry bounds both its excess weight and the flow yet to be sent.
    side = np.append(pull > 0, [True, False])
    excess = float(capacities[side[tails] & ~side[heads]].sum())
    while excess > TOLERANCE * capacities[side[tails] & ~side[heads]].sum():
        residual.data = residual.data.clip(0, 2 * excess)
        unit = math.ldexp(1.0, math.frexp(residual.data.max())[1] - CAPACITY_BITS)
        unit = max(unit, math.ulp(0.0))
        integers = residual.copy()
        integers.data = (residual.data / unit).astype(np.int32)
        flow = maximum_flow(integers, source, sink).flow
        side[:] = False
        side[breadth_first_order(integers > flow, source, return_predecessors=False)] = True
        residual = residual - flow * unit
        excess = float((residual @ ~side)[side].sum())
    return side[:nodes]
