"""Projects, their members, and how they stand."""

from datetime import datetime

from pydantic import Field

from rotowalk.store.states import Role, Status
from rotowalk_server.schemas.accounts import User
from rotowalk_server.schemas.base import Answer, Body, Name


class Project(Answer):
    id: str
    name: str
    classes: list[str]
    review: bool = Field(description="Its export holds only approved sessions by default.")
    role: Role = Field(description="The caller's.")
    members: int


class ProjectChange(Body):
    """What is left out stays as it is."""

    name: Name | None = None
    classes: list[Name] | None = Field(
        None, max_length=5000, description="In the order of their ids. If empty, any is allowed."
    )
    review: bool | None = None


class Member(User):
    role: Role


class NewRole(Body):
    role: Role


class Invitation(Answer):
    id: str
    role: Role
    expires_at: datetime


class NewInvitation(Invitation):
    code: str = Field(description="It is shown this once. The link is /#invitation=CODE.")


class Share(Answer):
    assignee: User | None
    statuses: dict[Status, int] = Field(description="How many of the videos have each.")
    clicks: int
    seconds: float


class Dashboard(Answer):
    videos: int
    quality: float | None = Field(description="The mean that is expected of the tracked videos.")
    shares: list[Share]


class Task(Answer):
    session_id: str | None = Field(description="With null, there is nothing left to do.")
    frame: int = Field(description="Where to start: at a comment, or the most doubtful mask.")
