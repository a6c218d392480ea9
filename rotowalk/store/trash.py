"""Deleted videos and sessions, which can be brought back for a while."""

import time
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, select, update

from rotowalk.errors import NotFound
from rotowalk.store import blobs, jobs
from rotowalk.store.database import Transaction, lock_sessions
from rotowalk.store.states import JobKind
from rotowalk.store.tables import JobRow, SessionRow, VideoRow

KEPT_SECONDS = 30 * 24 * 3600

type Item = VideoRow | SessionRow


class Entry(NamedTuple):
    id: str
    kind: str
    name: str
    """The video's, for a session too."""
    deleted_at: float
    expires_at: float


def put(db: Transaction, item: Item) -> None:
    """A video takes its sessions along. Their jobs stop, but for the reading of the upload."""
    item.trashed_at = time.time()
    if isinstance(item, VideoRow):
        lock_sessions(db, SessionRow.video_id == item.id)
        along = update(SessionRow).filter_by(video_id=item.id, trashed_at=None)
        db.execute(along.values(trashed_at=item.trashed_at))
    for job in jobs.unfinished(db, _jobs_of(item), JobRow.kind != JobKind.INGEST):
        jobs.cancel(db, job)


def contents(db: Transaction, limit: int, which: ColumnElement[bool]) -> list[Entry]:
    """Latest first. The sessions of a video that is here are a part of it."""
    videos = select(VideoRow.id, VideoRow.name, VideoRow.trashed_at).where(_holds(VideoRow))
    sessions = select(SessionRow.id, VideoRow.name, SessionRow.trashed_at).join(VideoRow)
    sessions = sessions.where(_holds(SessionRow), VideoRow.trashed_at.is_(None))
    queries = {
        "video": videos.order_by(VideoRow.trashed_at.desc()),
        "session": sessions.order_by(SessionRow.trashed_at.desc()),
    }
    entries = [
        Entry(item_id, kind, name, since, since + KEPT_SECONDS)
        for kind, query in queries.items()
        for item_id, name, since in db.execute(query.where(which).limit(limit))
        if since is not None
    ]
    return sorted(entries, key=lambda entry: -entry.deleted_at)[:limit]


def get(db: Transaction, item_id: str) -> Item:
    video = select(VideoRow).filter_by(id=item_id).where(_holds(VideoRow))
    session = select(SessionRow).filter_by(id=item_id).where(_holds(SessionRow))
    session = session.join(VideoRow).where(VideoRow.trashed_at.is_(None))
    item = db.scalar(video.with_for_update()) or db.scalar(session.with_for_update())
    if item is None:
        raise NotFound(f"the trash has nothing with the id {item_id!r}")
    return item


def restore(db: Transaction, item: Item) -> None:
    if isinstance(item, VideoRow):
        along = update(SessionRow).filter_by(video_id=item.id, trashed_at=item.trashed_at)
        db.execute(along.values(trashed_at=None))
        # A copy that was cancelled would never be taken up again.
        db.execute(delete(JobRow).filter_by(video_id=item.id, kind=JobKind.COPY))
    item.trashed_at = None


def destroy(db: Transaction, item: Item) -> None:
    """Of something in the trash. The sweeper then frees its storage bit by bit."""
    item.deleted = True
    for job in jobs.unfinished(db, _jobs_of(item)):
        jobs.cancel(db, job)
    if isinstance(item, VideoRow):
        db.execute(update(SessionRow).filter_by(video_id=item.id).values(deleted=True))
        blobs.expire(db, blobs.video_key(item.id))


def empty(db: Transaction, project_id: str, limit: int) -> bool:
    """Destroy up to so many of a project's. False when there were none left."""
    found = contents(db, limit, VideoRow.project_id == project_id)
    for entry in found:
        destroy(db, get(db, entry.id))
    return bool(found)


def expired(db: Transaction, limit: int) -> list[Item]:
    due = time.time() - KEPT_SECONDS
    videos = select(VideoRow).where(_holds(VideoRow), VideoRow.trashed_at < due)
    sessions = select(SessionRow).where(_holds(SessionRow), SessionRow.trashed_at < due)
    return [*db.scalars(videos.limit(limit)), *db.scalars(sessions.limit(limit))]


def _holds(table: type[Item]) -> ColumnElement[bool]:
    return table.trashed_at.is_not(None) & ~table.deleted


def _jobs_of(item: Item) -> ColumnElement[bool]:
    return (JobRow.video_id if isinstance(item, VideoRow) else JobRow.session_id) == item.id
