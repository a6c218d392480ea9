"""The windows through which one object is seen, from its latest fixed frames to the coming ones."""

from typing import NamedTuple

import numpy as np

from rotowalk.arrays import Floats
from rotowalk.engines.engine import Result
from rotowalk.engines.following.builder import GraphBuilder, Slice
from rotowalk.engines.following.fixing import fix
from rotowalk.engines.following.graphs import FrameGraph
from rotowalk.engines.packing import Arrays, pack_mask, unpack_mask
from rotowalk.engines.spots import inspected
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


class Trail[Graph: FrameGraph, Links]:
    def __init__(
        self,
        builder: GraphBuilder[Graph, Links],
        effort: Effort,
        number: int,
        frame: int,
        keyframe: Mask,
        coming: range,
    ) -> None:
        self._builder = builder
        self._effort = effort
        self._bounds = Box(0, 0, builder.video.info.width, builder.video.info.height)
        self._number = number
        self._position = 0
        """Positions count the fixed frames."""
        self._frames = {0: frame, 1: coming[0]}
        """By position, those of the slices and those that the slices look back to."""
        self.last_seen, self._place = keyframe, keyframe.box
        self._keyframe_area = self._usual_area = float(keyframe.area)
        self.lost = False
        """The object was not found on the latest fixed frame."""
        self._slices: dict[int, Slice[Graph, Links]] = {}
        self._start(0, self._window())
        self.aim(coming)

    def aim(self, coming: range) -> None:
        """Start on the graphs of the next frames, anew where the object has outrun a window."""
        frames = coming[: self._effort.depth + PREFETCH]
        outrun = False
        for position, frame in enumerate(frames, self._position + 1):
            known = position in self._slices and self._frames[position] == frame
            outrun = outrun or not known or not self._suits(self._slices[position].view)
            if outrun:
                self._frames[position] = frame
                self._start(position, self._window())
        for unwanted in [at for at in self._slices if at > self._position + len(frames)]:
            del self._slices[unwanted]

    def look_at(self, x: float, y: float) -> None:
        """Take the coming windows to a place where the lost object may be."""
        self._place = self.last_seen.centred(x, y).box

    def fixed(self) -> list[Graph]:
        """The graphs of the fixed frames that the next is linked to, the latest first."""
        positions = range(self._position, min(self._slices) - 1, -1)
        return [self._slices[position].graph.result() for position in positions]

    def coming(self) -> list[tuple[Graph, Links]]:
        """The graphs of the next frames to solve, each with its links to the one before."""
        stop = min(self._position + self._effort.depth, max(self._slices)) + 1
        slices = [self._slices[position] for position in range(self._position + 1, stop)]
        return [(each.graph.result(), each.links.result()) for each in slices if each.links]

    def conclude(self, soft: Floats, carried: Floats) -> Result:
        """The result on the next frame, for the object in column 1 of its soft labels."""
        graph = self._slices[self._position + 1].graph.result()
        result, logits = fix(self._number, graph, soft, carried, self._usual_area)
        growth = result.mask.area / self._keyframe_area
        back = 1 / RETURN_GROWTH < growth < RETURN_GROWTH and result.confidence > RETURN_CONFIDENCE
        found = back if self.lost else bool(result.mask)
        if not found:
            return Result.lost(self._number, self.last_seen)
        image = self._builder.video.frame(self._frames[self._position + 1])
        return inspected(result, image, logits, graph.view.box)

    def advance(self, mask: Mask) -> None:
        """Take the next frame as fixed, with this mask."""
        self.lost = not mask
        self._position += 1
        if mask:
            self.last_seen, self._place = mask, mask.box
            self._usual_area = self._usual_area**AREA_MEMORY * mask.area ** (1 - AREA_MEMORY)
        else:
            self._usual_area = self._keyframe_area
        looks_back = self._builder.recipe.looks_back
        self._slices.pop(self._position - looks_back, None)
        self._frames.pop(self._position - 2 * looks_back, None)

    def save(self) -> Arrays:
        views = [[at, *each.view.box, each.view.shrink] for at, each in self._slices.items()]
        return {
            "position": np.array(self._position),
            "frames": np.array(list(self._frames.items())),
            "lost": np.array(self.lost),
            "last_seen": pack_mask(self.last_seen),
            "place": np.array(self._place),
            "usual_area": np.array(self._usual_area),
            "views": np.array(views),
        }

    def restore(self, saved: Arrays) -> None:
        """Go from the seed to where `save` was called."""
        self._position = int(saved["position"])
        self._frames, self.lost = dict(saved["frames"].tolist()), bool(saved["lost"])
        self.last_seen = unpack_mask(saved["last_seen"])
        self._place = Box(*saved["place"].tolist())
        self._usual_area = float(saved["usual_area"])
        self._slices = {}
        for position, *box, shrink in saved["views"].tolist():
            self._start(int(position), View(Box(*map(int, box)), shrink))

    def _suits(self, view: View) -> bool:
        needed = self._place.grown(int(SPARE_MARGIN * max(1, view.shrink)))
        return needed.within(view.box) == needed.within(self._bounds)

    def _window(self) -> View:
        box = self._place
        side = self._usual_area**0.5
        shrink = max(
            shrink_for(side, self._effort.object_side),
            min(1.0, shrink_for(side, MAGNIFIED_SIDE)),
            shrink_for((box.width * box.height) ** 0.5, MAX_SIDE),
        )
        margin = max(int(MARGIN * shrink), LEAST_MARGIN) * (2 if self.lost else 1)
        return View.covering(box.grown(margin), shrink, self._bounds)

    def _start(self, position: int, view: View) -> None:
        frames, builder = self._frames, self._builder
        behind = range(position - 1, max(-1, position - 1 - builder.recipe.looks_back), -1)
        # The keyframe has no earlier frame, so it takes its motion from the next.
        earlier = [frames[n] for n in behind or [1]]
        previous = self._slices.get(position - 1)
        self._slices[position] = builder.start(frames[position], earlier, view, previous)
