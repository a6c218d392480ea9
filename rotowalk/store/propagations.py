"""Propagation as the store sees it: asking for one, and what each attempt starts from."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import update

from rotowalk import ranges
from rotowalk.errors import NoKeyframe
from rotowalk.masks import Mask
from rotowalk.planner.running import Checkpoint
from rotowalk.planner.stretches import Known, Plan, plan
from rotowalk.store import estimates, jobs, plans, tracks, videos
from rotowalk.store.database import Transaction
from rotowalk.store.states import UNFINISHED, JobKind
from rotowalk.store.tables import JobRow, PlanRow, SessionRow


@dataclass(frozen=True)
class Start:
    plan: Plan
    epoch: int
    checkpoint: Checkpoint | None
    done: int
    """Frames before the checkpoint."""


def request(db: Transaction, session: SessionRow) -> JobRow:
    """The job that brings the session up to date.

    A session has at most one unfinished, which plans again after an edit, and a cancelled job can
    write nothing more. That is why a late job never overwrites a newer result. If nothing has
    changed since a cancelled job began, the new one takes over its plan and its checkpoint.
    """
    videos.usable(db, session.video_id)
    if not any(track.drawings for track in tracks.of_session(db, session)):
        raise NoKeyframe
    earlier = jobs.latest(db, session.id, JobKind.PROPAGATE)
    if earlier and earlier.state in UNFINISHED:
        return earlier
    job = jobs.submit(db, JobKind.PROPAGATE, session)
    job.setting = estimates.setting(session)
    if earlier and (fixed := db.get(PlanRow, earlier.id)):
        fixed.job_id = job.id
        job.revision, job.done, job.total = earlier.revision, earlier.done, earlier.total
    return job


def start(db: Transaction, job: JobRow) -> Start:
    """Until an edit, every attempt at a job gets the same plan, with the last saved checkpoint."""
    resumed = db.get(PlanRow, job.id)
    fixed = resumed or plans.fix(db, job, db.get_one(SessionRow, job.session_id))
    keyframes: dict[int, dict[int, Mask]] = defaultdict(dict)
    for frame, number, mask in plans.masks(db, fixed.keyframes):
        keyframes[number][frame] = Mask.from_bytes(mask)
    known = {
        number: Known(keyframes[number], ranges.union(settled), ranges.union(reusable))
        for number, settled, reusable in fixed.objects
    }
    latest = fixed.keyframes[-1][0] if fixed.keyframes else None
    planned = plan(known, range(*fixed.frames), latest)
    if not resumed:
        job.total = job.done + planned.total
    checkpoint = Checkpoint(fixed.checkpoint) if fixed.checkpoint else None
    return Start(planned, fixed.epoch, checkpoint, fixed.done)


def save_checkpoint(db: Transaction, job: JobRow, checkpoint: Checkpoint, done: int) -> None:
    """Save it with, or after, the `done` frames that came before it."""
    db.execute(
        update(PlanRow).filter_by(job_id=job.id).values(checkpoint=checkpoint.state, done=done)
    )
    job.losses = 0
