"""One object on one frame: a band around its boundary, and the terms of the energy there."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from rotowalk.arrays import Bools, Floats, Image, Ints
from rotowalk.engines.views import View, centroid
from rotowalk.graph.flow import dense_flow, pixel_grid
from rotowalk.graph.mixtures import Mixture
from rotowalk.graph.superpixels import to_lab
from rotowalk.masks import Box, Mask

REACH = 0.24
"""How far a boundary may move, as a part of the square root of the object's area."""
LEAST_REACH = 3
MOST_REACH = 12
"""In the view's pixels."""

SURROUND = 3.0
"""The mixtures learn from the pixels within this many reaches of the boundary."""

MOST_PIXELS = 400_000
MOST_NODES = 30_000
"""An object whose window or band would have more pixels than these is seen smaller."""

COMPONENTS = 12
COLOUR_NOISE = 1.5
PLACE_NOISE = 0.5
"""The least width of a component, in CIELAB units and in reaches."""

MOST_ODDS = 3.0
"""The mixtures learn from the engine's mistakes too, so their log odds are trusted up to this."""

# The weights of the other terms, beside those log odds.
DEPTH = 1.5
THIN = 2.0
SPATIAL = 4.0
TEMPORAL = 4.0

CONTRAST = 2.0
"""A squared change of colour this many times the band's mean weakens an edge by a factor of e."""

FLOOR = 0.05
"""The part of an edge's weight that no contrast takes away."""

TEMPORAL_NOISE = 8.0
"""The change of colour, in CIELAB units, that weakens a link in time by a factor of e."""


class Edges(NamedTuple):
    """Between pixels, which are numbered row by row."""

    first: Ints
    second: Ints
    weights: Floats


@dataclass(frozen=True, eq=False)
class Patch:
    mask: Mask
    view: View
    image: Image
    reach: float
    """Half the width of the band, in the view's pixels."""

    @classmethod
    def cut(cls, frame: Image, mask: Mask) -> Patch:
        """From a mask that is not empty."""
        reach = max(LEAST_REACH, REACH * mask.area**0.5)
        framed = np.pad(mask.pixels, 1)
        perimeter = sum(np.count_nonzero(np.diff(framed, axis=axis)) for axis in (0, 1))
        bounds = Box.of(frame)
        shrink = 1.0
        while True:
            seen = float(np.clip(reach / shrink, LEAST_REACH, MOST_REACH))
            box = mask.box.grown(round(SURROUND * seen * shrink)).within(bounds)
            pixels = box.width * box.height / shrink**2
            nodes = min(pixels, 2 * seen * perimeter / shrink)
            if pixels <= MOST_PIXELS and nodes <= MOST_NODES:
                view = View(box, shrink)
                # A copy, so that a patch that waits does not keep its whole frame in memory.
                return cls(mask, view, view.cut(frame).copy(), seen)
            shrink *= 1.1

    @cached_property
    def inside(self) -> Bools:
        return self.view.coverage(self.mask) > 0.5

    @cached_property
    def band(self) -> Bools:
        """The pixels whose labels are free. There are none where there is no boundary."""
        return np.abs(self._depth) < 1

    @cached_property
    def pulls(self) -> Floats:
        """The unary term of the band's pixels: how much more it costs to call each background."""
        if not self.band.any():
            return np.zeros(0, np.float32)
        depth = self._depth
        near = np.abs(depth) < SURROUND
        places = np.argwhere(near).astype(np.float32) / np.float32(PLACE_NOISE * self.reach)
        points = np.hstack([self._lab[near] / np.float32(COLOUR_NOISE), places])
        points -= points.mean(axis=0)
        inside, free = self.inside[near], points[self.band[near]]
        ours, theirs = (Mixture.fit(points[side], COMPONENTS) for side in (inside, ~inside))
        odds = (ours.log_density(free) - theirs.log_density(free)).clip(-MOST_ODDS, MOST_ODDS)

        # A cut would sooner remove a thin part than pay for its two long sides.
        around = np.ones((2 * int(self.reach) + 1,) * 2, np.uint8)
        thinness = (1 - cv2.dilate(depth, around)[self.band].clip(0, 1)) * self.inside[self.band]
        return np.asarray(odds + DEPTH * depth[self.band] + THIN * thinness, np.float32)

    @cached_property
    def neighbours(self) -> Edges:
        """The pairwise term in space, which is weak across an edge. Boykov and Jolly 2001."""
        height, width = self.band.shape
        numbers = np.arange(height * width, dtype=np.int32).reshape(height, width)
        across = numbers[:, :-1][self.band[:, :-1] | self.band[:, 1:]]
        down = numbers[:-1][self.band[:-1] | self.band[1:]]
        first, second = np.concatenate([across, down]), np.concatenate([across + 1, down + width])
        change = self._squared_change(first, self, second)
        usual = change.sum() / max(len(change), 1) + 1e-3
        return Edges(first, second, SPATIAL * (FLOOR + np.exp(-change / (CONTRAST * usual))))

    def links(self, other: Patch) -> Edges:
        """The pairwise term in time: from each pixel to where the flow takes it in `other`."""
        height, width = self.band.shape
        # Laying centre on centre first leaves the flow little to find, however fast the object.
        shift = np.eye(3)
        shift[:2, 2] = other._centre - self._centre
        to_other = (np.linalg.inv(other.view.to_frame()) @ shift @ self.view.to_frame())[:2]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        aligned = cv2.warpAffine(
            other.image, to_other, (width, height), None, flags, cv2.BORDER_REPLICATE
        )
        flow = dense_flow(self.image, np.asarray(aligned, np.uint8), finest=1)
        places = cv2.transform(pixel_grid(height, width) + flow, to_other)
        x, y = np.rint(places).astype(np.int32).reshape(-1, 2).T
        rows, columns = other.band.shape
        first = np.flatnonzero((x >= 0) & (x < columns) & (y >= 0) & (y < rows)).astype(np.int32)
        second = (y * columns + x)[first]
        free = self.band.take(first) | other.band.take(second)
        first, second = first[free], second[free]
        change = self._squared_change(first, other, second)
        return Edges(first, second, TEMPORAL * np.exp(-change / TEMPORAL_NOISE**2))

    def to_mask(self, labels: Bools) -> Mask:
        """Labels of the view's pixels, at the frame's resolution."""
        # Refining makes no new part, and takes away no object: it knows less than the engine.
        parts = np.asarray(cv2.connectedComponents(labels.view(np.uint8))[1], np.int32)
        kept = np.bincount(parts[labels & self.inside], minlength=parts.max() + 1)
        if 2 * kept.sum() <= np.count_nonzero(self.inside) or not self.band.any():
            return self.mask
        found = self.view.mask((kept > 0)[parts].astype(np.float32), 0.5)
        if self.view.shrink == 1:
            return found
        seen = cv2.dilate(self.inside.view(np.uint8), np.ones((3, 3), np.uint8))
        too_thin_to_see = self.mask - self.view.mask(seen.astype(np.float32), 0.5)
        return found | too_thin_to_see

    @cached_property
    def _lab(self) -> Floats:
        return to_lab(self.image)

    @cached_property
    def _depth(self) -> Floats:
        """How far inside the boundary each pixel lies, in reaches. Outside it is negative."""
        within, beyond = (
            cv2.distanceTransform(side.view(np.uint8), cv2.DIST_L2, 5).clip(0.5, 1e4) - 0.5
            for side in (self.inside, ~self.inside)
        )
        return np.asarray((within - beyond) / self.reach, np.float32)

    @cached_property
    def _centre(self) -> Floats:
        return centroid(self.mask)

    def _squared_change(self, first: Ints, other: Patch, second: Ints) -> Floats:
        change = self._lab.reshape(-1, 3).take(first, 0) - other._lab.reshape(-1, 3).take(second, 0)
        return np.asarray(change**2 @ np.ones(3, np.float32))
