import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path

from rotowalk.graph.colours import colour_density, colour_log_odds
from rotowalk.graph.rings import affinities, k_ring
from rotowalk.graph.walks import Transition, initial_distribution, normalised, onto_simplex, walk

seeds = st.integers(0, 2**32 - 1)
NODES = 14


def edges(rng, nodes=NODES):
    return np.nonzero(np.triu(rng.random((nodes, nodes)) < 0.2, 1))


def transition(rng, k=1):
    return Transition(affinities(k_ring(*edges(rng), NODES, k), rng.random((NODES, 3)), 0.5))


def dense(each):
    w = each.affinities.toarray().astype(float)
    return w / w.sum(axis=0)


def on_simplex(energy):
    """The minimum that a general solver finds."""
    found = minimize(
        energy,
        np.full(NODES, 1 / NODES),
        method="SLSQP",
        bounds=[(0, 1)] * NODES,
        constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
        options={"ftol": 1e-14, "maxiter": 500},
    )
    return found.x


@given(seeds, st.integers(1, 4))
def test_a_ring_joins_the_nodes_within_k_steps(seed, k):
    first, second = edges(np.random.default_rng(seed))
    graph = coo_array((np.ones(len(first)), (first, second)), shape=(NODES, NODES)).toarray()
    expected = shortest_path(graph, directed=False) <= k
    assert np.array_equal(k_ring(first, second, NODES, k).toarray(), expected)


def test_a_ring_can_be_far_denser_than_a_planar_graph():
    assert k_ring(np.zeros(199, int), np.arange(1, 200), 200, 2).toarray().all()


def test_affinities_are_gaussian_in_the_features():
    ring = k_ring(np.array([0]), np.array([1]), 3, 1)
    found = affinities(ring, np.array([[0, 0], [0.3, 0.4], [0, 0]]), 0.25).toarray()
    np.testing.assert_allclose(found, [[1, 1 / np.e, 0], [1 / np.e, 1, 0], [0, 0, 1]], rtol=1e-5)


@settings(max_examples=15)
@given(seeds)
def test_projection_onto_the_simplex_matches_a_general_solver(seed):
    point = np.random.default_rng(seed).normal(0, 0.3, NODES)
    expected = on_simplex(lambda p: ((p - point) ** 2).sum())
    np.testing.assert_allclose(onto_simplex(point), expected, atol=1e-4)


@settings(max_examples=25)
@given(seeds)
def test_the_initial_distribution_matches_a_general_solver(seed):
    rng = np.random.default_rng(seed)
    markov = [(1.0, transition(rng, 2)), (2.0, transition(rng))]
    guidance = normalised(rng.random(NODES) * (rng.random(NODES) < 0.4))
    matrices = [(weight, dense(each)) for weight, each in markov]

    def energy(p):
        return ((p - guidance) ** 2).sum() + sum(w * ((a @ p - p) ** 2).sum() for w, a in matrices)

    found = initial_distribution(markov, guidance, tolerance=1e-6)

    np.testing.assert_allclose(found, on_simplex(energy), atol=1e-4)
    assert found.min() >= 0


def test_the_initial_distribution_is_found_around_a_hub():
    ring = k_ring(np.zeros(NODES - 1, int), np.arange(1, NODES), NODES, 1)
    star, guidance = Transition(ring), normalised(np.arange(NODES))
    a = dense(star)
    expected = on_simplex(lambda p: ((p - guidance) ** 2).sum() + 3 * ((a @ p - p) ** 2).sum())
    found = initial_distribution([(3.0, star)], guidance, tolerance=1e-6)
    np.testing.assert_allclose(found, expected, atol=1e-4)


@given(seeds)
def test_a_walk_without_interaction_matches_the_closed_form(seed):
    rng = np.random.default_rng(seed)
    agents = [transition(rng, 3), transition(rng)]
    starts, restarts = normalised(rng.random((2, 2, NODES)))
    found = walk(agents, agents[1].affinities, starts, restarts, np.ones(2), 0.4, 0, 1e-6)
    for p, agent, q in zip(found, agents, restarts, strict=True):
        expected = np.linalg.solve(np.eye(NODES) - 0.6 * dense(agent), 0.4 * q)
        np.testing.assert_allclose(p, expected, atol=1e-5)


@given(seeds, st.integers(2, 4))
def test_interacting_walkers_settle_on_distributions_that_obey_both_rules(seed, count):
    rng = np.random.default_rng(seed)
    agents = [transition(rng) for _ in range(count)]
    starts, inference = normalised(rng.random((2, count, NODES)) ** 4)
    neighbours, sizes = agents[0].affinities, rng.uniform(1, 5, count)

    found = walk(agents, neighbours, starts, inference, sizes, 0.4, 0.3, 1e-6)

    np.testing.assert_allclose(found.sum(axis=1), 1, atol=1e-5)
    presence = found * sizes[:, None] @ neighbours.toarray()
    y = presence / presence.sum(axis=0)
    restarts = 0.7 * inference + 0.3 * y / y.sum(axis=1, keepdims=True)
    for p, agent, r in zip(found, agents, restarts, strict=True):
        np.testing.assert_allclose(p, 0.6 * dense(agent) @ p + 0.4 * r, atol=1e-4)
    order = np.arange(count)[::-1]
    turned = starts[order], inference[order], sizes[order]
    np.testing.assert_allclose(
        walk(agents[::-1], neighbours, *turned, 0.4, 0.3, 1e-6), found[order], atol=1e-4
    )


def test_colour_odds_favour_the_side_that_has_the_colour():
    red, green, _ = colours = np.array([[53, 80, 67], [88, -86, 83], [32, 79, -108]], float)
    ours, theirs = (colour_density(each[None], np.ones(1)) for each in (red, green))
    assert np.sign(colour_log_odds(colours, ours, theirs)).tolist() == [1, -1, 0]
