"""The JSON of requests and answers."""

import math
from datetime import datetime
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from rotowalk import keyframes
from rotowalk.engines import DEFAULT_ENGINE, DEFAULT_QUALITY, ENGINES, QUALITIES
from rotowalk.masks import MAX_OBJECT, Box, Mask
from rotowalk.store import jobs, log, sessions, tracks
from rotowalk.store.database import Transaction
from rotowalk.store.states import JobKind, JobState, VideoStatus

Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=255, pattern=r"^\P{Cc}*$"),
]
ObjectNumber = Annotated[int, Field(ge=1, le=MAX_OBJECT)]
Coordinate = Annotated[float, Field(ge=-1e6, le=1e6, allow_inf_nan=False)]
Ranges = Annotated[list[tuple[int, int]], Field(description="[start, stop) pairs of frames.")]

REFINING = "Fit each tracked outline to the picture's pixels."


class Answer(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Body(BaseModel):
    # Limiting a string also makes pydantic refuse a lone surrogate, which no database takes.
    model_config = ConfigDict(extra="forbid", str_max_length=255)


class Items[Item](Answer):
    items: list[Item]


class Page[Item](Items[Item]):
    next_cursor: str | None


class Health(Answer):
    status: str


class SignIn(Body):
    code: str


class User(Answer):
    id: str
    name: str


class Video(Answer):
    id: str
    project_id: str
    name: str
    status: VideoStatus
    frames: int = Field(description="While it is processing, those that can be read so far.")
    width: int | None
    height: int | None
    fps: float | None
    ended_early: bool = Field(description="The recording was cut off.")
    error: str | None
    job_id: str = Field(description="The job that reads it.")
    created_at: datetime


class Job(Answer):
    id: str
    kind: JobKind
    state: JobState
    done: int
    total: int
    error: str | None
    video_id: str
    session_id: str | None
    format: str | None
    created_at: datetime
    ended_at: datetime | None


class NewSession(Body):
    video_id: str
    engine: str | None = Field(None, description=f"{', '.join(ENGINES)}; {DEFAULT_ENGINE} if none.")
    quality: str | None = Field(
        None, description=f"{', '.join(QUALITIES)}; {DEFAULT_QUALITY} if none."
    )
    refine: bool = Field(False, description=REFINING)


class SessionSettings(Body):
    """What is left out stays as it is."""

    engine: str | None = Field(None, description=", ".join(ENGINES))
    quality: str | None = Field(None, description=", ".join(QUALITIES))
    refine: bool | None = Field(None, description=REFINING)


class Engine(Answer):
    name: str
    description: str


class Object(Answer):
    number: int
    name: str
    keyframes: list[int]


class Naming(Body):
    name: Name


class Session(Answer):
    id: str
    video_id: str
    engine: str
    quality: str
    refine: bool
    revision: int = Field(description="How many edits it has had. Also sent as the ETag.")
    created_at: datetime
    objects: list[Object]
    job: Job | None = Field(description="Its latest propagation.")
    download: Job | None = Field(description="Fetches its engine's model. It counts bytes.")
    can_undo: bool
    can_redo: bool

    @classmethod
    def load(cls, db: Transaction, session_id: str) -> Self:
        row = sessions.get(db, session_id)
        heads = log.heads(db, row.id, row.revision)
        return cls.model_validate(
            {
                **vars(row),
                "objects": tracks.of_session(db, row.id),
                "job": jobs.latest(db, row.id, JobKind.PROPAGATE),
                "download": sessions.download(db, row),
                "can_undo": heads.undo is not None,
                "can_redo": heads.redo is not None,
            }
        )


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


class Propagation(Body):
    """Brings every object up to date."""


class Suggestion(Answer):
    frame: int
    object: int
    x: int
    y: int
    score: float
    reason: str


class Lane(Answer):
    number: int
    fresh: Ranges
    stale: Ranges
    doubt: list[float | None] = Field(description="The highest in each equal bin, from 0 to 1.")


class Timeline(Answer):
    frames: int
    objects: list[Lane]


class Format(Answer):
    name: str
    description: str


class NewExport(Body):
    format: str
