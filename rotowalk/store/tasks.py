"""What a person should do next in a project. No two people are given the same."""

from sqlalchemy import ColumnElement, exists, select

from rotowalk.store import reviews, sessions
from rotowalk.store.database import Transaction
from rotowalk.store.log import Author
from rotowalk.store.states import Role, Status, VideoStatus
from rotowalk.store.tables import ProjectRow, SessionRow, VideoRow


def next_for(db: Transaction, project_id: str, user_id: str, role: Role) -> SessionRow | None:
    """What was sent back to them, a review, what they were assigned, or the oldest free video."""
    db.get(ProjectRow, project_id, with_for_update={"key_share": True})  # One person at a time.
    usable = (
        VideoRow.project_id == project_id,
        VideoRow.trashed_at.is_(None),
        VideoRow.status != VideoStatus.FAILED,
    )
    live = SessionRow.trashed_at.is_(None)

    def oldest(*conditions: ColumnElement[bool]) -> SessionRow | None:
        query = select(SessionRow).join(VideoRow).where(live, *usable, *conditions)
        return db.scalar(query.order_by(VideoRow.id).limit(1).with_for_update(of=SessionRow))

    theirs, submitted = SessionRow.assignee_id == user_id, SessionRow.status == Status.SUBMITTED
    if found := oldest(theirs, SessionRow.status == Status.RETURNED):
        return found
    if role.covers(Role.REVIEWER):
        untaken = SessionRow.reviewer_id.is_(None), SessionRow.assignee_id.is_distinct_from(user_id)
        if found := oldest(submitted, SessionRow.reviewer_id == user_id) or oldest(
            submitted, *untaken
        ):
            found.reviewer_id = user_id
            return found
    if found := oldest(theirs, SessionRow.status == Status.OPEN):
        return found
    spoken_for = SessionRow.assignee_id.is_not(None) | SessionRow.status.in_(
        [Status.SUBMITTED, Status.APPROVED]
    )
    free = select(VideoRow.id).where(
        *usable, ~exists().where(SessionRow.video_id == VideoRow.id, live, spoken_for)
    )
    if (video_id := db.scalar(free.order_by(VideoRow.id).limit(1))) is None:
        return None
    newest = (
        select(SessionRow).filter_by(video_id=video_id).where(live).order_by(SessionRow.id.desc())
    )
    found = db.scalar(newest.limit(1).with_for_update()) or sessions.create(
        db, video_id, sessions.Setup()
    )
    reviews.assign(db, found, Author(user_id), user_id)
    return found
