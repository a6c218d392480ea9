"""A session is one annotation of one video."""

from contextlib import suppress

from rotowalk.engines import ENGINES, check_engine
from rotowalk.errors import NoKeyframe
from rotowalk.store import jobs, log, propagations, videos
from rotowalk.store.database import Transaction, add
from rotowalk.store.errors import NotFound
from rotowalk.store.pages import Paging
from rotowalk.store.states import JobKind, JobState
from rotowalk.store.tables import JobRow, SessionRow


def create(
    db: Transaction, video_id: str, engine: str, quality: str, refine: bool = False
) -> SessionRow:
    """Its engine gets ready at once, while the person is still looking or clicking."""
    check_engine(engine, quality)
    videos.usable(db, video_id)
    session = add(db, SessionRow(video_id=video_id, engine=engine, quality=quality, refine=refine))
    _get_ready(db, session)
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
    _get_ready(db, session)


def download(db: Transaction, session: SessionRow) -> JobRow | None:
    """The latest job that fetches its engine's model, if the engine has one."""
    return jobs.latest(db, session.id, JobKind.DOWNLOAD) if ENGINES[session.engine].model else None


def download_was_dropped(db: Transaction, session: SessionRow) -> bool:
    job = download(db, session)
    return job is not None and job.state in (JobState.FAILED, JobState.CANCELLED)


def resume_download(db: Transaction, session: SessionRow) -> None:
    """Whatever needs the model will try to fetch it. A job lets people see how that goes."""
    if download_was_dropped(db, session):
        _get_ready(db, session)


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


def _get_ready(db: Transaction, session: SessionRow) -> None:
    jobs.submit(db, JobKind.DOWNLOAD if ENGINES[session.engine].model else JobKind.GRAPH, session)
