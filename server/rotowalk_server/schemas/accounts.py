"""People and their projects."""

from rotowalk_server.schemas.base import Answer, Body


class SignIn(Body):
    code: str


class User(Answer):
    id: str
    name: str


class Project(Answer):
    id: str
    name: str
