"""Masks and paths."""

from pydantic import Field

from rotowalk_server.schemas.base import Answer


class Heat(Answer):
    box: tuple[int, int, int, int]
    levels: list[list[int]] = Field(description="Rows stretched over the box. 15 is surely wrong.")


class ObjectMask(Answer):
    object: int
    box: tuple[int, int, int, int] = Field(description="x0, y0, x1, y1, without the far edges.")
    runs: list[int] = Field(description="By rows of the box: lengths outside and inside, by turns.")
    heat: Heat | None


class FrameMasks(Answer):
    frame: int
    masks: list[ObjectMask]


class Path(Answer):
    frames: list[int]
    x: list[float]
    y: list[float] = Field(description="With `x`, the centre of its box on each of those frames.")
    speed: list[float | None] = Field(description="The highest on the way, in pixels a frame.")
