"""Links by which people join a project. Each works once."""

import time
from collections.abc import Sequence

from sqlalchemy import delete, select

from rotowalk.errors import Conflict, NotFound
from rotowalk.store import accounts, projects
from rotowalk.store.database import Transaction, add
from rotowalk.store.states import Role
from rotowalk.store.tables import InvitationRow, MemberRow

LIFETIME = 7 * 24 * 3600


def create(
    db: Transaction, project_id: str, role: Role, inviter_id: str
) -> tuple[InvitationRow, str]:
    """And its code."""
    (code, digest), expires_at = accounts.new_secret(), time.time() + LIFETIME
    said = {"project_id": project_id, "role": role, "inviter_id": inviter_id}
    return add(db, InvitationRow(digest=digest, expires_at=expires_at, **said)), code


def pending(db: Transaction, project_id: str) -> Sequence[InvitationRow]:
    query = select(InvitationRow).filter_by(project_id=project_id).order_by(InvitationRow.id)
    return db.scalars(query.where(InvitationRow.expires_at > time.time())).all()


def withdraw(db: Transaction, project_id: str, invitation_id: str) -> None:
    gone = delete(InvitationRow).filter_by(project_id=project_id, id=invitation_id)
    if db.scalar(gone.returning(InvitationRow.id)) is None:
        raise NotFound(f"there is no invitation with the id {invitation_id!r}")


def get(db: Transaction, code: str, *, lock: bool = False) -> InvitationRow:
    query = select(InvitationRow).filter_by(digest=accounts.digest(code))
    query = query.where(InvitationRow.expires_at > time.time())
    if (found := db.scalar(query.with_for_update() if lock else query)) is None:
        raise NotFound("this invitation has been used or has expired: ask for a new one")
    return found


def accept(db: Transaction, code: str, user_id: str) -> str:
    """Gives the project's id."""
    invitation = get(db, code, lock=True)
    if projects.role_in(db, user_id, invitation.project_id):
        raise Conflict("you are in this project already, so the link stays for somebody else")
    add(db, MemberRow(user_id=user_id, project_id=invitation.project_id, role=invitation.role))
    db.delete(invitation)
    return invitation.project_id
