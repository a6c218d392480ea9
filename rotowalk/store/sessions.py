"""A session is one annotation of one video."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self

from sqlalchemy import ColumnElement, bindparam, exists, select
from sqlalchemy.orm import joinedload

from rotowalk import ranges
from rotowalk.engines import DEFAULT_ENGINE, DEFAULT_QUALITY, ENGINES, check_engine
from rotowalk.errors import BadInput, FrameOutOfRange, Locked, NotFound
from rotowalk.planner.freshness import Freshness
from rotowalk.store import jobs, log, tracks, videos
from rotowalk.store.changes import Change, Field
from rotowalk.store.database import Transaction, add
from rotowalk.store.pages import Paging
from rotowalk.store.states import EditKind, JobKind, JobState, VideoStatus
from rotowalk.store.tables import JobRow, SessionRow, VideoRow

_WITH_VIDEO = (
    select(SessionRow)
    .options(joinedload(SessionRow.video, innerjoin=True))
    .where(SessionRow.id == bindparam("id"))
)
_LOCKING = _WITH_VIDEO.with_for_update(of=SessionRow)


@dataclass(frozen=True)
class Setup:
    engine: str = DEFAULT_ENGINE
    quality: str = DEFAULT_QUALITY
    refine: bool = False
    start: int = 0
    stop: int | None = None
    step: int = 1

    @classmethod
    def of(cls, session: SessionRow) -> Self:
        return cls(*(getattr(session, field.name) for field in fields(cls)))

    @property
    def grid(self) -> tuple[int, int]:
        """The same for two ranges that lie on the same every n-th frames."""
        return self.step, self.start % self.step

    def check(self, video: VideoRow) -> None:
        check_engine(self.engine, self.quality)
        if self.stop is not None and self.stop <= self.start:
            raise BadInput(
                f"the range has no frames: its stop must be past its start, {self.start}"
            )
        if video.status == VideoStatus.READY and self.start >= video.frames:
            raise FrameOutOfRange(
                f"there is no frame {self.start}: the video has frames 0 to {video.frames - 1}"
            )


def create(db: Transaction, video_id: str, setup: Setup) -> SessionRow:
    """Its engine gets ready at once, while the person is still looking or clicking."""
    db.get(VideoRow, video_id, with_for_update={"read": True})  # Or it may be deleted meanwhile.
    setup.check(videos.usable(db, video_id))
    session = add(db, SessionRow(video_id=video_id, **asdict(setup)))
    _get_ready(db, session)
    return session


def configure(
    db: Transaction, session: SessionRow, author: log.Author, wanted: Mapping[str, Any]
) -> None:
    """Change some of the `Setup`. Moving only the range's ends leaves the masks fresh."""
    old = Setup.of(session)
    new = replace(old, **wanted)
    new.check(videos.usable(db, session.video_id))
    if new == old:
        return
    known = tracks.of_session(db, session)
    if new.grid != old.grid and (locked := [track for track in known if track.locked]):
        raise Locked(f"object {locked[0].number} has locked frames: unlock them to choose others")
    after = {name: value for name, value in asdict(new).items() if value != getattr(old, name)}
    changes = [Change(0, Field.SETUP, 0, 0, {name: getattr(old, name) for name in after}, after)]
    if new.grid == old.grid and after.keys() <= {"start", "stop"}:
        log.append(db, session, author, EditKind.RANGE, changes, {})
        return
    scopes = {track.number: ranges.ALL for track in known}
    log.append(db, session, author, EditKind.SETTINGS, changes, scopes)
    for track in known:
        tracks.set_freshness(db, session, track.number, Freshness())
    preparing = JobRow.kind.in_([JobKind.GRAPH, JobKind.DOWNLOAD])
    for job in jobs.unfinished(db, JobRow.session_id == session.id, preparing):
        jobs.cancel(db, job)
    _get_ready(db, session)


def download_was_dropped(db: Transaction, session: SessionRow) -> bool:
    job = jobs.latest(db, session.id, JobKind.DOWNLOAD) if ENGINES[session.engine].model else None
    return job is not None and job.state in (JobState.FAILED, JobState.CANCELLED)


def resume_download(db: Transaction, session: SessionRow) -> None:
    """Whatever needs the model will try to fetch it. A job lets people see how that goes."""
    if download_was_dropped(db, session):
        _get_ready(db, session)


def get(db: Transaction, session_id: str, *, lock: bool = False) -> SessionRow:
    """Whoever changes anything of a session locks its row first."""
    session = db.scalar(_LOCKING if lock else _WITH_VIDEO, {"id": session_id})
    if session is None or session.trashed_at is not None:
        raise NotFound(f"there is no session with the id {session_id!r}")
    return session


def page(
    db: Transaction, paging: Paging, video_id: str | None, which: ColumnElement[bool]
) -> tuple[list[SessionRow], str | None]:
    """`which` is a condition on their videos."""
    of_video = [SessionRow.video_id == video_id] if video_id else []
    visible = exists().where(VideoRow.id == SessionRow.video_id, which)
    return paging.fetch(db, SessionRow, SessionRow.trashed_at.is_(None), visible, *of_video)


def _get_ready(db: Transaction, session: SessionRow) -> None:
    jobs.submit(db, JobKind.DOWNLOAD if ENGINES[session.engine].model else JobKind.GRAPH, session)
