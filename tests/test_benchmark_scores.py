import numpy as np
import pytest

from benchmarks.scores import contour_accuracy, region_similarity


def half_plane(edge):
    return np.broadcast_to(np.arange(400) < edge, (300, 400))


def test_region_similarity_is_intersection_over_union():
    assert region_similarity(half_plane(100), half_plane(300)) == pytest.approx(1 / 3)
    assert region_similarity(half_plane(0), half_plane(0)) == 1


@pytest.mark.parametrize(("edge", "score"), [(104, 1), (105, 0), (0, 0)])
def test_a_boundary_may_be_off_by_eight_thousandths_of_the_diagonal(edge, score):
    assert contour_accuracy(half_plane(edge), half_plane(100)) == score
