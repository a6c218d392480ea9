"""People, and how they sign in."""

from datetime import datetime

from pydantic import Field

from rotowalk.store.states import Role
from rotowalk_server.schemas.base import Answer, Body, Name


class Code(Body):
    code: str


class Password(Body):
    name: Name
    password: str


class NewAccount(Code, Password):
    pass


class NewPassword(Body):
    old: str = Field("", description="Unless there is none yet.")
    new: str


class Naming(Body):
    name: Name


class User(Answer):
    id: str
    name: str


class Me(User):
    is_owner: bool
    has_password: bool
    may_create_projects: bool


class Token(Answer):
    id: str
    name: str | None
    created_at: datetime


class NewToken(Answer):
    id: str
    token: str = Field(description="It is shown this once.")


class Invited(Answer):
    project: str
    role: Role
