"""Propagation as the store sees it: asking for one, what it starts from, and saving its results."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import delete, update

from rotowalk import planner
from rotowalk.engines.engine import Checkpoint, Span, Step
from rotowalk.errors import NoKeyframe
from rotowalk.keyframes import Keyframe
from rotowalk.masks import Mask
from rotowalk.store import jobs, log, plans, tracks, videos
from rotowalk.store.chunks import StoredResult
from rotowalk.store.database import Transaction
from rotowalk.store.states import UNFINISHED, JobKind
from rotowalk.store.tables import JobRow, PlanRow, SessionRow


@dataclass(frozen=True)
class Start:
    spans: list[Span]
    checkpoint: Checkpoint | None
    done: int
    """Steps before the checkpoint."""


class Harvest:
    """Steps that are not saved yet, packed by object and frame."""

    def __init__(self) -> None:
        self.results: dict[int, dict[int, StoredResult]] = defaultdict(dict)

    def add(self, step: Step) -> None:
        for result in step.results:
            self.results[result.object][step.frame] = StoredResult.pack(step.frame, result)


def request(db: Transaction, session: SessionRow) -> JobRow:
    """The job that brings the session up to date.

    A session has at most one unfinished, and a cancelled job can write nothing more. That is why a
    late job never overwrites a newer result. If nothing has changed since a cancelled job began,
    the new one takes over its plan and its checkpoint.
    """
    videos.usable(db, session.video_id)
    if not any(track.keyframes for track in tracks.of_session(db, session.id)):
        raise NoKeyframe
    earlier = jobs.latest(db, session.id, JobKind.PROPAGATE)
    if earlier and log.reach_since(db, session.id, earlier.revision):
        jobs.cancel(db, earlier)
        db.execute(delete(PlanRow).filter_by(job_id=earlier.id))
    if earlier and earlier.state in UNFINISHED:
        return earlier
    job = jobs.submit(db, JobKind.PROPAGATE, session)
    if earlier and (plan := db.get(PlanRow, earlier.id)):
        plan.job_id = job.id
        job.revision, job.done, job.total = earlier.revision, earlier.done, earlier.total
    return job


def start(db: Transaction, job: JobRow) -> Start:
    """Every attempt at a job gets the same spans, with the last checkpoint that was saved."""
    plan = db.get(PlanRow, job.id) or plans.fix(db, job, db.get_one(SessionRow, job.session_id))
    keyframes = [
        Keyframe(frame, number, Mask.from_bytes(mask))
        for frame, number, mask in plans.masks(db, plan.keyframes)
    ]
    stale = {number: [range(*pair) for pair in pairs] for number, pairs in plan.stale}
    spans = planner.plan(keyframes, range(videos.get(db, job.video_id).frames), stale)
    job.total = sum(len(span.frames) for span in spans)
    return Start(spans, Checkpoint(plan.checkpoint) if plan.checkpoint else None, plan.done)


def save(db: Transaction, job: JobRow, harvest: Harvest) -> None:
    """Store results. Where an edit has overtaken the job they show, but as stale."""
    session = db.get_one(SessionRow, job.session_id)
    overtaken = log.reach_since(db, session.id, job.revision)
    for number, results in harvest.results.items():
        if (late := overtaken.get(number, [])) is not None:
            tracks.extend(db, session.id, number, results, late)
    session.saves += 1


def save_checkpoint(db: Transaction, job: JobRow, checkpoint: Checkpoint, done: int) -> None:
    """Save it with, or after, the `done` steps that came before it."""
    db.execute(
        update(PlanRow).filter_by(job_id=job.id).values(checkpoint=checkpoint.state, done=done)
    )
    job.losses = 0
