from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotowalk.graph.cuts import minimum_cut

NO_NODES = np.zeros(0, int)


def broken(labels, first, second, weights, ties):
    cut = weights[labels[first] != labels[second]].sum()
    return cut + np.where(labels, ties[:, 0], ties[:, 1]).sum()


def chain(weights, pull):
    """A path whose first node is tied to class 1, and whose last is tied to class 0."""
    nodes = np.arange(len(weights) + 1)
    ties = np.zeros((len(nodes), 2))
    ties[0, 1] = ties[-1, 0] = pull
    return nodes[:-1], nodes[1:], np.array(weights, float), ties


@pytest.mark.parametrize(
    "exponents", [(-1, 1), (-320, -300), (280, 300), (8, 11), (-40, 40), (-300, 300)]
)
@given(seed=st.integers(0, 2**32 - 1), nodes=st.integers(1, 8))
def test_no_labelling_of_a_tiny_graph_breaks_less(exponents, seed, nodes):
    random = np.random.default_rng(seed)
    first, second = random.integers(nodes, size=(2, 2 * nodes))  # With loops and repeats.
    weights = 10 ** random.uniform(*exponents, 2 * nodes)
    ties = 10 ** random.uniform(*exponents, (nodes, 2)) * (random.random((nodes, 2)) < 0.5)
    graph = first, second, weights, ties
    least = min(broken(np.array(each), *graph) for each in product([False, True], repeat=nodes))
    assert broken(minimum_cut(*graph), *graph) <= least * (1 + 2e-6)


@pytest.mark.parametrize("pull", [1e3, 1e30, np.inf])
def test_the_weakest_edge_is_cut_however_weak_all_are_beside_the_ties(pull):
    labels = minimum_cut(*chain([1.0, 3e-25, 2e-25, 4e-25, 100.0], pull))
    assert labels.tolist() == [True, True, True, False, False, False]


def test_a_flow_far_beyond_32_bits_does_not_wrap():
    paths = 5000
    left, right = np.arange(paths), paths + np.arange(paths)
    ties = np.zeros((2 * paths, 2))
    ties[left, 1], ties[right, 0] = 3.0, 2.0
    assert minimum_cut(left, right, np.full(paths, 2.5), ties).all()


def test_nodes_with_no_edges_follow_their_ties_or_else_have_class_0():
    ties = np.array([[1.0, 2.0], [2.0, 1.0], [0.0, 0.0]], np.float32)
    assert minimum_cut(NO_NODES, NO_NODES, np.zeros(0), ties).tolist() == [True, False, False]


def test_a_graph_with_no_nodes_has_no_labels():
    assert minimum_cut(NO_NODES, NO_NODES, np.zeros(0), np.zeros((0, 2))).shape == (0,)
