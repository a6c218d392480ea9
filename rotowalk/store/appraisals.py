"""How far each session has come, and its best suggestions, kept for questions about many at once.

An appraisal is made again when it is next needed, so edits never wait for one.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import batched
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, func, select
from sqlalchemy.orm import aliased, contains_eager

from rotowalk.store import jobs
from rotowalk.store.database import Database, Transaction, lock_sessions
from rotowalk.store.guidance import Guidance
from rotowalk.store.states import UNFINISHED, JobKind, Stage, Status, VideoStatus
from rotowalk.store.tables import AppraisalRow, ChunkRow, JobRow, SessionRow, UserRow, VideoRow

BEING_TRACKED = exists().where(
    JobRow.session_id == SessionRow.id,
    JobRow.kind == JobKind.PROPAGATE,
    JobRow.state.in_(UNFINISHED),
)
_LIVE = SessionRow.trashed_at.is_(None)
_other = aliased(SessionRow)
NEWEST = (
    select(func.max(_other.id))
    .where(_other.video_id == VideoRow.id, _other.trashed_at.is_(None))
    .correlate(VideoRow)
    .scalar_subquery()
)
"""The id of a video's newest session."""

_VERSION = SessionRow.revision + SessionRow.saves + VideoRow.frames
_OUTDATED = _VERSION.is_distinct_from(AppraisalRow.version)

MAY_SUGGEST = exists().where(ChunkRow.session_id == SessionRow.id) | (AppraisalRow.worth > 0)
"""Only computed masks give suggestions."""

AT_ONCE = 25


@dataclass(frozen=True)
class Standing:
    session_id: str
    stage: Stage
    quality: float | None
    job: JobRow | None
    status: str
    assignee: UserRow | None
    clicks: int
    seconds: float


def refresh(database: Database, *which: ColumnElement[bool]) -> None:
    """Bring those of some sessions up to date."""
    due = select(SessionRow, _VERSION).join(VideoRow).outerjoin(AppraisalRow)
    due = due.options(contains_eager(SessionRow.video)).where(_LIVE, _OUTDATED, *which)
    with database.reading() as db:
        ids = db.scalars(due.with_only_columns(SessionRow.id)).all()
    for some in batched(ids, AT_ONCE, strict=False):
        with database.reading() as db:
            found = db.execute(due.where(SessionRow.id.in_(some))).all()
            loaded = [(each.id, version, Guidance.load(db, each)) for each, version in found]
        rows = [_appraise(*each) for each in loaded]
        with database.writing() as db:
            left = lock_sessions(db, SessionRow.id.in_(some), _LIVE)
            rows = [row for row in rows if row.session_id in left]
            made = AppraisalRow.session_id.in_(row.session_id for row in rows)
            db.execute(delete(AppraisalRow).where(made))
            db.add_all(rows)


def standings(database: Database, video_ids: Sequence[str]) -> dict[str, Standing]:
    """By video, that of its newest session."""
    newest = select(func.max(SessionRow.id)).where(_LIVE, SessionRow.video_id.in_(video_ids))
    with database.reading() as db:
        chosen = SessionRow.id.in_(db.scalars(newest.group_by(SessionRow.video_id)).all())
    refresh(database, chosen, ~BEING_TRACKED)
    query = select(SessionRow, AppraisalRow, BEING_TRACKED).outerjoin(AppraisalRow).where(chosen)
    found = {}
    with database.reading() as db:
        for session, row, tracking in db.execute(query).all():
            stage = Stage.TRACKING if tracking else Stage(row.stage) if row else Stage.EMPTY
            quality = row.quality if stage == Stage.TRACKED else None
            job = jobs.latest(db, session.id, JobKind.PROPAGATE) if tracking else None
            assignee = db.get(UserRow, session.assignee_id) if session.assignee_id else None
            found[session.video_id] = Standing(
                session.id,
                stage,
                quality,
                job,
                session.status,
                assignee,
                session.clicks,
                session.seconds,
            )
    return found


def maybe_untracked(db: Transaction, which: ColumnElement[bool]) -> Sequence[str]:
    """The ids of sessions, but for those that are known to have nothing left to track."""
    query = select(SessionRow.id).join(VideoRow).outerjoin(AppraisalRow).order_by(SessionRow.id)
    unsettled = (AppraisalRow.stage == Stage.MARKED) | _OUTDATED | BEING_TRACKED
    usable = VideoRow.status != VideoStatus.FAILED
    return db.scalars(query.where(_LIVE, usable, which, unsettled)).all()


def queue(db: Transaction, limit: int, which: ColumnElement[bool]) -> list[dict[str, Any]]:
    """The best suggestions of all sessions, each with its session and its video."""
    query = select(AppraisalRow.suggestions, SessionRow.id, VideoRow.id, VideoRow.name)
    query = query.join_from(AppraisalRow, SessionRow).join(VideoRow)
    query = query.where(_LIVE, which, SessionRow.status != Status.APPROVED)
    best = db.execute(query.order_by(AppraisalRow.worth.desc()).limit(limit))
    found = [
        {**each, "session_id": session_id, "video_id": video_id, "video_name": name}
        for suggestions, session_id, video_id, name in best
        for each in suggestions
    ]
    return sorted(found, key=lambda each: -each["score"])[:limit]


def _appraise(session_id: str, version: int, guidance: Guidance) -> AppraisalRow:
    tracks, suggestions = guidance.tracks, guidance.guide.suggestions()
    stage = Stage.TRACKED if any(track.drawings for track in tracks) else Stage.EMPTY
    return AppraisalRow(
        session_id=session_id,
        version=version,
        stage=Stage.MARKED if any(track.untracked for track in tracks) else stage,
        quality=guidance.guide.summary().quality,
        worth=suggestions[0].score if suggestions else 0,
        suggestions=[*map(asdict, suggestions)],
    )
