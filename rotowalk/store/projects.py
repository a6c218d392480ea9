"""Projects, and who is in them as what."""

from collections.abc import Sequence

from sqlalchemy import Select, delete, exists, select, update

from rotowalk.errors import Conflict, Forbidden, NotFound
from rotowalk.store.database import Transaction, add, lock_sessions
from rotowalk.store.states import Role, Status
from rotowalk.store.tables import (
    InvitationRow,
    MemberRow,
    ProjectRow,
    ReceiptRow,
    SessionRow,
    UserRow,
    VideoRow,
)


def create(db: Transaction, user_id: str, name: str) -> ProjectRow:
    project = add(db, ProjectRow(name=name, owner_id=user_id))
    add(db, MemberRow(user_id=user_id, project_id=project.id, role=Role.ADMIN))
    return project


def ids_of(user_id: str) -> Select[str]:
    """Of those that a person is in, as a subquery."""
    return select(MemberRow.project_id).where(MemberRow.user_id == user_id)


def of_user(db: Transaction, user_id: str) -> list[tuple[ProjectRow, Role]]:
    """Oldest first."""
    query = select(ProjectRow, MemberRow.role).join(MemberRow).where(MemberRow.user_id == user_id)
    return [(project, Role(role)) for project, role in db.execute(query.order_by(ProjectRow.id))]


def choose(db: Transaction, user_id: str, project_id: str | None, least: Role) -> str:
    """That one, or by default the first in which they have the role."""
    found = [(p.id, role) for p, role in of_user(db, user_id) if project_id in (None, p.id)]
    if not found:
        known = f"there is no project with the id {project_id!r}"
        raise NotFound(known if project_id else "you are in no project: ask for an invitation")
    chosen, role = max(found, key=lambda each: each[1].covers(least))
    require(role, least)
    return chosen


def role_in(db: Transaction, user_id: str, project_id: str) -> Role | None:
    member = db.get(MemberRow, (user_id, project_id))
    return Role(member.role) if member else None


def require(role: Role | None, least: Role) -> None:
    if not (role and role.covers(least)):
        raise Forbidden(f"that takes the role of {least} in this project, and yours is {role}")


def may_create(db: Transaction, user: UserRow) -> bool:
    return user.is_owner or any(role == Role.ADMIN for _, role in of_user(db, user.id))


def members(db: Transaction, project_id: str) -> Sequence[tuple[UserRow, str]]:
    query = (
        select(UserRow, MemberRow.role).join(MemberRow).where(MemberRow.project_id == project_id)
    )
    return [(user, role) for user, role in db.execute(query.order_by(UserRow.folded_name))]


def set_role(db: Transaction, project_id: str, user_id: str, role: Role | None) -> None:
    """With None they leave. What they can no longer do is free for others."""
    db.get(ProjectRow, project_id, with_for_update={"key_share": True})
    if (member := db.get(MemberRow, (user_id, project_id))) is None:
        raise NotFound(f"the project has no member with the id {user_id!r}")
    if role:
        member.role = role
    else:
        db.delete(member)
        # A request that is sent again would be answered with what it had made in this project.
        db.execute(delete(ReceiptRow).filter_by(user_id=user_id))
    if all(left != Role.ADMIN for _, left in members(db, project_id)):
        raise Conflict("the project would have no admin: make somebody else one first")
    if role != Role.ADMIN:
        db.execute(delete(InvitationRow).filter_by(project_id=project_id, inviter_id=user_id))
    videos = select(VideoRow.id).filter_by(project_id=project_id)
    theirs = (SessionRow.assignee_id == user_id) | (SessionRow.reviewer_id == user_id)
    lock_sessions(db, SessionRow.video_id.in_(videos), theirs)
    here = update(SessionRow).where(SessionRow.video_id.in_(videos))
    if not (role and role.covers(Role.REVIEWER)):
        db.execute(here.filter_by(reviewer_id=user_id).values(reviewer_id=None))
    if not (role and role.covers(Role.ANNOTATOR)):
        unfinished = here.where(SessionRow.status != Status.APPROVED)
        db.execute(unfinished.filter_by(assignee_id=user_id).values(assignee_id=None))


def close(db: Transaction, project_id: str) -> None:
    """Without members, nobody sees it again."""
    if db.scalar(select(exists().where(VideoRow.project_id == project_id, ~VideoRow.deleted))):
        raise Conflict("the project still has videos: delete them, and empty its trash")
    for table in InvitationRow, MemberRow:
        db.execute(delete(table).filter_by(project_id=project_id))
