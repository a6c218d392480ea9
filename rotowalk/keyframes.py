"""What a person says about one object on one frame."""

from dataclasses import dataclass

import cv2
import numpy as np

from rotowalk.arrays import Labels
from rotowalk.errors import BadPrompt
from rotowalk.masks import UNKNOWN, Box, Mask


@dataclass(frozen=True)
class Point:
    """A click on the object (`include`) or beside it."""

    x: int
    y: int
    include: bool = True


@dataclass(frozen=True)
class Prompt:
    """Hints from which an engine outlines an object. Pixels that no hint covers are unknown."""

    points: tuple[Point, ...] = ()
    box: Box | None = None
    inside: Mask | None = None
    """Scribbles on the object."""
    outside: Mask | None = None
    """Scribbles on anything else."""
    base: Mask | None = None
    """The object's mask on this frame before the first hint, which the hints then correct."""

    def check(self, width: int, height: int) -> None:
        """Raise BadPrompt unless an object can be outlined from this on a frame of that size."""
        size = f"the frame, which is {width}x{height}"
        for point in self.points:
            if not (0 <= point.x < width and 0 <= point.y < height):
                raise BadPrompt(f"the click at {point.x},{point.y} is outside {size}")
        if self.box is not None:
            name = f"the box {','.join(map(str, self.box))}"
            if self.box.width <= 0 or self.box.height <= 0:
                raise BadPrompt(f"{name} is empty: give its top left corner, then its bottom right")
            visible = self.box.within(Box(0, 0, width, height))
            if not (visible.width and visible.height):
                raise BadPrompt(f"{name} is outside {size}")
        if not (self.box or self.inside or self.base or any(p.include for p in self.points)):
            raise BadPrompt("nothing marks the object: add a click on it, or a box around it")


@dataclass(frozen=True)
class Keyframe:
    """An object's mask on a frame, as a person drew it or accepted it. Empty means absent."""

    frame: int
    object: int
    mask: Mask


def masks_in(labels: Labels) -> dict[int, Mask]:
    """Each object that a picture of labels shows."""
    x, y, width, height = cv2.boundingRect(labels)
    window = labels[y : y + height, x : x + width]
    numbers = np.flatnonzero(np.bincount(window.ravel())[1:UNKNOWN]) + 1
    return {number: Mask.from_array(window == number, x, y) for number in numbers.tolist()}


def marks_in(labels: Labels) -> dict[int, Mask | Prompt]:
    """What a picture of labels says about each object that it shows.

    That is a finished mask, or scribbles where the picture has unknown pixels.
    """
    masks = masks_in(labels)
    if labels.max() < UNKNOWN:
        return {**masks}
    known = Mask.from_array(labels != UNKNOWN)
    return {number: Prompt(inside=mask, outside=known - mask) for number, mask in masks.items()}
