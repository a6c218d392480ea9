"""The windows through which one object is seen, from its latest fixed frames to the coming ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rotowalk.arrays import Floats
from rotowalk.engines.engine import Result
from rotowalk.engines.following.builder import GraphBuilder, Slice
from rotowalk.engines.following.fixing import fix
from rotowalk.engines.following.graphs import FrameGraph
from rotowalk.engines.packing import Arrays
from rotowalk.engines.views import View, shrink_for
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
    """What a quality setting means to a graph engine."""

    object_side: int
    """The most that the square root of an object's area may measure in the view's pixels."""
    finest_flow: int
    """The finest level of the flow's pyramid. 0 is the view's own resolution."""
    depth: int = 1
    """How many frames are solved together. Only the first is then fixed."""


@dataclass(frozen=True)
class Course[Graph: FrameGraph, Links]:
    """What all the objects on one front share."""

    builder: GraphBuilder[Graph, Links]
    effort: Effort
    frames: Sequence[int]
    """The keyframe, then the frames to track, in order."""

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.builder.video.info.width, self.builder.video.info.height)


class Trail[Graph: FrameGraph, Links]:
    def __init__(self, course: Course[Graph, Links], number: int, keyframe: Mask) -> None:
        self._course = course
        self._number = number
        self._position = 0
        self._last_seen = keyframe
        self._keyframe_area = self._usual_area = float(keyframe.area)
        self.lost = False
        """The object was not found on the latest fixed frame."""
        self._slices: dict[int, Slice[Graph, Links]] = {}
        self._start(0, self._window())
        self._plan()

    def fixed(self) -> list[Graph]:
        """The graphs of the fixed frames that the next is linked to, the latest first."""
        positions = range(self._position, min(self._slices) - 1, -1)
        return [self._slices[position].graph.result() for position in positions]

    def coming(self) -> list[tuple[Graph, Links]]:
        """The graphs of the next frames to solve, each with its links to the one before."""
        stop = min(self._position + self._course.effort.depth, max(self._slices)) + 1
        slices = [self._slices[position] for position in range(self._position + 1, stop)]
        return [(each.graph.result(), each.links.result()) for each in slices if each.links]

    def conclude(self, soft: Floats, carried: Floats) -> Result:
        """The result on the next frame, for the object in column 1 of its soft labels."""
        graph = self._slices[self._position + 1].graph.result()
        result = fix(self._number, graph, soft, carried, self._usual_area)
        growth = result.mask.area / self._keyframe_area
        back = 1 / RETURN_GROWTH < growth < RETURN_GROWTH and result.confidence > RETURN_CONFIDENCE
        found = back if self.lost else bool(result.mask)
        return result if found else Result.lost(self._number, self._last_seen)

    def advance(self, mask: Mask) -> None:
        """Take the next frame as fixed, with this mask."""
        self.lost = not mask
        if mask:
            self._last_seen = mask
            self._usual_area = self._usual_area**AREA_MEMORY * mask.area ** (1 - AREA_MEMORY)
        else:
            self._usual_area = self._keyframe_area
        self._position += 1
        self._slices.pop(self._position - self._course.builder.recipe.looks_back, None)
        self._plan()

    def save(self) -> Arrays:
        views = [[at, *each.view.box, each.view.shrink] for at, each in self._slices.items()]
        return {
            "position": np.array(self._position),
            "lost": np.array(self.lost),
            "last_seen": np.frombuffer(self._last_seen.to_bytes(), np.uint8),
            "usual_area": np.array(self._usual_area),
            "views": np.array(views),
        }

    def restore(self, saved: Arrays) -> None:
        """Go from the keyframe to where `save` was called."""
        self._position, self.lost = int(saved["position"]), bool(saved["lost"])
        self._last_seen = Mask.from_bytes(saved["last_seen"].tobytes())
        self._usual_area = float(saved["usual_area"])
        self._slices = {}
        for position, *box, shrink in saved["views"].tolist():
            self._start(int(position), View(Box(*map(int, box)), shrink))

    def _window(self) -> View:
        box = self._last_seen.box
        side = self._usual_area**0.5
        shrink = max(
            shrink_for(side, self._course.effort.object_side),
            min(1.0, shrink_for(side, MAGNIFIED_SIDE)),
            shrink_for((box.width * box.height) ** 0.5, MAX_SIDE),
        )
        margin = max(int(MARGIN * shrink), LEAST_MARGIN) * (2 if self.lost else 1)
        return View.covering(box.grown(margin), shrink, self._course.bounds)

    def _plan(self) -> None:
        """Start on the graphs of the coming frames, anew where the object has outrun a window."""
        course, outrun = self._course, False
        stop = min(self._position + 1 + course.effort.depth + PREFETCH, len(course.frames))
        for position in range(self._position + 1, stop):
            if not outrun and position in self._slices:
                view = self._slices[position].view
                needed = self._last_seen.box.grown(int(SPARE_MARGIN * max(1, view.shrink)))
                outrun = needed.within(view.box) != needed.within(course.bounds)
            if outrun or position not in self._slices:
                self._start(position, self._window())

    def _start(self, position: int, view: View) -> None:
        frames, builder = self._course.frames, self._course.builder
        behind = range(position - 1, max(-1, position - 1 - builder.recipe.looks_back), -1)
        # The keyframe has no earlier frame, so it takes its motion from the next.
        earlier = [frames[n] for n in behind or [1]]
        previous = self._slices.get(position - 1)
        self._slices[position] = builder.start(frames[position], earlier, view, previous)
