from collections import Counter, defaultdict

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from rotowalk.graph.appearance import COLOUR_WORDS, Codebook, histograms, principal_axes, project
from rotowalk.graph.edges import overlaps, spatial_edges
from rotowalk.graph.flow import dense_flow, dominant_motion, mismatch, sift_keypoints, sift_matches
from rotowalk.graph.superpixels import average, slic, to_lab
from tests.clips import moving_shapes

sides = st.integers(1, 14)


def blotches(height=160, width=200):
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(height, width, 3)), (0, 0), 3)
    return (128 + 50 * noise / noise.std()).clip(0, 255).astype(np.uint8)


def test_lab_has_the_published_values_of_white_and_red():
    lab = to_lab(np.array([[[255, 255, 255], [255, 0, 0]]], np.uint8))[0]
    np.testing.assert_allclose(lab, [[100, 0, 0], [53.2, 80.1, 67.2]], atol=0.6)


@given(sides, sides)
def test_superpixels_are_numbered_without_gaps_at_any_size(height, width):
    superpixels = slic(to_lab(blotches()[:height, :width].copy()), 4, 10)
    assert superpixels.shape == (height, width)
    assert np.unique(superpixels).tolist() == list(range(superpixels.max() + 1))


def test_superpixels_follow_an_outline_that_squares_cannot():
    (image, *_), (truth, *_) = moving_shapes()
    superpixels = slic(to_lab(image), 8, 10)
    best = (average(superpixels, truth) > 0.5)[superpixels]
    assert np.count_nonzero(best != truth) <= 0.01 * truth.sum()


def test_averages_match_scipy():
    superpixels = slic(to_lab(blotches()), 6, 10)
    values = blotches()[..., 0]
    expected = ndimage.mean(values, superpixels, np.arange(superpixels.max() + 1))
    np.testing.assert_allclose(average(superpixels, values), expected, rtol=1e-5)


@given(st.integers(0, 1000), sides, sides)
def test_spatial_edges_match_a_walk_over_every_pair_of_pixels(seed, height, width):
    rng = np.random.default_rng(seed)
    regions = rng.integers(0, 6, (height, width), np.int32)
    lab = rng.random((height, width, 3), np.float32)
    steps = defaultdict(list)
    for y, x in np.ndindex(height, width):
        for v, u in (y + 1, x), (y, x + 1):
            if v < height and u < width and regions[y, x] != regions[v, u]:
                pair = tuple(sorted((regions[y, x], regions[v, u])))
                steps[pair].append(np.linalg.norm(lab[y, x] - lab[v, u]))

    edges = spatial_edges(regions, lab)

    assert len(edges.first) == len(steps)
    for first, second, length, strength in zip(*edges, strict=True):
        assert length == len(steps[first, second])
        assert strength == pytest.approx(np.mean(steps[first, second]), rel=1e-4)


def test_overlaps_count_shared_pixels_and_skip_those_from_outside():
    rng = np.random.default_rng(0)
    here, there = rng.integers(0, 5, (9, 9), np.int32), rng.integers(-1, 5, (9, 9), np.int32)
    edges = overlaps(here, there, np.zeros((9, 9), np.float32))
    expected = Counter(pair for pair in zip(here.flat, there.flat, strict=True) if pair[1] >= 0)
    assert {(a, b): n for a, b, n, _ in zip(*edges, strict=True)} == expected


def test_flow_and_sift_recover_a_known_shift():
    image = blotches()
    moved = np.roll(image, (-4, 6), axis=(0, 1))
    flow = dense_flow(image, moved)
    middle = np.s_[20:-20, 20:-20]
    assert np.abs(flow[middle] - (6, -4)).mean() < 0.1
    assert np.abs(dominant_motion(flow) - (6, -4)).max() < 0.5
    assert mismatch(to_lab(image), to_lab(moved), flow)[middle].mean() < 1

    ours, theirs = sift_matches(sift_keypoints(image), sift_keypoints(moved))
    assert len(ours) > 20
    np.testing.assert_allclose(np.median(theirs - ours, axis=0), (6, -4), atol=0.2)


def test_appearance_tells_an_object_from_its_ground():
    (image, *_), (truth, *_) = moving_shapes()
    lab = to_lab(image)
    superpixels = slic(lab, 8, 10)
    counts = histograms(superpixels, Codebook.fit([image]).words(image, lab))
    np.testing.assert_allclose(counts.toarray()[:, :COLOUR_WORDS].sum(axis=1), 1, rtol=1e-5)
    np.testing.assert_allclose(counts.toarray()[:, COLOUR_WORDS:].sum(axis=1), 1, rtol=1e-5)

    points = project(counts, principal_axes(counts))
    inside = average(superpixels, truth) > 0.5
    centres = points[~inside].mean(axis=0), points[inside].mean(axis=0)
    nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
    assert (nearest == inside).mean() > 0.98
