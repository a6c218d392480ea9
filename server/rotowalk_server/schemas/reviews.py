"""Assignments, comments and history."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from rotowalk.store.states import EditKind
from rotowalk_server.schemas.accounts import User
from rotowalk_server.schemas.base import Answer, Body, FrameNumber

Text = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=5000, pattern=r"^[^\x00]*$"),
]


class Assignment(Body):
    user_id: str | None


class NewComment(Body):
    text: Text
    frame: FrameNumber
    x: int | None = None
    y: int | None = None


class Resolution(Body):
    resolved: bool


class Comment(Answer):
    id: str
    author: User
    text: str
    frame: int
    x: int | None
    y: int | None
    resolved: bool
    created_at: datetime


class Entry(Answer):
    revision: int
    kind: EditKind
    author: User
    created_at: datetime
    objects: list[int]
    frame: int | None = Field(description="The first that it changed.")
    note: str | None = Field(description="Who was assigned, or the revision that was restored.")


class Revision(Body):
    revision: FrameNumber
