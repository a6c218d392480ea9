"""A session is one annotation of one video."""

from rotowalk.engines import check_engine
from rotowalk.store import jobs, videos
from rotowalk.store.database import Transaction, add
from rotowalk.store.errors import NotFound
from rotowalk.store.pages import Paging
from rotowalk.store.states import JobKind
from rotowalk.store.tables import JobRow, SessionRow


def create(db: Transaction, video_id: str, engine: str, quality: str) -> SessionRow:
    """Its graphs are built as soon as the video is ready, while the person is still clicking."""
    check_engine(engine, quality)
    videos.usable(db, video_id)
    session = add(db, SessionRow(video_id=video_id, engine=engine, quality=quality))
    jobs.submit(db, JobKind.GRAPH, session)
    return session


def get(db: Transaction, session_id: str, *, lock: bool = False) -> SessionRow:
    """Whoever changes anything of a session locks its row first."""
    session = db.get(SessionRow, session_id, with_for_update=lock)
    if session is None or session.deleted:
        raise NotFound(f"there is no session with the id {session_id!r}")
    return session


def page(
    db: Transaction, paging: Paging, video_id: str | None
) -> tuple[list[SessionRow], str | None]:
    of_video = [SessionRow.video_id == video_id] if video_id else []
    return paging.fetch(db, SessionRow, ~SessionRow.deleted, *of_video)


def delete(db: Transaction, session: SessionRow) -> None:
    """Hide it at once. The sweeper then frees its storage bit by bit."""
    session.deleted = True
    for job in jobs.unfinished(db, JobRow.session_id == session.id):
        jobs.cancel(db, job)
