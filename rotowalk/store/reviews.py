"""A session's way from its annotator to approval."""

from sqlalchemy import select

from rotowalk.errors import BadInput, Conflict, EditConflict, Forbidden, NotTracked
from rotowalk.store import log, permissions, tracks, videos
from rotowalk.store.database import Transaction
from rotowalk.store.log import Author
from rotowalk.store.states import EditKind, Role, Status, VideoStatus
from rotowalk.store.tables import EditRow, SessionRow, UserRow


def assign(db: Transaction, session: SessionRow, author: Author, user_id: str | None) -> None:
    role = permissions.role_of(db, session, user_id) if user_id else None
    if user_id and not (role and role.covers(Role.ANNOTATOR)):
        raise BadInput("only a member who can annotate can be assigned a session")
    session.assignee_id = user_id
    log.note(db, session, author, EditKind.ASSIGN, user_id and db.get_one(UserRow, user_id).name)


def submit(db: Transaction, session: SessionRow, author: Author) -> None:
    permissions.check_editable(db, session, author.user_id)
    _check_finished(db, session)
    _move(db, session, author, EditKind.SUBMIT, {Status.OPEN, Status.RETURNED}, Status.SUBMITTED)
    session.assignee_id = session.assignee_id or author.user_id


def withdraw(db: Transaction, session: SessionRow, author: Author) -> None:
    role = permissions.role_of(db, session, author.user_id)
    if session.assignee_id not in (None, author.user_id) and not (
        role and role.covers(Role.REVIEWER)
    ):
        raise Forbidden("the session is assigned to somebody else")
    _move(db, session, author, EditKind.WITHDRAW, {Status.SUBMITTED}, Status.OPEN)


def approve(db: Transaction, session: SessionRow, author: Author) -> None:
    """With a revision, only what the reviewer has seen."""
    later = select(EditRow.changes).filter_by(session_id=session.id)
    if author.seen is not None and any(db.scalars(later.where(EditRow.revision > author.seen))):
        raise EditConflict(
            f"the session has changed since revision {author.seen}: look at it again"
        )
    _check_finished(db, session)
    _move(db, session, author, EditKind.APPROVE, {*Status} - {Status.APPROVED}, Status.APPROVED)


def send_back(db: Transaction, session: SessionRow, author: Author) -> None:
    allowed = {Status.SUBMITTED, Status.APPROVED}
    _move(db, session, author, EditKind.SEND_BACK, allowed, Status.RETURNED)


def _move(
    db: Transaction,
    session: SessionRow,
    author: Author,
    kind: EditKind,
    allowed: set[Status],
    status: Status,
) -> None:
    if session.status not in allowed:
        raise Conflict(f"the session is {session.status}, so it cannot become {status}")
    session.status, session.reviewer_id = status, None
    log.note(db, session, author, kind)


def _check_finished(db: Transaction, session: SessionRow) -> None:
    """One without any object is finished too: there may be nothing to label in it."""
    if videos.usable(db, session.video_id).status != VideoStatus.READY:
        raise NotTracked("the video is still being read")
    for track in tracks.of_session(db, session):
        if untracked := track.untracked:
            raise NotTracked(
                f"object {track.number} has stale or missing masks from frame {untracked[0][0]}: "
                "track it first"
            )
