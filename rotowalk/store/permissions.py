"""Who may change a session, as it stands."""

from sqlalchemy import select

from rotowalk.errors import Forbidden, Locked, RotowalkError
from rotowalk.store import projects
from rotowalk.store.database import Transaction
from rotowalk.store.states import Role, Status
from rotowalk.store.tables import SessionRow


def obstacle(session: SessionRow, user_id: str, role: Role | None) -> RotowalkError | None:
    if session.status == Status.APPROVED:
        return Locked("the session is approved: a reviewer must send it back before it can change")
    if not (role and role.covers(Role.ANNOTATOR)):
        return Forbidden("you can only view this project")
    if role.covers(Role.REVIEWER):
        return None
    if session.assignee_id not in (None, user_id):
        return Forbidden("the session is assigned to somebody else")
    if session.status == Status.SUBMITTED:
        return Locked("the session is submitted: withdraw it to change it")
    return None


def role_of(db: Transaction, session: SessionRow, user_id: str) -> Role | None:
    return projects.role_in(db, user_id, session.video.project_id)


def check_editable(db: Transaction, session: SessionRow, user_id: str) -> None:
    if error := obstacle(session, user_id, role_of(db, session, user_id)):
        raise error


def check_may_begin(db: Transaction, video_id: str, user_id: str, role: Role) -> None:
    """A new session takes the place of a video's others in lists and exports."""
    projects.require(role, Role.ANNOTATOR)
    others = select(SessionRow).filter_by(video_id=video_id, trashed_at=None)
    if not role.covers(Role.REVIEWER) and any(
        obstacle(other, user_id, role) for other in db.scalars(others)
    ):
        raise Forbidden(
            "the video has a session that is handed in or somebody else's, "
            "so only a reviewer can begin another"
        )
