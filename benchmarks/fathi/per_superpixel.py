"""Self-training that fixes the least uncertain superpixels, in whatever frames they lie."""

from dataclasses import replace

import numpy as np

from benchmarks.fathi.solvers import clamp, far_harmonic
from benchmarks.fathi.whole_video import WholeVideo, shares
from rotowalk.arrays import Bools, Floats
from rotowalk.engines.harmonic.metrics import Metrics, gather_evidence
from rotowalk.engines.packing import Arrays
from rotowalk.graph.edges import Edges
from rotowalk.graph.harmonic import entropy

ROUNDS = 32
SHARE = 0.2
"""Of the superpixels left, each round fixes this much. One at a time would take hours a clip."""


def self_train(video: WholeVideo) -> Floats:
    """Every node's labels. Those that the last round leaves are still soft."""
    metrics = video.metrics
    soft = far_harmonic(video.system(metrics))
    fixed = np.zeros(len(soft), bool)
    for _ in range(ROUNDS):
        free = np.flatnonzero(~fixed)
        surest = free[np.argsort(entropy(soft[free]), kind="stable")[: int(SHARE * len(free))]]
        fixed[surest] = True
        soft[surest] = np.eye(2)[soft[surest].argmax(axis=1)]
        metrics = Metrics.fit(metrics.keyframe, _evidence(video, soft, fixed), metrics.weights)
        soft[~fixed] = far_harmonic(clamp(video.system(metrics), fixed, soft))
    return soft


def _evidence(video: WholeVideo, soft: Floats, fixed: Bools) -> Arrays:
    """The engine's own, a frame's worth, with no weight on anything that is not yet fixed."""
    inside = [video.given, *video.by_frame(soft[:, 1].round())]
    known = [np.ones_like(video.given), *video.by_frame(fixed.astype(np.float32))]
    frames = [
        gather_evidence(
            replace(
                graph, areas=graph.areas * known[n], edges=_between(graph.edges, known[n], known[n])
            ),
            shares(inside[n]),
            replace(links, edges=_between(links.edges, known[n], known[n - 1])),
            inside[n - 1],
        )
        for n, (graph, links) in enumerate(video.frames, 1)
    ]
    return {kind: np.mean([frame[kind] for frame in frames], axis=0) for kind in frames[0]}


def _between(edges: Edges, firsts: Floats, seconds: Floats) -> Edges:
    return edges._replace(pixels=edges.pixels * firsts[edges.first] * seconds[edges.second])
