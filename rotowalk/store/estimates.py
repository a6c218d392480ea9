"""How long tracking will take, from how long it has taken on this installation."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, select

from rotowalk import ranges
from rotowalk.engines import typical_seconds
from rotowalk.store.database import Transaction
from rotowalk.store.tables import JobRow, SessionRow
from rotowalk.store.tracks import Track

LEAST_MASKS = 24
"""A job with fewer has mostly timed its own start."""

RECENT_JOBS = 5

_TIMED = (
    select(JobRow.seconds, JobRow.masks)
    .where(JobRow.setting == bindparam("setting"), JobRow.masks >= LEAST_MASKS)
    .order_by(JobRow.id.desc())
    .limit(RECENT_JOBS)
)
_TIMED_HERE = _TIMED.filter_by(video_id=bindparam("video"))


@dataclass(frozen=True)
class Estimate:
    masks: int
    seconds: float
    most_seconds: float
    measured: bool


def setting(session: SessionRow) -> str:
    return f"{session.engine} {session.quality}{' refined' * session.refine}"


def masks_to_track(tracks: Sequence[Track]) -> tuple[int, int]:
    """Those that are due, and with them those that may turn out to be."""
    due = (
        ranges.count(t.frames, ranges.subtract(t.untracked, t.freshness.reusable)) for t in tracks
    )
    return sum(due), sum(ranges.count(t.frames, t.untracked) for t in tracks)


def estimate(db: Transaction, session: SessionRow, due: int, most: int) -> Estimate:
    """The pace is that of the latest jobs on this video, or else on any, or else a typical one."""
    pace = _pace(db, session) if most else 0.0
    seconds = pace or typical_seconds(session.engine, session.quality, session.refine)
    return Estimate(due, round(due * seconds, 1), round(most * seconds, 1), pace is not None)


def _pace(db: Transaction, session: SessionRow) -> float | None:
    which = {"setting": setting(session), "video": session.video_id}
    for query in _TIMED_HERE, _TIMED:
        if found := db.execute(query, which).all():
            return float(sum(seconds for seconds, _ in found) / sum(masks for _, masks in found))
    return None
