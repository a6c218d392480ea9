"""Edits, and the parts of a session that they concern."""

import math
from typing import Annotated

from pydantic import (
    Field,
)

from rotowalk import keyframes
from rotowalk.masks import MAX_OBJECT, Box, Mask
from rotowalk_server.schemas.base import (
    STOPPING,
    Answer,
    Body,
    Coordinate,
    FrameNumber,
    Name,
    ObjectNumber,
)


class Description(Body):
    """What is left out stays as it is."""

    name: Name | None = None
    category: Name | None = Field(None, description="Its class.")
    colour: Annotated[str, Field(pattern=r"^#[0-9A-Fa-f]{6}$")] | None = None
    attributes: dict[Name, Name] = Field({}, max_length=100, description="All that it has.")

    def given(self) -> dict[str, object]:
        return self.model_dump(exclude_unset=True, exclude=None if self.name else {"name"})


class Click(Body):
    x: Coordinate
    y: Coordinate
    include: bool = True


class Place(Body):
    frame: int
    object: ObjectNumber = 1


class Clicks(Place):
    points: list[Click] = Field(
        [], max_length=1000, description="The object's whole list on this frame."
    )
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = Field(
        None, description="x0, y0, x1, y1, without the far edges."
    )

    def prompt(self, base: Mask | None) -> keyframes.Prompt:
        points = (keyframes.Point(math.floor(p.x), math.floor(p.y), p.include) for p in self.points)
        box = Box(*map(round, self.box)) if self.box else None
        return keyframes.Prompt(tuple(points), box, base=base)


class Point(Answer):
    x: int
    y: int
    include: bool


class Keyframe(Answer):
    object: int
    points: list[Point]
    box: tuple[int, int, int, int] | None


class Stretch(Body):
    start: FrameNumber = 0
    stop: FrameNumber | None = Field(None, description=STOPPING)


class Partner(Body):
    other: ObjectNumber


class Swap(Partner, Stretch):
    pass


class Split(Body):
    frame: FrameNumber = Field(description="The first frame of the new object.")
    other: ObjectNumber | None = Field(None, description="Its number; by default the first free.")


class Attribute(Stretch):
    name: Name
    value: Name | None = Field(description="With null, the name is taken off these frames.")


class Propagation(Stretch):
    """By default, it brings every object up to date on every frame."""

    objects: list[ObjectNumber] | None = Field(None, max_length=MAX_OBJECT)
    stale: bool = Field(False, description="Only where an edit has outdated masks.")
