"""How a project stands. Each video counts by its newest session."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, exists, func, select

from rotowalk.store.appraisals import NEWEST
from rotowalk.store.database import Transaction
from rotowalk.store.states import Stage, Status
from rotowalk.store.tables import AppraisalRow, SessionRow, UserRow, VideoRow


@dataclass(frozen=True)
class Share:
    assignee: UserRow | None
    statuses: dict[str, int]
    clicks: int
    seconds: float


@dataclass(frozen=True)
class Dashboard:
    videos: int
    quality: float | None
    shares: list[Share]


def of_project(db: Transaction, project_id: str) -> Dashboard:
    status = func.coalesce(SessionRow.status, Status.OPEN.value).label("state")
    rows = select(VideoRow).outerjoin(SessionRow, SessionRow.id == NEWEST)
    rows = rows.where(VideoRow.project_id == project_id, VideoRow.trashed_at.is_(None))
    sums = func.count(), func.sum(SessionRow.clicks), func.sum(SessionRow.seconds)
    grouped = rows.with_only_columns(SessionRow.assignee_id, status, *sums)
    shares: dict[str | None, Share] = {}
    for user_id, name, count, clicks, seconds in db.execute(
        grouped.group_by(SessionRow.assignee_id, SessionRow.status)
    ).all():
        old = shares.get(user_id) or Share(
            db.get(UserRow, user_id) if user_id else None, dict.fromkeys(Status, 0), 0, 0
        )
        old.statuses[name] += count
        shares[user_id] = Share(
            old.assignee, old.statuses, old.clicks + (clicks or 0), old.seconds + (seconds or 0)
        )
    tracked = rows.join(AppraisalRow).where(AppraisalRow.stage == Stage.TRACKED)
    quality = db.scalar(tracked.with_only_columns(func.avg(AppraisalRow.quality)))
    ordered = sorted(
        shares.values(),
        key=lambda each: (not each.assignee, each.assignee and each.assignee.folded_name),
    )
    return Dashboard(sum(sum(each.statuses.values()) for each in ordered), quality, ordered)


def with_status(status: Status) -> ColumnElement[bool]:
    """For a list of videos. One without a session is open."""
    if status == Status.OPEN:
        return ~exists().where(SessionRow.id == NEWEST, SessionRow.status != status)
    return exists().where(SessionRow.id == NEWEST, SessionRow.status == status)
