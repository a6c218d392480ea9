"""When a video's seekable copy is made. The copy itself is in the cache, which may lose it."""

import time

from sqlalchemy import exists, or_, select

from rotowalk.store import jobs
from rotowalk.store.database import Database, Transaction
from rotowalk.store.states import JobKind, JobState, VideoStatus
from rotowalk.store.tables import JobRow, VideoRow

QUOTA_SHARE = 0.5
"""Of the cache, the most for one copy. A longer one would evict its own beginning, and all else."""

REST_SECONDS = 60
"""Between two jobs for one video, since a copy that does not fit always lacks something."""


def submit(db: Transaction, video_id: str) -> None:
    jobs.submit(db, JobKind.COPY, db.get_one(VideoRow, video_id))


def mend(database: Database, video_id: str) -> None:
    """Ask for what a copy lacks, unless a job for it is unfinished, recent, failed or cancelled."""
    bars = exists().where(
        JobRow.video_id == video_id,
        JobRow.kind == JobKind.COPY,
        or_(JobRow.state != JobState.SUCCEEDED, JobRow.ended_at > time.time() - REST_SECONDS),
    )
    due = select(VideoRow.id).filter_by(id=video_id, status=VideoStatus.READY, trashed_at=None)
    with database.reading() as db:
        if not db.scalar(due.where(~bars)):
            return
    with database.writing() as db:
        if db.scalar(due.where(~bars).with_for_update()):
            submit(db, video_id)


def must_pause(db: Transaction, job: JobRow, turn_is_over: bool) -> bool:
    """Whether a running copy has to make way: for other work at once, for another copy in turn."""
    outranked = db.scalar(select(JobRow.id).where(JobRow.id == job.id, jobs.MUST_WAIT))
    return bool(outranked or (turn_is_over and jobs.next_up(db, [JobKind.COPY])))
