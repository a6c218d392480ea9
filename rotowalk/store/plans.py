"""The revision that a job works from, fixed so that edits can go on meanwhile."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from sqlalchemy import delete, select

from rotowalk.masks import Mask
from rotowalk.store import chunks, jobs, tracks, videos
from rotowalk.store.database import BATCH, Transaction, add
from rotowalk.store.states import JobKind, JobState
from rotowalk.store.tables import DrawingRow, JobRow, KeyframeRow, PlanRow, SessionRow


def fix(db: Transaction, job: JobRow, session: SessionRow) -> PlanRow:
    """Note the session's keyframes and masks as they are now."""
    frames = videos.frames_of(session)
    query = select(KeyframeRow.frame, KeyframeRow.object, KeyframeRow.drawing_id)
    query = query.filter_by(session_id=session.id).order_by(KeyframeRow.drawing_id)
    # To agree that an object is hidden on one frame is not to say that it stays away.
    hidden = DrawingRow.confirmed & (DrawingRow.mask == Mask.empty().to_bytes())
    rows = db.execute(query.add_columns(hidden).join(DrawingRow)).all()
    shown = {number for _, number, _, is_hidden in rows if not is_hidden}
    plan = PlanRow(
        job_id=job.id,
        session_id=session.id,
        setup={
            name: getattr(session, name)
            for name in ("revision", "status", "engine", "quality", "refine")
        },
        keyframes=[
            (frame, number, drawing_id)
            for frame, number, drawing_id, is_hidden in rows
            if not (is_hidden and number in shown)
        ],
        objects=[
            {
                "number": track.number,
                "description": asdict(track.description),
                "settled": track.settled,
                "reusable": track.freshness.reusable,
            }
            for track in tracks.of_session(db, session)
            if track.drawings
        ],
        frames=[frames.start, frames.stop, frames.step],
        epoch=chunks.pin(session),
        done=job.done,
    )
    return add(db, plan)


def discard(db: Transaction, session: SessionRow) -> None:
    """After an edit. A running propagation can write nothing more until it has planned again."""
    job = jobs.latest(db, session.id, JobKind.PROPAGATE)
    if job is None or (plan := db.get(PlanRow, (job.id, session.id))) is None:
        return
    # The job before its plan, as whoever ends a job takes them.
    if jobs.get(db, job.id, lock=True).state == JobState.RUNNING:
        jobs.requeue(job)
    db.execute(delete(PlanRow).filter_by(job_id=plan.job_id))


def masks(db: Transaction, keyframes: Sequence[Sequence[int]]) -> Iterable[tuple[int, int, bytes]]:
    """The frame, object and packed mask of some of a plan's keyframes, in the same order."""
    for start in range(0, len(keyframes), BATCH):
        batch = keyframes[start : start + BATCH]
        wanted = DrawingRow.id.in_(id_ for *_, id_ in batch)
        found = dict(db.execute(select(DrawingRow.id, DrawingRow.mask).where(wanted)).all())
        yield from ((frame, number, found[id_]) for frame, number, id_ in batch)
