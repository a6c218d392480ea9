"""One object, followed away from a keyframe through a window that moves with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rotowalk.arrays import Floats
from rotowalk.engines.engine import Result
from rotowalk.engines.harmonic.builder import GraphBuilder, Slice
from rotowalk.engines.harmonic.fixing import fix, lost
from rotowalk.engines.harmonic.graphs import FrameGraph, Links
from rotowalk.engines.harmonic.metrics import Metrics
from rotowalk.engines.harmonic.priors import Expectation
from rotowalk.engines.harmonic.solving import solve_next
from rotowalk.engines.packing import Arrays, nest, unnest
from rotowalk.engines.views import View, shrink_for
from rotowalk.graph.superpixels import average
from rotowalk.masks import Box, Mask

MARGIN = 36
"""The least room around the object, in the view's pixels, when a window is chosen."""

LEAST_MARGIN = 24
"""The same in the frame's pixels, which matters where the view is magnified."""

SPARE_MARGIN = 16
"""A window chosen some frames ago is replaced when the object comes this near its edge."""

MAGNIFIED_SIDE = 36
"""An object of only a few superpixels wears away, so it is magnified up to about this size."""

MAX_SIDE = 420
"""The most that the geometric mean of a mask's box may measure in the view's pixels."""

AREA_MEMORY = 0.7
"""How much of the usual area is left after each frame, in logarithms."""

RETURN_GROWTH = 2.5
RETURN_CONFIDENCE = 0.6
"""A lost object is taken to be back only at about its keyframe's size, and with this confidence."""

PREFETCH = 2
"""Frames whose graphs are being built beyond those that are being solved."""


class Effort(NamedTuple):
    """What a quality setting means to this engine."""

    object_side: int
    """The most that the square root of an object's area may measure in the view's pixels."""
    finest_flow: int
    """The finest level of the flow's pyramid. 0 is the view's own resolution."""
    depth: int
    """How many frames are solved together. Only the first is then fixed."""


@dataclass(frozen=True)
class Course:
    """What all the followers on one front share."""

    builder: GraphBuilder
    effort: Effort
    frames: Sequence[int]
    """The keyframe, then the frames to track, in order."""
    bounds: Box


class Follower:
    """Call `propose` on all followers of a front, then `accept` on all, and so on."""

    def __init__(self, course: Course, number: int, keyframes: Mapping[int, Mask]) -> None:
        self._course = course
        self._number = number
        self._position = 0
        self._last_seen = keyframes[number]
        self._lost = False
        self._keyframe_area = self._usual_area = float(self._last_seen.area)
        self._slices = [self._start(0, self._window(), None)]
        self._plan()
        graph = self._slices[0].graph.result()
        self._labels = _covered(graph, keyframes[number])
        self._metrics = Metrics.from_keyframe(
            graph, self._shares(graph, keyframes), self._built(1)[1]
        )
        self._soft = self._labels

    @property
    def appearance(self) -> Floats:
        return self._metrics.weights["object"]

    def propose(self, masks: Mapping[int, Mask], appearances: Mapping[int, Floats]) -> Result:
        """Solve for the next frame, given every object's mask on the latest fixed one.

        The classes are the background, this object, and the other objects in its window.
        """
        fixed = self._slices[0].graph.result()
        frames = [self._built(i) for i in range(1, len(self._slices))[: self._course.effort.depth]]
        graph, links = frames[0]
        labels = {self._number: self._labels} | self._neighbours(fixed, masks)
        carried = {k: links.carry(shares, graph) for k, shares in labels.items()}
        objects = [Expectation.build(appearances[k], masks[k], graph, carried[k]) for k in labels]
        background = np.maximum(1 - sum(labels.values()), 0)
        known = np.stack([background, *labels.values()], axis=1)
        if self._lost:
            # What passed for background may be the object, so appearance alone must decide.
            known[:, 0] = 0
        soft = solve_next(frames, known, self._metrics, objects)
        self._soft = soft[:, 1]
        result = fix(self._number, graph, soft, carried[self._number], self._usual_area)
        found = self._is_back(result) if self._lost else bool(result.mask)
        return result if found else lost(self._number, self._last_seen)

    def accept(self, masks: Mapping[int, Mask]) -> None:
        """Fix the proposed frame with these masks, and learn from it."""
        graph, links = self._built(1)
        mask = masks[self._number]
        was_lost, self._lost = self._lost, not mask
        if mask:
            self._last_seen = mask
            self._usual_area = self._usual_area**AREA_MEMORY * mask.area ** (1 - AREA_MEMORY)
        else:
            self._usual_area = self._keyframe_area
        self._position += 1
        del self._slices[0]
        self._plan()
        shares = self._shares(graph, masks)
        if mask and not was_lost:
            self._metrics = self._metrics.learn(graph, shares, links, self._labels)
        # Half of the doubt goes on, so that a near thing can still be undone in the next frame.
        self._labels = (shares[:, 1] + self._soft * bool(mask)) / 2

    def save(self) -> Arrays:
        return {
            "position": np.array(self._position),
            "lost": np.array(self._lost),
            "last_seen": np.frombuffer(self._last_seen.to_bytes(), np.uint8),
            "usual_area": np.array(self._usual_area),
            "views": np.array([[*each.view.box, each.view.shrink] for each in self._slices]),
            "labels": self._labels,
            **nest("recent", self._metrics.recent),
            **nest("weights", self._metrics.weights),
        }

    def restore(self, saved: Arrays) -> None:
        """Go from the keyframe to where `save` was called."""
        self._position, self._lost = int(saved["position"]), bool(saved["lost"])
        self._last_seen = Mask.from_bytes(saved["last_seen"].tobytes())
        self._usual_area = float(saved["usual_area"])
        self._labels = saved["labels"]
        recent, weights = unnest("recent", saved), unnest("weights", saved)
        self._metrics = Metrics(self._metrics.keyframe, recent, weights)
        self._slices = []
        for *box, shrink in saved["views"].tolist():
            self._extend(View(Box(*map(int, box)), shrink))

    def _is_back(self, result: Result) -> bool:
        growth = result.mask.area / self._keyframe_area
        return 1 / RETURN_GROWTH < growth < RETURN_GROWTH and result.confidence > RETURN_CONFIDENCE

    def _window(self) -> View:
        box = self._last_seen.box
        side = self._usual_area**0.5
        shrink = max(
            shrink_for(side, self._course.effort.object_side),
            min(1.0, shrink_for(side, MAGNIFIED_SIDE)),
            shrink_for((box.width * box.height) ** 0.5, MAX_SIDE),
        )
        margin = max(int(MARGIN * shrink), LEAST_MARGIN) * (2 if self._lost else 1)
        return View.covering(box.grown(margin), shrink, self._course.bounds)

    def _plan(self) -> None:
        """Start on the graphs of the coming frames, anew where the object has outrun a window."""
        course = self._course
        for i, (view, *_) in enumerate(self._slices[1:], 1):
            needed = self._last_seen.box.grown(int(SPARE_MARGIN * max(1, view.shrink)))
            if needed.within(view.box) != needed.within(course.bounds):
                del self._slices[i:]
                break
        wanted = min(1 + course.effort.depth + PREFETCH, len(course.frames) - self._position)
        while len(self._slices) < wanted:
            self._extend(self._window())

    def _extend(self, view: View) -> None:
        previous = self._slices[-1] if self._slices else None
        self._slices.append(self._start(self._position + len(self._slices), view, previous))

    def _start(self, position: int, view: View, previous: Slice | None) -> Slice:
        frames = self._course.frames
        # The keyframe has no previous frame, so it takes its motion from the next.
        other = frames[position - 1 if position else 1]
        return self._course.builder.start(frames[position], other, view, previous)

    def _built(self, i: int) -> tuple[FrameGraph, Links]:
        _, graph, links = self._slices[i]
        assert links is not None
        return graph.result(), links.result()

    def _neighbours(self, graph: FrameGraph, masks: Mapping[int, Mask]) -> dict[int, Floats]:
        return {
            k: _covered(graph, mask)
            for k, mask in masks.items()
            if k != self._number and all(mask.box.within(graph.view.box).size)
        }

    def _shares(self, graph: FrameGraph, masks: Mapping[int, Mask]) -> Floats:
        """How much of each superpixel is background, this object, and other objects."""
        ours = _covered(graph, masks[self._number])
        others = np.minimum(sum(self._neighbours(graph, masks).values()), 1 - ours)
        return np.stack([1 - ours - others, ours, others], axis=1)


def _covered(graph: FrameGraph, mask: Mask) -> Floats:
    return average(graph.layers.superpixels, graph.view.coverage(mask))
