"""Tracking in the test's own process, with the masks in a dictionary."""

from collections import defaultdict

import numpy as np

from benchmarks.fronts import steps_of
from rotowalk.engines import create_engine
from rotowalk.engines.engine import Anchor, Step
from rotowalk.masks import Mask
from rotowalk.planner.running import run
from rotowalk.video.memory import ArrayVideo


def anchor(truths, frame):
    labels = truths[frame]
    return Anchor(frame, {int(k): Mask.from_array(labels == k) for k in np.unique(labels) if k})


def steps(name, images, span, quality="fast", cache=None):
    engine = create_engine(name, quality, ArrayVideo(images), cache)
    return list(steps_of(engine.front(span), span.frames))


class Memory:
    """The planner's `Stored`."""

    def __init__(self, old=()):
        self.old = dict(old)
        self.results = defaultdict(dict, {frame: dict(each) for frame, each in self.old.items()})

    def before(self, number, frame):
        return self.old[frame][number]

    def now(self, frame):
        return {number: result.mask for number, result in self.results[frame].items()}

    def events(self, engine, plan, checkpoint=None):
        for event in run(engine, plan, self, checkpoint):
            if isinstance(event, Step):
                self.results[event.frame] |= {result.object: result for result in event.results}
            yield event

    def steps(self, engine, plan):
        return [event for event in self.events(engine, plan) if isinstance(event, Step)]
