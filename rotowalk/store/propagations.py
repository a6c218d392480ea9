"""Propagation as the store sees it: asking for one, and what each attempt starts from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import update

from rotowalk import ranges
from rotowalk.errors import NoKeyframe
from rotowalk.masks import Mask
from rotowalk.planner.running import Checkpoint
from rotowalk.planner.stretches import Known, Plan, plan
from rotowalk.ranges import Ranges
from rotowalk.store import estimates, jobs, plans, tracks, videos
from rotowalk.store.database import Transaction
from rotowalk.store.range_edits import Wanted, aligned
from rotowalk.store.states import UNFINISHED, JobKind
from rotowalk.store.tables import JobRow, PlanRow, SessionRow

type Scope = Mapping[int, Ranges]
"""By object, the frames that are asked for."""


@dataclass(frozen=True)
class Start:
    plan: Plan
    epoch: int
    checkpoint: Checkpoint | None
    done: int
    """Frames before the checkpoint."""


def request(db: Transaction, session: SessionRow, scope: Scope | None = None) -> JobRow:
    """The job that brings the session up to date, or a part of it.

    A session has at most one unfinished, which plans again after an edit, and a cancelled job can
    write nothing more. That is why a late job never overwrites a newer result. If nothing has
    changed since a cancelled job began, the new one takes over its plan and its checkpoint.
    """
    videos.usable(db, session.video_id)
    if not any(track.drawings for track in tracks.of_session(db, session)):
        raise NoKeyframe
    earlier = jobs.latest(db, session.id, JobKind.PROPAGATE)
    if earlier and earlier.state in UNFINISHED:
        had = _scope_of(earlier)
        if (both := _united(had, scope)) != had:
            earlier.scope = _stored(both)
            plans.discard(db, session)
        return earlier
    if earlier and _scope_of(earlier) != scope:
        plans.discard(db, session)
    job = jobs.submit(db, JobKind.PROPAGATE, session)
    job.scope = _stored(scope)
    if earlier and (fixed := db.get(PlanRow, (earlier.id, session.id))):
        fixed.job_id = job.id
        job.revision, job.done, job.total = earlier.revision, earlier.done, earlier.total
    return job


def part(
    db: Transaction, session: SessionRow, numbers: Sequence[int] | None, wanted: Wanted, stale: bool
) -> Scope | None:
    """Some objects or all, in a range, and perhaps only where they have had masks."""
    if numbers is None and wanted == (0, None) and not stale:
        return None
    chosen = (
        tracks.of_session(db, session)
        if numbers is None
        else [tracks.get(db, session, k) for k in numbers]
    )
    scope = {}
    for track in chosen:
        # The frame of a keyframe that was removed has no mask, and lies among stale ones.
        had = [(start - session.step, stop + session.step) for start, stop in track.stale]
        scope[track.number] = ranges.intersect(
            had if stale else ranges.ALL, [aligned(track, wanted)]
        )
    return scope


def start(db: Transaction, job: JobRow) -> Start:
    """Until an edit, every attempt at a job gets the same plan, with the last saved checkpoint."""
    session = db.get_one(SessionRow, job.session_id)
    resumed = db.get(PlanRow, (job.id, session.id))
    fixed, scope = resumed or plans.fix(db, job, session), _scope_of(job)
    if job.setting != estimates.setting(session):
        job.setting, job.masks, job.seconds = estimates.setting(session), 0, 0
    keyframes: dict[int, dict[int, Mask]] = defaultdict(dict)
    for frame, number, mask in plans.masks(db, fixed.keyframes):
        keyframes[number][frame] = Mask.from_bytes(mask)
    known = {
        each["number"]: Known(
            keyframes[each["number"]],
            ranges.union(each["settled"]),
            ranges.union(each["reusable"]),
            ranges.ALL if scope is None else scope.get(each["number"], []),
        )
        for each in fixed.objects
    }
    latest = fixed.keyframes[-1][0] if fixed.keyframes else None
    planned = plan(known, range(*fixed.frames), latest)
    if not resumed:
        job.revision, job.total = session.revision, job.done + planned.total
    checkpoint = Checkpoint(fixed.checkpoint) if fixed.checkpoint else None
    return Start(planned, fixed.epoch, checkpoint, fixed.done)


def save_checkpoint(db: Transaction, job: JobRow, checkpoint: Checkpoint, done: int) -> None:
    """Save it with, or after, the `done` frames that came before it."""
    db.execute(
        update(PlanRow).filter_by(job_id=job.id).values(checkpoint=checkpoint.state, done=done)
    )
    job.losses = 0


def _scope_of(job: JobRow) -> Scope | None:
    return None if job.scope is None else {k: ranges.union(pairs) for k, pairs in job.scope}


def _stored(scope: Scope | None) -> list[tuple[int, Ranges]] | None:
    return None if scope is None else list(scope.items())


def _united(one: Scope | None, other: Scope | None) -> Scope | None:
    if one is None or other is None:
        return None
    return {k: ranges.union(one.get(k, []), other.get(k, [])) for k in {*one, *other}}
