import numpy as np
import pytest
from scipy.stats import multivariate_normal

from rotowalk.graph.mixtures import Mixture


def gaussian_of(points):
    covariance = np.cov(points, rowvar=False, bias=True) + np.eye(points.shape[1])
    return multivariate_normal(points.mean(axis=0), covariance)


def test_clusters_far_apart_get_their_own_gaussians_and_shares():
    random = np.random.default_rng(0)
    clusters = [
        random.normal(size=(count, 3)) @ random.normal(0, 2, (3, 3)) + centre
        for count, centre in ((50, -30), (150, 20))
    ]
    points = np.concatenate(clusters).astype(np.float32)
    expected = sum(len(each) / 200 * gaussian_of(each).pdf(points) for each in clusters)
    assert Mixture.fit(points, 2).log_density(points) == pytest.approx(np.log(expected), abs=1e-2)


@pytest.mark.parametrize("count", [1, 3, 5000])
def test_points_that_are_all_the_same_give_a_unit_gaussian(count):
    points = np.full((count, 5), 7, np.float32)
    asked = np.array([[7] * 5, [9] * 5, [-200] * 5], np.float32)
    expected = multivariate_normal(points[0]).logpdf(asked)
    assert Mixture.fit(points, 12).log_density(asked) == pytest.approx(expected, rel=1e-2)
