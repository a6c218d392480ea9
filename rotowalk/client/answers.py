"""What the server answers, as far as a program needs it. Fields that it adds later are ignored."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict


class Answer(BaseModel):
    model_config = ConfigDict(frozen=True)


class Project(Answer):
    id: str
    name: str


class Video(Answer):
    id: str
    project_id: str
    name: str
    status: Literal["processing", "ready", "failed"]
    frames: int
    width: int | None
    height: int | None
    fps: float | None
    ended_early: bool
    error: str | None
    job_id: str


class Job(Answer):
    id: str
    kind: str
    state: Literal["queued", "running", "succeeded", "failed", "cancelled"]
    done: int
    total: int
    error: str | None
    video_id: str | None
    session_id: str | None
    format: str | None
    report: dict[str, Any] | None
    created_at: datetime
    ended_at: datetime | None

    @property
    def ended(self) -> bool:
        return self.state not in ("queued", "running")


class Object(Answer):
    number: int
    name: str
    category: str | None
    attributes: dict[str, str]
    keyframes: list[int]


class SessionState(Answer):
    id: str
    video_id: str
    engine: str
    quality: str
    start: int
    stop: int | None
    step: int
    revision: int
    status: Literal["open", "submitted", "returned", "approved"]
    objects: list[Object]


class Suggestion(Answer):
    frame: int
    object: int
    x: int
    y: int
    score: float
    reason: str
    quality: float
