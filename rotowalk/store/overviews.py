"""All that is shown of a session beside its masks. Every open editor keeps asking for this."""

from dataclasses import dataclass
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from sqlalchemy import ColumnElement, bindparam, func, select
from sqlalchemy.orm import aliased, joinedload

from rotowalk.attributes import Description
from rotowalk.engines import ENGINES
from rotowalk.errors import NotFound
from rotowalk.store import estimates, tracks
from rotowalk.store.database import Transaction
from rotowalk.store.states import JobKind
from rotowalk.store.tables import EditRow, JobRow, SessionRow, UserRow

REMEMBERED = 512
"""More than one server has people at work."""


@dataclass(frozen=True)
class ObjectOverview(Description):
    keyframes: tuple[int, ...] = ()
    outdated: bool = False


@dataclass(frozen=True)
class Overview:
    session: SessionRow
    assignee: UserRow | None
    job: JobRow | None
    download: JobRow | None
    can_undo: bool
    can_redo: bool
    objects: list[ObjectOverview]
    estimate: estimates.Estimate


def _is_latest(job: type[JobRow], kind: JobKind) -> ColumnElement[bool]:
    theirs = select(func.max(JobRow.id)).where(JobRow.session_id == SessionRow.id)
    return job.id == theirs.where(JobRow.kind == kind).correlate(SessionRow).scalar_subquery()


_known = LRUCache[Any, Any](REMEMBERED)
_job, _download = aliased(JobRow), aliased(JobRow)
_ROWS = (
    select(SessionRow, UserRow, _job, _download, EditRow.undo, EditRow.redo)
    .options(joinedload(SessionRow.video, innerjoin=True))
    .outerjoin(UserRow, UserRow.id == SessionRow.assignee_id)
    .outerjoin(_job, _is_latest(_job, JobKind.PROPAGATE))
    .outerjoin(_download, _is_latest(_download, JobKind.DOWNLOAD))
    .outerjoin(
        EditRow, (EditRow.session_id == SessionRow.id) & (EditRow.revision == SessionRow.revision)
    )
    .where(SessionRow.id == bindparam("id"), SessionRow.trashed_at.is_(None))
)


class NotAtHand(Exception):
    """It would have to be worked out, which takes longer the more keyframes there are."""


def load(db: Transaction, session_id: str, hurried: bool = False) -> Overview:
    if (found := db.execute(_ROWS, {"id": session_id}).first()) is None:
        raise NotFound(f"there is no session with the id {session_id!r}")
    session, assignee, job, download, undo, redo = found
    needed = download if ENGINES[session.engine].model else None
    heads = undo is not None, redo is not None
    if hurried and _version(db, session) not in _known:
        raise NotAtHand
    objects, left = _worked_out(db, session)
    estimate = estimates.estimate(db, session, *left)
    return Overview(session, assignee, job, needed, *heads, objects, estimate)


def _version(_: Transaction, session: SessionRow) -> tuple[Any, ...]:
    return session.id, session.revision, session.saves, session.video.frames


@cached(_known, _version, Lock())
def _worked_out(
    db: Transaction, session: SessionRow
) -> tuple[list[ObjectOverview], tuple[int, int]]:
    known = tracks.of_session(db, session)
    objects = [
        ObjectOverview(**vars(t.description), keyframes=tuple(t.drawings), outdated=t.outdated)
        for t in known
    ]
    return objects, estimates.masks_to_track(known)
