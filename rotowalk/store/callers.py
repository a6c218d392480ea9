"""Who is calling, and as what. Every request asks, so it is one statement that is built once."""

import time
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, null, select

from rotowalk.store.accounts import Credential, digest
from rotowalk.store.database import Database
from rotowalk.store.states import Role
from rotowalk.store.tables import CredentialRow, JobRow, MemberRow, SessionRow, UserRow, VideoRow

SUBJECTS = {
    "projects": "project",
    "videos": "video",
    "sessions": "session",
    "jobs": "job",
    "trash": "deleted item",
}
"""The things that belong to a project, by the first part of their paths."""


class Caller(NamedTuple):
    id: str
    is_owner: bool
    credential: Credential
    role: Role | None
    """In the subject's project. There is none if they are not in it, or there is no such thing."""


def identify(
    database: Database, secret: str, subject: str = "", subject_id: str = ""
) -> Caller | None:
    values = {"digest": digest(secret), "now": time.time(), "subject": subject_id}
    if not (found := database.look_up(_statement(subject if subject in SUBJECTS else ""), values)):
        return None
    user_id, is_owner, kind, role = found
    return Caller(user_id, is_owner, Credential(kind), role and Role(role))


@cache
def _statement(subject: str) -> Select[Any, Any, Any, Any]:
    given = bindparam("subject", type_=VideoRow.id.type)
    of_video = select(VideoRow.project_id).where(VideoRow.id == given)
    of_session = select(VideoRow.project_id).join(SessionRow).where(SessionRow.id == given)
    within: dict[str, ColumnElement[bool]] = {
        "projects": MemberRow.project_id == given,
        "videos": MemberRow.project_id.in_(of_video),
        "sessions": MemberRow.project_id.in_(of_session),
        "jobs": MemberRow.project_id.in_(select(JobRow.project_id).where(JobRow.id == given)),
        "trash": MemberRow.project_id.in_(of_video.union(of_session)),
    }
    member = select(MemberRow.role).where(MemberRow.user_id == UserRow.id)
    role = member.where(within[subject]).scalar_subquery() if subject else null()
    valid = CredentialRow.expires_at.is_(None) | (CredentialRow.expires_at > bindparam("now"))
    query = select(UserRow.id, UserRow.is_owner, CredentialRow.kind, role).join(CredentialRow)
    return query.where(CredentialRow.digest == bindparam("digest"), valid)
