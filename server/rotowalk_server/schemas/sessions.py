"""Sessions and their objects."""

from datetime import datetime
from typing import Self

from pydantic import Field, model_validator

from rotowalk.engines import DEFAULT_ENGINE, DEFAULT_QUALITY, ENGINES, QUALITIES
from rotowalk.formats.palette import default_colour
from rotowalk.store import permissions
from rotowalk.store.overviews import Overview
from rotowalk.store.states import Role, Status
from rotowalk_server.schemas.accounts import User
from rotowalk_server.schemas.base import REFINING, STOPPING, Answer, Body, FrameNumber, Step
from rotowalk_server.schemas.jobs import Job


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
    project_id: str
    status: Status
    assignee: User | None
    discussion: int = Field(description="Rises whenever its comments change.")
    read_only: str | None = Field(description="Why the caller cannot edit it now, if they cannot.")

    @classmethod
    def of(cls, found: Overview, user_id: str, role: Role | None) -> Self:
        row, obstacle = found.session, permissions.obstacle(found.session, user_id, role)
        more = {"project_id": row.video.project_id, "read_only": obstacle and str(obstacle)}
        return cls.model_validate(vars(row) | vars(found) | more)
