"""Housekeeping: taking back jobs whose lease ran out, and freeing what nobody needs any more.

It writes only when there is something to do, and in short batches, so that edits do not wait.
Any number of processes may sweep at once.
"""

import logging
import shutil
import time
from contextlib import suppress

from sqlalchemy import ColumnElement, delete, exists, inspect, select, tuple_, update

from rotowalk.errors import StorageFailed
from rotowalk.store import blobs, jobs, passwords, receipts, trash
from rotowalk.store.states import JobKind, JobState
from rotowalk.store.store import Store
from rotowalk.store.tables import (
    AppraisalRow,
    AttemptRow,
    ChunkRow,
    CommentRow,
    CredentialRow,
    DrawingRow,
    EditRow,
    ExpiryRow,
    InvitationRow,
    JobRow,
    KeyframeRow,
    ObjectRow,
    PlanRow,
    ReceiptRow,
    Row,
    SessionRow,
    UploadRow,
    VideoRow,
)

BATCH = 200
PAUSE = 0.05
"""Seconds between two batches. SQLite's writers do not queue, so they need a gap to get in."""

SCRATCH_SECONDS = 2 * 24 * 3600
"""A worker's folder that has been untouched this long was left by a machine that went down."""

log = logging.getLogger(__name__)


def sweep(store: Store) -> None:
    tidy_disk(store)
    _take_back_jobs(store)
    _empty_trash(store)
    _purge_sessions(store)
    _purge_videos(store)
    _delete_blobs(store)


def forget_expired(store: Store) -> None:
    """These rows have stopped counting already, so there is no hurry."""
    now = time.time()
    _delete(store, CredentialRow, CredentialRow.expires_at < now)
    _delete(store, ReceiptRow, ReceiptRow.created_at < now - receipts.LIFETIME)
    _delete(store, InvitationRow, InvitationRow.expires_at < now)
    _delete(store, AttemptRow, AttemptRow.created_at < now - passwords.WINDOW_SECONDS)
    _delete(store, UploadRow, UploadRow.expires_at < now)


def tidy_disk(store: Store) -> None:
    """This machine's own. When it runs low, the cache goes, which leaves room for edits."""
    if not store.room.has(-store.room.reserve // 4):
        store.cache.clear()
    for folder in store.scratch.glob("*"):
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime < time.time() - SCRATCH_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


def _take_back_jobs(store: Store) -> None:
    now = time.time()
    silent = (JobRow.lease_until < now) | (JobRow.seen_at < now - jobs.SILENCE_SECONDS)
    overdue = (JobRow.state == JobState.RUNNING) & silent
    with store.reading() as db:
        if not db.scalar(select(exists().where(overdue))):
            return
    with store.writing() as db:
        for job in jobs.unfinished(db, overdue):
            hung = (job.lease_until or 0) < now
            jobs.lose(db, job, "stopped making progress" if hung else "went silent")


def _empty_trash(store: Store) -> None:
    with store.reading() as db:
        if not trash.expired(db, 1):
            return
    with store.writing() as db:
        for item in trash.expired(db, BATCH):
            trash.destroy(db, item)


def _purge_sessions(store: Store) -> None:
    with store.reading() as db:
        deleted = db.scalars(select(SessionRow.id).where(SessionRow.deleted)).all()
    for session_id in deleted:
        with store.writing() as db:
            exports = select(JobRow.id).filter_by(session_id=session_id, kind=JobKind.EXPORT)
            for job_id in db.scalars(exports).all():
                blobs.expire(db, blobs.export_key(job_id))
        _delete(store, PlanRow, PlanRow.session_id == session_id)
        for table in (
            JobRow,
            ChunkRow,
            KeyframeRow,
            DrawingRow,
            ObjectRow,
            EditRow,
            AppraisalRow,
            CommentRow,
        ):
            _delete(store, table, table.session_id == session_id)
        _delete(store, SessionRow, SessionRow.id == session_id)


def _purge_videos(store: Store) -> None:
    emptied = VideoRow.deleted & ~exists().where(SessionRow.video_id == VideoRow.id)
    with store.reading() as db:
        deleted = db.scalars(select(VideoRow.id).where(emptied)).all()
    for video_id in deleted:
        _delete(store, JobRow, JobRow.video_id == video_id)
        _delete(store, VideoRow, VideoRow.id == video_id)


def _delete_blobs(store: Store) -> None:
    """Each goes twice, a lease apart: a worker writes on until it finds that its job is gone."""
    now, uploads = time.time(), blobs.video_key("")
    first = ~ExpiryRow.swept & (ExpiryRow.due <= now)
    last = ExpiryRow.swept & (ExpiryRow.due <= now - store.settings.lease_seconds)
    with store.reading() as db:
        due = db.scalars(select(ExpiryRow.key).where(first | last)).all()
    for key in due:
        try:
            store.blobs.delete(key)
        except StorageFailed as error:  # As on Windows, while a worker has the file open.
            log.warning("%s waits for the next sweep: %s", key, error)
            continue
        if key.startswith(uploads):
            store.cache.within(key.removeprefix(uploads)).clear()
        with store.writing() as db:
            db.execute(delete(ExpiryRow).where(ExpiryRow.key == key, last))
            db.execute(update(ExpiryRow).where(ExpiryRow.key == key, first).values(swept=True))


def _delete(store: Store, table: type[Row], which: ColumnElement[bool]) -> None:
    key = inspect(table).primary_key
    batch = select(*key).where(which).limit(BATCH)
    while True:
        with store.reading() as db:
            found = len(db.execute(batch).all())
        if found:
            with store.writing() as db:
                db.execute(delete(table).where(tuple_(*key).in_(batch.correlate(None))))
        if found < BATCH:
            return
        time.sleep(PAUSE)
