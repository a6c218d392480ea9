"""The engine's frame-by-frame loop, with one of its parts replaced or watched."""

from collections.abc import Callable, Mapping

from benchmarks.fathi.solvers import Solver
from benchmarks.fathi.trials import OBJECT, Trial
from benchmarks.fronts import steps_of
from rotowalk.arrays import Floats
from rotowalk.engines import DEFAULT_QUALITY
from rotowalk.engines.engine import Anchor, Span
from rotowalk.engines.following.fronts import GraphFront
from rotowalk.engines.following.trail import Trail
from rotowalk.engines.harmonic.engine import EFFORTS
from rotowalk.engines.harmonic.follower import HarmonicFollower
from rotowalk.engines.harmonic.graphs import AppearanceGraph, TemporalEdges
from rotowalk.engines.harmonic.weights import System
from rotowalk.masks import Mask

MakeFollower = Callable[
    [Trail[AppearanceGraph, TemporalEdges], int, Mapping[int, Mask]], HarmonicFollower
]


def track(trial: Trial, follower: MakeFollower) -> dict[int, Mask]:
    """The mask on each frame, from the first frame's."""
    span = Span(trial.frames, Anchor(0, {OBJECT: trial.truths[0]}))
    recipe, effort = trial.engine.recipe(), EFFORTS[DEFAULT_QUALITY]
    front = GraphFront(trial.video, trial.cache, recipe, effort, follower, span)
    return {step.frame: step.results[0].mask for step in steps_of(front, span.frames)}


def solving_with(solver: Solver) -> MakeFollower:
    class Replaced(HarmonicFollower):
        def solve(self, system: System) -> Floats:
            return solver(system)

    return Replaced


class KeyframeMetricsFollower(HarmonicFollower):
    def accept(self, masks: Mapping[int, Mask]) -> None:
        metrics = self._metrics
        super().accept(masks)
        self._metrics = metrics


class Recording:
    """A run of the engine as it ships, with every graph that it used."""

    def __init__(self, trial: Trial) -> None:
        graphs: list[AppearanceGraph] = []
        links: list[TemporalEdges] = []
        systems: list[System] = []

        class Watched(HarmonicFollower):
            def solve(self, system: System) -> Floats:
                graph, to_previous = self._trail.coming()[0]
                graphs.extend([graph] if graphs else [*self._trail.fixed(), graph])
                links.append(to_previous)
                systems.append(system)
                return super().solve(system)

        self.masks = track(trial, Watched)
        self.keyframe = trial.truths[0]
        self.graphs = graphs
        """By frame."""
        self.links = dict(zip(trial.frames, links, strict=True))
        self.systems = dict(zip(trial.frames, systems, strict=True))
        """What was solved for each frame. Its own superpixels are the first nodes."""
