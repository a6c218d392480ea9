"""What a person should do next in a project. No two people are given the same."""

import time

from sqlalchemy import ColumnElement, exists, select

from rotowalk.store import reviews, sessions
from rotowalk.store.database import Transaction
from rotowalk.store.log import Author
from rotowalk.store.states import EditKind, Role, Status, VideoStatus
from rotowalk.store.tables import EditRow, ProjectRow, SessionRow, VideoRow

IN_HAND_SECONDS = 15 * 60
"""A session that somebody has edited this recently is not given to anybody else."""

_LIVE = SessionRow.trashed_at.is_(None)


def next_for(db: Transaction, project_id: str, user_id: str, role: Role) -> SessionRow | None:
    """What was sent back to them, a review, what they were assigned, or the oldest free video."""
    db.get(ProjectRow, project_id, with_for_update={"key_share": True})  # One person at a time.
    usable = (
        VideoRow.project_id == project_id,
        VideoRow.trashed_at.is_(None),
        VideoRow.status != VideoStatus.FAILED,
    )

    def oldest(*conditions: ColumnElement[bool]) -> SessionRow | None:
        query = select(SessionRow).join(VideoRow).where(_LIVE, *usable, *conditions)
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
    return _take_free(db, user_id, *usable)


def _take_free(db: Transaction, user_id: str, *usable: ColumnElement[bool]) -> SessionRow | None:
    in_other_hands = exists().where(
        EditRow.session_id == SessionRow.id,
        EditRow.revision == SessionRow.revision,
        EditRow.author_id != user_id,
        EditRow.kind.not_in([EditKind.ASSIGN, EditKind.IMPORT]),
        EditRow.created_at > time.time() - IN_HAND_SECONDS,
    )
    handed_in = SessionRow.status.in_([Status.SUBMITTED, Status.APPROVED])
    spoken_for = SessionRow.assignee_id.is_not(None) | handed_in
    taken = exists().where(SessionRow.video_id == VideoRow.id, _LIVE, spoken_for | in_other_hands)
    free = select(VideoRow.id).where(*usable, ~taken).order_by(VideoRow.id).limit(1)
    while video_id := db.scalar(free):
        newest = select(SessionRow).filter_by(video_id=video_id).where(_LIVE)
        found = db.scalar(newest.order_by(SessionRow.id.desc()).limit(1).with_for_update())
        if db.scalar(free) == video_id:  # It may have been taken before the lock was.
            found = found or sessions.create(db, video_id, sessions.Setup())
            reviews.assign(db, found, Author(user_id), user_id)
            return found
    return None
