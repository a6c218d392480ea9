"""All of a clip's frames as one graph, for the methods that fix no frames."""

import numpy as np

from benchmarks.fathi.followers import Recording
from benchmarks.fathi.trials import OBJECT
from rotowalk.arrays import Floats
from rotowalk.engines.following.fixing import fix
from rotowalk.engines.following.trail import AREA_MEMORY
from rotowalk.engines.harmonic.metrics import Metrics
from rotowalk.engines.harmonic.priors import Expectation
from rotowalk.engines.harmonic.weights import System, weigh
from rotowalk.masks import Mask


class WholeVideo:
    """The superpixels and edges are those that the engine used, so its windows are a gift."""

    def __init__(self, recording: Recording) -> None:
        first, self._keyframe = recording.graphs[0], recording.keyframe
        self.frames = [(recording.graphs[n], links) for n, links in recording.links.items()]
        self.given = first.covered(self._keyframe)
        """The object's share of each superpixel of the keyframe."""
        self.metrics = Metrics.from_keyframe(first, shares(self.given), self.frames[0][1])

    def system(self, metrics: Metrics) -> System:
        """The position prior is about the keyframe's mask, and widens with each frame."""
        graph, links = self.frames[0]
        carried = graph.carry(links.edges, self.given)
        expected = Expectation.build(metrics.weights["object"], self._keyframe, graph, carried)
        return weigh(self.frames, shares(self.given)[:, :2], metrics, [expected])

    def by_frame(self, values: Floats) -> list[Floats]:
        return np.split(values, np.cumsum([len(graph.areas) for graph, _ in self.frames[:-1]]))

    def masks(self, soft: Floats) -> dict[int, Mask]:
        """From every node's soft labels, by the engine's own thresholds and stray removal."""
        masks, before, usual_area = [], self.given, float(self._keyframe.area)
        for (graph, links), labels in zip(self.frames, self.by_frame(soft), strict=True):
            mask = fix(OBJECT, graph, labels, graph.carry(links.edges, before), usual_area)[0].mask
            masks.append(mask)
            before = graph.covered(mask)
            area = (mask or self._keyframe).area
            usual_area = usual_area**AREA_MEMORY * area ** (1 - AREA_MEMORY)
        return dict(enumerate(masks, 1))


def shares(inside: Floats) -> Floats:
    """Columns for the background, the object and other objects, of which these clips have none."""
    return np.stack([1 - inside, inside, np.zeros_like(inside)], axis=1)
