import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls
from scipy.sparse import csr_array

from rotowalk.graph.harmonic import entropy, harmonic_labels
from rotowalk.graph.metric import fit_metric, moments, sparse_moments

seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.integers(2, 30), st.integers(2, 5))
def test_harmonic_labels_equal_a_dense_solve_of_the_whole_laplacian(seed, nodes, classes):
    rng = np.random.default_rng(seed)
    size = classes + nodes
    w = np.triu(rng.random((size, size)) * (rng.random((size, size)) < 0.3), 1)
    w[np.arange(size - 1), np.arange(1, size)] += 0.1
    w += w.T
    laplacian = np.diag(w.sum(axis=1)) - w
    expected = -np.linalg.solve(laplacian[classes:, classes:], laplacian[classes:, :classes])

    first, second = np.nonzero(np.triu(w[classes:, classes:]))
    weights = w[classes:, classes:][first, second]
    soft = harmonic_labels(first, second, weights, w[classes:, :classes], tolerance=1e-9)

    np.testing.assert_allclose(soft, expected, atol=2e-3)
    np.testing.assert_allclose(soft.sum(axis=1), 1, atol=1e-6)


def test_labels_along_a_chain_are_a_straight_line():
    ties = np.zeros((9, 2))
    ties[0, 0] = ties[-1, 1] = 1
    soft = harmonic_labels(np.arange(8), np.arange(1, 9), np.ones(8), ties, tolerance=1e-9)
    np.testing.assert_allclose(soft[:, 1], np.arange(1, 10) / 10, atol=1e-4)


def test_nodes_cut_off_from_every_label_are_background():
    ties = np.array([[0, 1.0], [0, 0], [0, 0]])
    soft = harmonic_labels(np.array([1]), np.array([2]), np.ones(1), ties)
    assert soft.argmax(axis=1).tolist() == [1, 0, 0]


def test_entropy_is_zero_when_sure_and_log_k_when_even():
    found = entropy(np.array([[1, 0, 0], [1 / 3] * 3]))
    assert found == pytest.approx([0, np.log(3)])


@given(seeds)
def test_the_metric_is_the_balanced_non_negative_least_squares_fit(seed):
    rng = np.random.default_rng(seed)
    alike = rng.random((400, 6)).astype(np.float32) ** 3
    unlike = (rng.random((25, 6)) ** 3 * rng.uniform(0, 4, 6)).astype(np.float32)
    rows = np.vstack([alike / 20, unlike / 5])
    expected, _ = nnls(rows, np.r_[np.zeros(400), np.full(25, 1 / 5)])

    weights = fit_metric(moments(alike, np.ones(400)), moments(unlike, np.ones(25)), ridge=0)

    np.testing.assert_allclose(weights, expected, atol=1e-3)


@given(seeds)
def test_moments_are_weighted_outer_products(seed):
    rng = np.random.default_rng(seed)
    features = (rng.random((20, 7)) * (rng.random((20, 7)) < 0.4)).astype(np.float32)
    weights = rng.integers(0, 4, 20).astype(np.float32)
    rows = np.c_[features, np.ones(20)]
    expected = np.einsum("n,ni,nj->ij", weights, rows, rows)
    np.testing.assert_allclose(moments(features, weights), expected, atol=1e-4)
    np.testing.assert_allclose(sparse_moments(csr_array(features), weights), expected, atol=1e-4)
