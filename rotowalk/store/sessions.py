"""A session is one annotation of one video."""

from contextlib import suppress

from rotowalk.engines import check_engine
from rotowalk.errors import NoKeyframe
from rotowalk.store import jobs, log, propagations, videos
from rotowalk.store.database import Transaction, add
from rotowalk.store.errors import NotFound
from rotowalk.store.pages import Paging
from rotowalk.store.states import JobKind
from rotowalk.store.tables import JobRow, SessionRow


def create(
    db: Transaction, video_id: str, engine: str, quality: str, refine: bool = False
) -> SessionRow:
    """Its graphs are built as soon as the video is ready, while the person is still clicking."""
    check_engine(engine, quality)
    videos.usable(db, video_id)
    session = add(db, SessionRow(video_id=video_id, engine=engine, quality=quality, refine=refine))
    jobs.submit(db, JobKind.GRAPH, session)
    return session


def configure(
    db: Transaction,
    session: SessionRow,
    author: log.Author,
    engine: str | None,
    quality: str | None,
    refine: bool | None,
) -> None:
    """Change the settings that are not None. Unfinished work starts again with the new ones."""
    old = session.engine, session.quality, session.refine
    new = (
        session.engine if engine is None else engine,
        session.quality if quality is None else quality,
        session.refine if refine is None else refine,
    )
    check_engine(*new[:2])
    videos.usable(db, session.video_id)
    if new == old:
        return
    session.engine, session.quality, session.refine = new
    log.outdate_all(db, session, author)
    for job in jobs.unfinished(db, JobRow.session_id == session.id, JobRow.kind != JobKind.EXPORT):
        jobs.cancel(db, job)
        if job.kind == JobKind.PROPAGATE:
            with suppress(NoKeyframe):
                propagations.request(db, session)
    jobs.submit(db, JobKind.GRAPH, session)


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
