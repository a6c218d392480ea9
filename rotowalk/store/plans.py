"""The revision that a job works from, fixed so that edits can go on meanwhile."""

from collections.abc import Iterable, Sequence

from sqlalchemy import select

from rotowalk.store import tracks, videos
from rotowalk.store.database import Transaction, add
from rotowalk.store.tables import DrawingRow, JobRow, KeyframeRow, PlanRow, SessionRow

BATCH = 500
"""Ids in one query. Databases limit the number of parameters."""


def fix(db: Transaction, job: JobRow, session: SessionRow) -> PlanRow:
    """Note the session's keyframes and untracked ranges as they are now."""
    job.revision = session.revision
    frames = videos.get(db, session.video_id).frames
    query = select(KeyframeRow).filter_by(session_id=session.id).order_by(KeyframeRow.drawing_id)
    plan = PlanRow(
        job_id=job.id,
        keyframes=[(row.frame, row.object, row.drawing_id) for row in db.scalars(query)],
        stale=[(t.number, t.untracked(frames)) for t in tracks.of_session(db, session.id)],
    )
    return add(db, plan)


def masks(db: Transaction, keyframes: Sequence[Sequence[int]]) -> Iterable[tuple[int, int, bytes]]:
    """The frame, object and packed mask of some of a plan's keyframes, in the same order."""
    for start in range(0, len(keyframes), BATCH):
        batch = {id_: (frame, number) for frame, number, id_ in keyframes[start : start + BATCH]}
        query = select(DrawingRow.id, DrawingRow.mask).where(DrawingRow.id.in_(batch))
        found = dict(db.execute(query).all())
        yield from ((*where, found[id_]) for id_, where in batch.items())
