"""The parts that are particular to the harmonic engine."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
from scipy.sparse import coo_array, diags_array
from scipy.sparse.linalg import spsolve

from rotowalk.cache import Cache
from rotowalk.engines.engine import Anchor, Span
from rotowalk.engines.following.builder import GraphBuilder
from rotowalk.engines.harmonic.engine import HarmonicEngine
from rotowalk.engines.harmonic.graphs import HarmonicRecipe
from rotowalk.engines.harmonic.metrics import Metrics
from rotowalk.engines.harmonic.priors import Expectation
from rotowalk.engines.harmonic.weights import weigh
from rotowalk.engines.views import View
from rotowalk.graph.harmonic import harmonic_labels
from rotowalk.graph.superpixels import average
from rotowalk.guide.guide import Guide
from rotowalk.guide.readings import Evidence, take_readings
from rotowalk.masks import Box, Mask
from rotowalk.video.memory import ArrayVideo
from tests.clips import BACKGROUND, iou, moving_shapes
from tests.tracks import steps


def track(images, truths, cache=None):
    span = Span(range(1, len(images)), Anchor(0, {1: Mask.from_array(truths[0] > 0)}))
    return steps("harmonic", images, span, cache=cache)


def test_solving_two_frames_by_the_front_agrees_with_solving_the_whole_clip():
    images, truths = moving_shapes(10)
    video = ArrayVideo(images)
    recipe = HarmonicEngine(video, "balanced", None).recipe()
    with ThreadPoolExecutor(1) as pool:
        build = GraphBuilder(video, recipe, None, pool)
        view = View(Box(0, 0, 160, 120), 1.0)
        graphs = [build.start(n, [abs(n - 1)], view, None).graph.result() for n in range(10)]
    frames = [(graph, recipe.links(graph, before)) for before, graph in pairwise(graphs)]
    share = average(graphs[0].superpixels, truths[0])
    shares = np.stack([1 - share, share, 0 * share], axis=1)
    metrics = Metrics.from_keyframe(graphs[0], shares, frames[0][1])
    carried = graphs[1].carry(frames[0][1].edges, share)
    mask = Mask.from_array(truths[0] > 0)
    objects = [Expectation.build(metrics.weights["object"], mask, graphs[1], carried)]

    first, second, weights, ties = weigh(frames, shares[:, :2], metrics, objects)
    affinity = coo_array((weights, (first, second)), shape=(len(ties),) * 2)
    affinity = affinity + affinity.T
    laplacian = diags_array(affinity.sum(axis=1) + ties.sum(axis=1)) - affinity
    whole = spsolve(laplacian.tocsc(), ties[:, 1])[: len(graphs[1].areas)]
    near = harmonic_labels(*weigh(frames[:2], shares[:, :2], metrics, objects))[: len(whole), 1]

    assert np.abs(near - whole).mean() < 0.005
    assert np.mean((near > 0.5) == (whole > 0.5)) > 0.998
    assert iou((whole > 0.5)[graphs[1].superpixels], truths[1] > 0) > 0.9


def test_self_training_follows_an_object_whose_colour_drifts_right_away():
    images, truths = moving_shapes(60)
    for n, (image, truth) in enumerate(zip(images, truths, strict=True)):
        shift = n / 59 * (np.array([40, 60, 250]) - image[truth > 0].mean(axis=0))
        image[truth > 0] = (image[truth > 0] + shift).clip(0, 255)
    (last,) = track(images, truths)[-1].results
    assert iou(last.mask.to_array(160, 120), truths[-1] > 0) > 0.85


def test_the_first_suggestion_is_where_the_object_fades_into_the_ground():
    images, truths = moving_shapes(30)
    box = Mask.from_array(truths[17] > 0).box
    faded = (truths[17] > 0) & (np.arange(160) >= box.x0 + box.width // 2)
    images[17][faded] = BACKGROUND

    found = track(images, truths)
    readings = take_readings((step.frame, step.results[0]) for step in found)
    best, *_ = Guide([Evidence(1, "", readings, [0])], "harmonic", (160, 120)).suggestions()

    assert best.frame in (17, 18)
    assert np.hypot(*(np.argwhere(faded) - (best.y, best.x)).T).min() <= 5


def test_a_second_run_builds_no_graph_again(tmp_path, monkeypatch):
    images, truths = moving_shapes(10)
    cache = Cache(tmp_path, 10**8)
    built = []
    measure = HarmonicRecipe.measure
    monkeypatch.setattr(HarmonicRecipe, "measure", lambda *args: built.append(1) or measure(*args))
    track(images, truths, cache)
    assert len(built) >= 10
    built.clear()
    track(images, truths, cache)
    assert not built


def test_a_neighbour_at_the_corner_of_the_window_casts_no_doubt():
    images, truths = moving_shapes(4, 320, 240)
    ours = Mask.from_array(truths[0] > 0)
    corners = np.zeros((240, 320), bool)
    corners[0, -1] = corners[-1, 0] = corners[-1, -1] = True
    (step,) = steps(
        "harmonic", images, Span(range(1, 2), Anchor(0, {1: ours, 2: Mask.from_array(corners)}))
    )
    assert step.results[0].confidence > 0.9
