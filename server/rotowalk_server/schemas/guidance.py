"""Quality, suggestions and the timeline."""

from pydantic import Field

from rotowalk_server.schemas.base import Answer, Ranges


class Suggestion(Answer):
    frame: int
    object: int
    x: int
    y: int
    region: tuple[int, int, int, int] = Field(description="x0, y0, x1, y1 of what is in doubt.")
    score: float = Field(description="From 0 to 1. Higher is more worth a click.")
    reason: str
    quality: float = Field(description="The mask's expected IoU with the truth.")


class QueuedSuggestion(Suggestion):
    session_id: str
    video_id: str
    video_name: str


class Summary(Answer):
    masks: int = Field(description="Those that are up to date, keyframes included.")
    quality: float | None = Field(description="Their mean expected IoU with the truth.")
    poor: int = Field(description="How many are expected to be below 0.7.")
    untracked: int = Field(description="Masks that are stale or missing, and not counted.")


class ObjectSummary(Summary):
    number: int


class Quality(Summary):
    objects: list[ObjectSummary]


class FrameQualities(Answer):
    frames: list[int]
    quality: list[float] = Field(description="For each of those, the mask's expected IoU.")


class Lane(Answer):
    number: int
    fresh: Ranges
    stale: Ranges
    locked: Ranges
    absent: Ranges
    doubt: list[float | None] = Field(description="One less the lowest quality in each equal bin.")


class Timeline(Answer):
    frames: int
    start: int
    stop: int = Field(description="With `start`, the frames that the bins divide.")
    objects: list[Lane]
