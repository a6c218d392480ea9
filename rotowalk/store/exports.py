"""An export is of one revision: it holds on to the masks that there were when it began."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from sqlalchemy import exists, func, select

from rotowalk import ranges
from rotowalk.attributes import Description, FrameAttribute
from rotowalk.errors import Conflict, Expired, NotFound, NotReady, NotTracked
from rotowalk.formats.options import Options
from rotowalk.store import blobs, chunks, jobs, plans, tracks, videos
from rotowalk.store.database import Database, Transaction
from rotowalk.store.layers import Layers
from rotowalk.store.states import UNFINISHED, JobKind, JobState, Status, VideoStatus
from rotowalk.store.tables import (
    ExpiryRow,
    JobRow,
    KeyframeRow,
    PlanRow,
    ProjectRow,
    SessionRow,
    VideoRow,
)
from rotowalk.video.source import VideoInfo

KEPT_HOURS = 24
KEPT_PER_SESSION = 10

_GONE = "a session was deleted while it was being exported"


@dataclass(frozen=True)
class Part:
    """One session in an export."""

    job_id: str
    session_id: str
    video_id: str
    info: VideoInfo
    frames: range
    objects: dict[int, Description]
    setup: dict[str, Any]


def request(db: Transaction, session: SessionRow, options: Options) -> JobRow:
    options.check()
    job = jobs.submit(db, JobKind.EXPORT, session, **columns(options))
    job.total = include(db, job, session, options)
    return job


def request_project(db: Transaction, project: ProjectRow, options: Options) -> JobRow:
    """Its worker includes the sessions, one short transaction at a time."""
    options.check()
    return jobs.submit(db, JobKind.EXPORT, project, **columns(options))


def follow_on(db: Transaction, job: JobRow) -> None:
    """A propagation that was asked for with a format becomes that export, under the same id."""
    jobs.drop_plans(db, job)
    session = db.get_one(SessionRow, job.session_id)
    job.kind, job.done, job.losses = JobKind.EXPORT, 0, 0
    job.total = include(db, job, session, Options(**job.options))
    jobs.requeue(job)


def columns(options: Options) -> dict[str, object]:
    """How a job keeps them."""
    return {"format": options.format, "options": options.model_dump()}


def include(db: Transaction, job: JobRow, session: SessionRow, options: Options) -> int:
    """Hold on to a session whose wanted masks are all up to date, and count its frames."""
    if videos.usable(db, session.video_id).status != VideoStatus.READY:
        raise NotTracked("the video is still being read: propagate, then export")
    marked = [track for track in tracks.of_session(db, session) if track.drawings]
    if not marked:
        raise NotTracked("there is nothing to export: mark an object, then propagate")
    if unknown := set(options.objects or ()) - {track.number for track in marked}:
        raise NotTracked(f"object {min(unknown)} is not marked anywhere")
    frames = options.among(marked[0].frames)
    for track in marked:
        runs = [run for pair in track.untracked if (run := ranges.among(frames, *pair))]
        if runs and track.number in (options.objects or [track.number]):
            raise NotTracked(
                f"the mask of object {track.number} is missing or stale on {sum(map(len, runs))} "
                f"of {len(frames)} frames, from frame {runs[0][0]}: propagate, then export"
            )
    plans.fix(db, job, session)
    return len(frames)


def candidates(
    db: Transaction, project_id: str, approved: bool
) -> Sequence[tuple[str, str | None]]:
    """Each video's name, oldest first, and its newest session in which anything is marked."""
    marked = exists().where(KeyframeRow.session_id == SessionRow.id)
    newest = select(func.max(SessionRow.id)).where(
        SessionRow.video_id == VideoRow.id, SessionRow.trashed_at.is_(None), marked
    )
    if approved:
        newest = newest.where(SessionRow.status == Status.APPROVED)
    query = select(VideoRow.name, newest.scalar_subquery()).order_by(VideoRow.id)
    found = db.execute(
        query.where(VideoRow.project_id == project_id, VideoRow.trashed_at.is_(None))
    )
    return [(name, session_id) for name, session_id in found]


def part(db: Transaction, job_id: str, session_id: str, options: Options) -> Part:
    plan = _plan(db, job_id, session_id)
    video = db.get_one(VideoRow, db.get_one(SessionRow, session_id).video_id)
    objects = {}
    for said in (each["description"] for each in plan.objects):
        if said["number"] in (options.objects or [said["number"]]):
            changing = [*map(FrameAttribute._make, said["frame_attributes"])]
            objects[said["number"]] = Description(**said | {"frame_attributes": changing})
    frames = options.among(range(*plan.frames))
    return Part(job_id, session_id, video.id, videos.info_of(video), frames, objects, plan.setup)


def layers(database: Database, part: Part) -> Iterator[Layers]:
    """Those of each frame in order, read a block at a time."""
    keyframes = defaultdict(list)
    with database.reading() as db:
        plan = _plan(db, part.job_id, part.session_id)
    for keyframe in plan.keyframes:
        if keyframe[0] in part.frames and keyframe[1] in part.objects:
            keyframes[keyframe[0] // chunks.BLOCK].append(keyframe)
    held = exists().where(PlanRow.job_id == part.job_id, PlanRow.session_id == part.session_id)
    for block, wanted in groupby(part.frames, lambda frame: frame // chunks.BLOCK):
        drawn = defaultdict(list)
        with database.reading() as db:
            computed = chunks.load(db, part.session_id, block, epoch=plan.epoch)
            found = list(plans.masks(db, keyframes[block]))
            # Asked last, it vouches for what was read before.
            if not db.scalar(select(held)):
                raise Conflict(_GONE)
        for frame, number, mask in found:
            drawn[frame].append((number, mask))
        for frame in wanted:
            chosen = {k: each for k, each in computed[frame].items() if k in part.objects}
            yield Layers(frame, chosen, drawn[frame])


def publish(db: Transaction, job: JobRow) -> None:
    """Start the clock on a finished export's file, and give up the oldest of its kind."""
    blobs.expire(db, blobs.export_key(job.id), KEPT_HOURS * 3600)
    earlier = select(JobRow.id).filter_by(
        project_id=job.project_id,
        session_id=job.session_id,
        kind=JobKind.EXPORT,
        state=JobState.SUCCEEDED,
    )
    # Each export that finishes pushes exactly one past the limit.
    newest_first = earlier.where(JobRow.id != job.id).order_by(JobRow.ended_at.desc())
    if oldest := db.scalar(newest_first.offset(KEPT_PER_SESSION - 1).limit(1)):
        blobs.expire(db, blobs.export_key(oldest))


def result(db: Transaction, job: JobRow) -> str:
    """The key of the job's file."""
    if not job.format:
        raise NotFound(f"only an export has a file, and this job's kind is {job.kind}")
    if job.state in UNFINISHED:
        raise NotReady(f"the export is still {job.state}: wait until it has succeeded")
    if job.state != JobState.SUCCEEDED:
        raise Conflict(f"the export has no file: {job.error or 'it was cancelled'}")
    expiry = db.get(ExpiryRow, blobs.export_key(job.id))
    if expiry is None or expiry.due <= time.time():
        raise Expired(
            f"a session or project keeps its last {KEPT_PER_SESSION} exports for "
            f"{KEPT_HOURS} hours, and this one is gone: export again"
        )
    return expiry.key


def _plan(db: Transaction, job_id: str, session_id: str) -> PlanRow:
    plan = db.get(PlanRow, (job_id, session_id))
    if plan is None:
        raise Conflict(_GONE)
    return plan
