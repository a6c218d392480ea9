"""An export is of one revision: it holds on to the masks that there were when it was asked for."""

import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from sqlalchemy import select

from rotowalk import ranges
from rotowalk.formats import find_format
from rotowalk.store import blobs, chunks, jobs, plans, tracks, videos
from rotowalk.store.database import Database, Transaction
from rotowalk.store.errors import Conflict, Expired, NotFound, NotReady, NotTracked
from rotowalk.store.layers import Layers
from rotowalk.store.states import UNFINISHED, JobKind, JobState, VideoStatus
from rotowalk.store.tables import ExpiryRow, JobRow, PlanRow, SessionRow

KEPT_HOURS = 24
KEPT_PER_SESSION = 10


def request(db: Transaction, session: SessionRow, format_name: str) -> JobRow:
    find_format(format_name)
    _check_tracked(db, session)
    job = jobs.submit(db, JobKind.EXPORT, session)
    job.format, job.total = format_name, len(videos.frames_of(db, session))
    plans.fix(db, job, session)
    return job


def frames(database: Database, job: JobRow) -> range:
    with database.reading() as db:
        return range(*_plan(db, job).frames)


def colours(database: Database, job: JobRow) -> dict[int, str]:
    with database.reading() as db:
        return {each["number"]: each["colour"] for each in _plan(db, job).objects if each["colour"]}


def layers(database: Database, job: JobRow) -> Iterator[Layers]:
    """Those of each frame in order, read a block at a time."""
    assert job.session_id
    keyframes = defaultdict(list)
    with database.reading() as db:
        for keyframe in _plan(db, job).keyframes:
            keyframes[keyframe[0] // chunks.BLOCK].append(keyframe)
    for block, wanted in groupby(frames(database, job), lambda frame: frame // chunks.BLOCK):
        drawn = defaultdict(list)
        with database.reading() as db:
            computed = chunks.load(db, job.session_id, block, epoch=_plan(db, job).epoch)
            for frame, number, mask in plans.masks(db, keyframes[block]):
                drawn[frame].append((number, mask))
        for frame in wanted:
            yield Layers(frame, computed[frame], drawn[frame])


def publish(db: Transaction, job: JobRow) -> None:
    """Start the clock on a finished export's file, and give up the session's oldest."""
    blobs.expire(db, blobs.export_key(job.id), KEPT_HOURS * 3600)
    earlier = select(JobRow.id).filter_by(
        session_id=job.session_id, kind=JobKind.EXPORT, state=JobState.SUCCEEDED
    )
    # Each export that finishes pushes exactly one past the limit.
    newest_first = earlier.where(JobRow.id != job.id).order_by(JobRow.ended_at.desc())
    if oldest := db.scalar(newest_first.offset(KEPT_PER_SESSION - 1).limit(1)):
        blobs.expire(db, blobs.export_key(oldest))


def result(db: Transaction, job: JobRow) -> str:
    """The key of the job's file."""
    if job.kind != JobKind.EXPORT:
        raise NotFound(f"only an export has a file, and this job's kind is {job.kind}")
    if job.state in UNFINISHED:
        raise NotReady(f"the export is still {job.state}: wait until it has succeeded")
    if job.state != JobState.SUCCEEDED:
        raise Conflict(f"the export has no file: {job.error or 'it was cancelled'}")
    expiry = db.get(ExpiryRow, blobs.export_key(job.id))
    if expiry is None or expiry.due <= time.time():
        raise Expired(
            f"a session keeps its last {KEPT_PER_SESSION} exports for {KEPT_HOURS} hours, "
            "and this one is gone: export again"
        )
    return expiry.key


def _plan(db: Transaction, job: JobRow) -> PlanRow:
    """It goes when the job ends, and with it the masks that it has pinned."""
    plan = db.get(PlanRow, job.id)
    if plan is None:
        raise jobs.Revoked
    return plan


def _check_tracked(db: Transaction, session: SessionRow) -> None:
    video = videos.usable(db, session.video_id)
    marked = [track for track in tracks.of_session(db, session) if track.drawings]
    if not marked:
        raise NotTracked("there is nothing to export: mark an object, then propagate")
    if video.status != VideoStatus.READY:
        raise NotTracked("the video is still being read: propagate, then export")
    for track in marked:
        if untracked := track.untracked:
            count = ranges.count(track.frames, untracked)
            raise NotTracked(
                f"the mask of object {track.number} is missing or stale on {count} of "
                f"{len(track.frames)} frames, from frame {untracked[0][0]}: propagate, then export"
            )
