"""The JSON of requests and answers."""

import math
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from rotowalk import keyframes, ranges
from rotowalk.engines import DEFAULT_ENGINE, DEFAULT_QUALITY, ENGINES, QUALITIES
from rotowalk.formats.palette import default_colour
from rotowalk.masks import MAX_OBJECT, Box, Mask
from rotowalk.store import estimates, jobs, log, sessions, tracks
from rotowalk.store.database import Transaction
from rotowalk.store.states import JobKind, JobState, Stage, VideoStatus

Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=255, pattern=r"^\P{Cc}*$"),
]
ObjectNumber = Annotated[int, Field(ge=1, le=MAX_OBJECT)]
FrameNumber = Annotated[int, Field(ge=0, lt=ranges.END // 2)]
Step = Annotated[int, Field(ge=1, le=100_000, description="It covers every n-th frame.")]
Coordinate = Annotated[float, Field(ge=-1e6, le=1e6, allow_inf_nan=False)]
Ranges = Annotated[list[tuple[int, int]], Field(description="[start, stop) pairs of frames.")]

STOPPING = "The frame that it stops before. With null it goes on to the video's end."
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


class Standing(Answer):
    session_id: str
    stage: Stage
    quality: float | None = Field(description="That its masks are expected to have, once tracked.")
    job: Job | None = Field(description="While it is being tracked.")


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
    work: Standing | None = Field(None, description="How far its newest session has come.")


class NewSession(Body):
    video_id: str
    engine: str | None = Field(None, description=f"{', '.join(ENGINES)}; {DEFAULT_ENGINE} if none.")
    quality: str | None = Field(
        None, description=f"{', '.join(QUALITIES)}; {DEFAULT_QUALITY} if none."
    )
    refine: bool = Field(False, description=REFINING)
    start: FrameNumber = 0
    stop: FrameNumber | None = Field(None, description=STOPPING)
    step: Step = 1


class SessionSettings(Body):
    """What is left out stays as it is."""

    engine: str | None = Field(None, description=", ".join(ENGINES))
    quality: str | None = Field(None, description=", ".join(QUALITIES))
    refine: bool | None = Field(None, description=REFINING)
    start: FrameNumber | None = None
    stop: FrameNumber | None = Field(None, description=STOPPING)
    step: Step | None = None

    def wanted(self) -> dict[str, object]:
        given = self.model_dump(exclude_unset=True)
        return {name: value for name, value in given.items() if value is not None or name == "stop"}


class Engine(Answer):
    name: str
    description: str


class FrameAttribute(Answer):
    name: str
    value: str
    start: int
    stop: int


class Object(Answer):
    number: int
    name: str
    category: str | None = Field(description="Its class.")
    colour: str | None = Field(description="As #RRGGBB: the chosen one, or else its number's.")
    attributes: dict[str, str]
    frame_attributes: list[FrameAttribute]
    keyframes: list[int]
    outdated: bool = Field(description="Some of its masks are stale.")

    @model_validator(mode="after")
    def _coloured(self) -> Self:
        self.colour = self.colour or default_colour(self.number)
        return self


class Naming(Body):
    name: Name


class Description(Body):
    """What is left out stays as it is."""

    name: Name | None = None
    category: Name | None = Field(None, description="Its class.")
    colour: Annotated[str, Field(pattern=r"^#[0-9A-Fa-f]{6}$")] | None = None
    attributes: dict[Name, Name] = Field({}, max_length=100, description="All that it has.")

    def given(self) -> dict[str, object]:
        return self.model_dump(exclude_unset=True, exclude=None if self.name else {"name"})


class Estimate(Answer):
    masks: int = Field(description="Those that a propagation has to compute.")
    seconds: float = Field(description="That this should take.")
    most_seconds: float = Field(description="If corrections change every stale mask as well.")
    measured: bool = Field(description="The pace is that of earlier jobs here, not a typical one.")


class Session(Answer):
    id: str
    video_id: str
    engine: str
    quality: str
    refine: bool
    start: int
    stop: int | None = Field(description=STOPPING)
    step: int
    revision: int = Field(description="How many edits it has had. Also sent as the ETag.")
    created_at: datetime
    objects: list[Object]
    job: Job | None = Field(description="Its latest propagation.")
    download: Job | None = Field(description="Fetches its engine's model. It counts bytes.")
    estimate: Estimate
    can_undo: bool
    can_redo: bool

    @classmethod
    def load(cls, db: Transaction, session_id: str) -> Self:
        row = sessions.get(db, session_id)
        heads, known = log.heads(db, row.id, row.revision), tracks.of_session(db, row)
        return cls.model_validate(
            {
                **vars(row),
                "objects": known,
                "estimate": estimates.estimate(db, row, known),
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


class Trashed(Answer):
    id: str
    kind: Literal["video", "session"]
    name: str = Field(description="The video's, for a session too.")
    deleted_at: datetime
    expires_at: datetime


class Format(Answer):
    name: str
    description: str


class NewExport(Body):
    format: str
