"""A job's life. Its row is the truth, and a runner only tells a worker which id to claim."""

import time
from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, select, update
from sqlalchemy.orm import aliased

from rotowalk.errors import NotFound
from rotowalk.store import blobs, chunks
from rotowalk.store.database import ASKER, Database, Transaction, add
from rotowalk.store.pages import Paging
from rotowalk.store.states import UNFINISHED, JobKind, JobState, VideoStatus
from rotowalk.store.tables import JobRow, PlanRow, ProjectRow, SessionRow, VideoRow

SLICE_SECONDS = 10
"""How long a long job keeps its worker while another waits."""

MAX_LOSSES = 3
"""A job that loses its worker this many times in a row is probably what kills them."""

HEARTBEAT_SECONDS, SILENCE_SECONDS = 3, 20
"""A running job's worker is heard of this often, and its machine is down if not for that long."""

PICK_UP_SECONDS = 0.25
"""A worker that is free takes a job within this long."""

_other = aliased(JobRow)
MUST_WAIT = (JobRow.kind == JobKind.COPY) & exists().where(
    _other.state.in_(UNFINISHED),
    _other.kind != JobKind.COPY,
    _other.kind.in_([JobKind.INGEST, JobKind.EXPORT]) | (_other.video_id == JobRow.video_id),
)
"""A seekable copy takes no time from any upload or export, nor from tracking its own video."""

_ANY_QUEUED = select(exists().where(JobRow.state == JobState.QUEUED))

_LATEST = (
    select(JobRow)
    .filter_by(session_id=bindparam("session"), kind=bindparam("kind"))
    .order_by(JobRow.id.desc())
    .limit(1)
)


class Revoked(Exception):
    """The attempt no longer holds its job, which was cancelled, deleted or given to another."""


def submit(
    db: Transaction, kind: JobKind, subject: SessionRow | VideoRow | ProjectRow, **more: object
) -> JobRow:
    job = JobRow(kind=kind, state=JobState.QUEUED, user_id=db.info.get(ASKER), **more)
    if isinstance(subject, SessionRow):
        job.session_id, job.revision = subject.id, subject.revision
        subject = db.get_one(VideoRow, subject.video_id)
    if isinstance(subject, VideoRow):
        job.video_id, job.project_id = subject.id, subject.project_id
    else:
        job.project_id = subject.id
    return add(db, job)


def get(db: Transaction, job_id: str, *, lock: bool = False) -> JobRow:
    job = db.get(JobRow, job_id, with_for_update=lock, populate_existing=lock)
    if job is None:
        raise NotFound(f"there is no job with the id {job_id!r}")
    return job


def page(
    db: Transaction,
    paging: Paging,
    video_id: str | None,
    session_id: str | None,
    *conditions: ColumnElement[bool],
) -> tuple[list[JobRow], str | None]:
    filters = (JobRow.video_id, video_id), (JobRow.session_id, session_id)
    return paging.fetch(
        db, JobRow, *conditions, *(column == value for column, value in filters if value)
    )


def latest(db: Transaction, session_id: str, kind: JobKind) -> JobRow | None:
    return db.scalar(_LATEST, {"session": session_id, "kind": kind})


def engine_of(db: Transaction, job_id: str) -> str | None:
    """The engine that a job runs, if it runs one."""
    runs_one = JobRow.kind.in_([JobKind.PROPAGATE, JobKind.GRAPH, JobKind.IMPORT])
    return db.scalar(select(SessionRow.engine).join(JobRow).where(JobRow.id == job_id, runs_one))


def unfinished(db: Transaction, *conditions: ColumnElement[bool]) -> Sequence[JobRow]:
    query = select(JobRow).where(JobRow.state.in_(UNFINISHED), *conditions)
    return db.scalars(query.with_for_update()).all()


def any_queued(database: Database) -> bool:
    """Idle workers ask this many times a second, so it is far cheaper than the questions below."""
    return bool(database.look_up(_ANY_QUEUED, {})[0])


def next_up(
    db: Transaction, kinds: Collection[JobKind], *conditions: ColumnElement[bool]
) -> str | None:
    """The id of a job that can start now. People take turns, however many each has queued."""
    queued = JobRow.state == JobState.QUEUED, JobRow.kind.in_(kinds)
    since = func.min(JobRow.queued_at).label("since")
    people = select(JobRow.user_id, since).where(*queued).group_by(JobRow.user_id).subquery()
    last_turn = select(func.max(_other.started_at)).where(
        _other.user_id == people.c.user_id, _other.kind.in_(kinds)
    )
    turns = func.coalesce(last_turn.scalar_subquery(), 0), people.c.since
    can_start = (
        JobRow.kind.in_([JobKind.INGEST, JobKind.DOWNLOAD])
        | JobRow.video_id.is_(None)
        | (VideoRow.status == VideoStatus.READY)
    )
    ready = select(JobRow.id).outerjoin(VideoRow).where(*queued, can_start, ~MUST_WAIT, *conditions)
    for user_id in db.scalars(select(people.c.user_id).order_by(*turns)).all():
        theirs = ready.where(JobRow.user_id == user_id)
        if job_id := db.scalar(theirs.order_by(JobRow.queued_at).limit(1)):
            return job_id
    return None


def unseen_upload(db: Transaction) -> str | None:
    """The id of an ingest that no worker was free to take, and whose video shows nothing yet.

    One that has lost a worker is not among them, as it might take another job down with it.
    """
    return db.scalar(
        select(JobRow.id)
        .join(VideoRow)
        .where(
            JobRow.state == JobState.QUEUED,
            JobRow.kind == JobKind.INGEST,
            JobRow.queued_at < time.time() - PICK_UP_SECONDS,
            JobRow.losses == 0,
            VideoRow.frames == 0,
        )
        .order_by(JobRow.queued_at)
        .limit(1)
    )


def held_up_export(db: Transaction) -> str | None:
    """The id of one that has long waited behind somebody else's. An export cannot be sliced."""
    own = (
        _other.state == JobState.RUNNING,
        _other.kind == JobKind.EXPORT,
        _other.user_id == JobRow.user_id,
    )
    long = JobRow.queued_at < time.time() - SLICE_SECONDS
    kinds = JobKind.PREVIEW, JobKind.EXPORT
    return next_up(db, kinds, long, JobRow.losses == 0, ~exists().where(*own))


def claim(db: Transaction, job_id: str, worker: str, lease: float) -> JobRow | None:
    """Begin an attempt, unless the job is gone or taken. So an id may be delivered twice."""
    job = db.get(JobRow, job_id, with_for_update=True)
    if job is None or job.state != JobState.QUEUED:
        return None
    job.state, job.worker, job.lease_until = JobState.RUNNING, worker, time.time() + lease
    job.attempt += 1
    job.started_at = job.seen_at = time.time()
    return job


def renew(db: Transaction, claimed: JobRow, lease: float) -> JobRow:
    """The job's row, locked, if the attempt still holds it. Each of its writes starts here."""
    if claimed.session_id:
        db.get(SessionRow, claimed.session_id, with_for_update=True)  # As edits do: this first.
    job = db.get(JobRow, claimed.id, with_for_update=True)
    if job is None or job.state != JobState.RUNNING or job.attempt != claimed.attempt:
        raise Revoked
    job.lease_until, job.seen_at = time.time() + lease, time.time()
    return job


def vouch(database: Database, workers: Collection[str]) -> None:
    """Say that these processes are alive, for their jobs that have been silent a while."""
    silent = (JobRow.state == JobState.RUNNING) & JobRow.worker.in_(workers)
    silent &= JobRow.seen_at < time.time() - HEARTBEAT_SECONDS
    if database.look_up(select(JobRow.id).where(silent), {}):
        with database.writing() as db:
            db.execute(update(JobRow).where(silent).values(seen_at=time.time()))


def requeue(job: JobRow) -> None:
    """Send a running job to the back of the queue. It goes on from its checkpoint."""
    job.state, job.worker, job.lease_until = JobState.QUEUED, None, None
    job.queued_at = time.time()


def lose(db: Transaction, job: JobRow, cause: str) -> None:
    """Try a running job again, or give up. `cause` completes "its worker ..."."""
    job.losses += 1
    if job.losses < MAX_LOSSES:
        requeue(job)
    else:
        end(db, job, JobState.FAILED, f"gave up after {job.losses} attempts: its worker {cause}")


def cancel(db: Transaction, job: JobRow) -> None:
    """What it has saved stays. Its worker finds out at its next write."""
    if job.state in UNFINISHED:
        end(db, job, JobState.CANCELLED)


def drop_plans(db: Transaction, job: JobRow) -> None:
    """And with them the masks that only they have kept."""
    dropped = delete(PlanRow).filter_by(job_id=job.id).returning(PlanRow.session_id)
    for session_id in db.scalars(dropped).all():
        chunks.release(db, session_id)


def end(db: Transaction, job: JobRow, state: JobState, error: str | None = None) -> None:
    job.state, job.error, job.ended_at = state, error, time.time()
    job.worker = job.lease_until = None
    if (job.kind, state) != (JobKind.PROPAGATE, JobState.CANCELLED):  # The next may go on from it.
        drop_plans(db, job)
    if job.kind in (JobKind.PREVIEW, JobKind.IMPORT):
        blobs.expire(db, blobs.import_key(job.id))
    if state == JobState.SUCCEEDED:
        job.done = job.total
    elif job.kind == JobKind.EXPORT:
        blobs.expire(db, blobs.export_key(job.id))
    elif job.kind == JobKind.INGEST:
        video = db.get_one(VideoRow, job.video_id)
        video.status, video.error = VideoStatus.FAILED, error or "reading it was cancelled"
        blobs.expire(db, blobs.video_key(video.id))
        for other in unfinished(db, JobRow.video_id == video.id):
            end(db, other, JobState.FAILED, f"the video could not be read: {video.error}")
