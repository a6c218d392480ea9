"""Videos, the ways to bring them, and the trash."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from rotowalk.attributes import PLAIN_TEXT
from rotowalk.store import uploads
from rotowalk.store.states import Stage, Status, VideoStatus
from rotowalk_server.schemas.accounts import User
from rotowalk_server.schemas.base import Answer, Body, Name
from rotowalk_server.schemas.jobs import Job

ServerPath = Annotated[str, StringConstraints(min_length=1, max_length=4096, pattern=PLAIN_TEXT)]


class Standing(Answer):
    session_id: str
    stage: Stage
    quality: float | None = Field(description="That its masks are expected to have, once tracked.")
    job: Job | None = Field(description="While it is being tracked.")
    status: Status
    assignee: User | None
    clicks: int = Field(description="Edits that marked an object.")
    seconds: float = Field(description="Between its edits, without pauses of two minutes or more.")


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
    path: str | None = Field(description="Where it lies, if it was added in place.")
    error: str | None
    job_id: str = Field(description="The job that reads it.")
    created_at: datetime
    work: Standing | None = Field(None, description="How far its newest session has come.")


class VideoChange(Body):
    name: Name | None = None
    path: ServerPath | None = None


class InPlace(Body):
    path: ServerPath
    name: Name | None = None


class File(Answer):
    name: str
    path: str
    folder: bool
    size: int | None


class NewUpload(Body):
    name: Name
    size: int = Field(ge=1, description="In bytes.")
    fingerprint: Name | None = Field(
        None, description="Such as its time of change. With the same, an unfinished upload goes on."
    )


class Upload(Answer):
    id: str
    size: int
    received: int = Field(description="When that is all of it, there is a video with the same id.")
    part_size: int = uploads.PART


class Trashed(Answer):
    id: str
    kind: Literal["video", "session"]
    name: str = Field(description="The video's, for a session too.")
    deleted_at: datetime
    expires_at: datetime
