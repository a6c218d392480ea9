"""The experiments' own solvers and bookkeeping, against slower and plainer ways."""

from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest

from benchmarks.fathi.clicks import Field, at_random, least_risk, most_uncertain, wrong_areas
from benchmarks.fathi.followers import KeyframeMetricsFollower, Recording, solving_with, track
from benchmarks.fathi.per_superpixel import self_train
from benchmarks.fathi.solvers import clamp, cut, far_harmonic, smoothed
from benchmarks.fathi.table2 import errors_of
from benchmarks.fathi.trials import Trial
from benchmarks.fathi.whole_video import WholeVideo
from rotowalk.engines.harmonic.metrics import Metrics
from rotowalk.engines.harmonic.weights import System
from rotowalk.graph.harmonic import LEAK
from rotowalk.masks import Mask
from rotowalk.video.memory import ArrayVideo
from tests.clips import moving_shapes

NODES = 10
AREAS = np.arange(1.0, 8)
"""Of the first nodes. The rest stand for the next frame's."""


@pytest.fixture(params=range(4))
def system(request):
    random = np.random.default_rng(request.param)
    first, second = np.nonzero(np.triu(random.random((NODES, NODES)) < 0.4, 1))
    return System(first, second, random.random(len(first)) / 2, random.random((NODES, 2)) ** 3)


def make_trial(frames, width=160, height=120):
    images, truths = moving_shapes(frames, width, height)
    return Trial("shapes", ArrayVideo(images), [truth > 0 for truth in truths])


@pytest.fixture(scope="module")
def trial():
    return make_trial(10)


def dense_solve(system, labels):
    """Each node's share of class 1, where `labels` holds some of them at 0 or 1."""
    first, second, weights, ties = system
    affinity = np.zeros((len(ties),) * 2)
    np.add.at(affinity, (first, second), weights)
    affinity += affinity.T
    matrix = np.diag(affinity.sum(axis=1) + ties.sum(axis=1) + LEAK) - affinity
    target = ties[:, 1].astype(float)
    for node, label in labels.items():
        matrix[node], matrix[node, node], target[node] = 0, 1, label
    return np.linalg.solve(matrix, target)


def test_a_click_updates_the_field_as_solving_again_would(system):
    field, labels = Field.solve(system, AREAS), {}
    for node, label in (3, True), (0, False), (6, True):
        field, labels[node] = field.labelled(node, label), label
        assert field.soft == pytest.approx(dense_solve(system, labels)[: len(AREAS)], abs=1e-9)


def test_expected_risks_are_those_of_solving_again_for_every_answer(system, monkeypatch):
    monkeypatch.setattr("benchmarks.fathi.clicks.BLOCK", 4)

    def risk(node, label):
        soft = dense_solve(system, {2: 1, node: label})[: len(AREAS)]
        return np.minimum(soft, 1 - soft) @ AREAS

    now = dense_solve(system, {2: 1})
    risks = [now[n] * risk(n, 1) + (1 - now[n]) * risk(n, 0) for n in range(len(AREAS))]
    risks[2] = np.inf
    field = Field.solve(system, AREAS).labelled(2, True)
    assert field.expected_risks() == pytest.approx(risks)
    assert least_risk(field) == np.argmin(risks)


@pytest.mark.parametrize("choose", [most_uncertain, least_risk, at_random(0)])
def test_as_many_clicks_as_superpixels_leave_no_error(system, choose):
    field = Field.solve(system, AREAS)
    errors = list(islice(wrong_areas(field, field.soft <= 0.5, choose), len(AREAS) + 1))
    assert (errors[0], errors[-1]) == (AREAS.sum(), 0)


@pytest.mark.parametrize("factor", [0.5, 2])
def test_the_cut_is_the_cheapest_of_all_labellings(system, factor):
    first, second, weights, ties = system
    every = np.array(list(product([0, 1], repeat=NODES)))
    costs = (every[:, first] != every[:, second]) @ weights * factor
    costs += every @ ties[:, 0] + (1 - every) @ ties[:, 1]
    assert smoothed(cut, factor)(system).tolist() == np.eye(2)[every[costs.argmin()]].tolist()


def test_fixed_superpixels_act_as_labelled_ones(system):
    fixed = np.isin(np.arange(NODES), [1, 4, 5])
    labels = np.full((NODES, 2), 0.5)
    labels[fixed] = np.eye(2)[[1, 0, 1]]
    expected = dense_solve(system, {1: 1, 4: 0, 5: 1})[~fixed]
    assert far_harmonic(clamp(system, fixed, labels))[:, 1] == pytest.approx(expected, abs=1e-4)


def test_the_solve_of_a_whole_video_agrees_with_a_dense_one():
    video = WholeVideo(Recording(make_trial(5, 80, 60)))
    system = video.system(video.metrics)
    assert far_harmonic(system)[:, 1] == pytest.approx(dense_solve(system, {}), abs=1e-3)


def test_a_recording_has_the_masks_of_the_engine_itself(trial):
    assert Recording(trial).masks | {0: trial.truths[0]} == trial.masks(trial.annotator())


def test_every_baseline_follows_an_easy_object(trial):
    video = WholeVideo(Recording(trial))
    system = video.system(video.metrics)
    for masks in (
        video.masks(cut(system)),
        video.masks(far_harmonic(system)),
        video.masks(self_train(video)),
        track(trial, solving_with(cut)),
    ):
        assert trial.pixel_error(masks) < 0.15 * trial.truths[0].area


def test_without_relearning_every_frame_has_the_keyframes_metrics(trial, monkeypatch):
    learn, learners = Metrics.learn, []
    monkeypatch.setattr(Metrics, "learn", lambda *args: learners.append(args[0]) or learn(*args))
    track(trial, KeyframeMetricsFollower)
    assert learners == learners[:1] * len(trial.frames)


def test_labelled_frames_count_with_no_error(trial):
    annotator = trial.annotator(range(1, 9))
    annotator.results[1, 9] = replace(annotator.results[1, 9], mask=Mask.empty())
    errors, area = errors_of(trial, annotator), trial.truths[9].area
    assert errors.pixels == pytest.approx(area / 9)
    assert errors.unlabelled == pytest.approx(9 * errors.superpixels)
    assert errors.unlabelled == pytest.approx(area, rel=0.05)
