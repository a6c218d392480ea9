from contextlib import suppress

from anyio import to_thread
from fastapi import APIRouter, Response

from rotowalk.errors import NotFound
from rotowalk.store import overviews, permissions, projects, sessions, trash
from rotowalk.store.callers import Caller
from rotowalk.store.database import Transaction
from rotowalk.store.store import Store
from rotowalk.store.tables import VideoRow
from rotowalk_server.context import TheCaller, ThePaging, TheSight, TheStore, TheWriter
from rotowalk_server.schemas.base import Page
from rotowalk_server.schemas.sessions import NewSession, Session

router = APIRouter(prefix="/sessions", tags=["sessions"])


@router.get("/{session_id}")
async def get_session(
    session_id: str, response: Response, store: TheStore, caller: TheCaller
) -> Session:
    if store.reads_at_once:
        with suppress(overviews.NotAtHand):
            return answer_with(session_id, response, store, caller, hurried=True)
    return await to_thread.run_sync(answer_with, session_id, response, store, caller)


def answer_with(
    session_id: str, response: Response, store: Store, caller: Caller, hurried: bool = False
) -> Session:
    with store.reading() as db:
        session = Session.of(overviews.load(db, session_id, hurried), caller.id, caller.role)
    response.headers["ETag"] = f'"{session.revision}"'
    return session


@router.post("", status_code=201)
def create_session(
    body: NewSession, response: Response, writer: TheWriter, caller: TheCaller
) -> Session:
    setup = sessions.Setup(**body.model_dump(exclude={"video_id"}, exclude_none=True))
    with writer.store.reading() as db:
        video = db.get(VideoRow, body.video_id)
        role = projects.role_in(db, caller.id, video.project_id) if video else None
    if role is None:
        raise NotFound(f"there is no video with the id {body.video_id!r}")

    def create(db: Transaction) -> str:
        permissions.check_may_begin(db, body.video_id, caller.id, role)
        return sessions.create(db, body.video_id, setup).id

    session_id = writer.once(create, body)
    return answer_with(session_id, response, writer.store, caller._replace(role=role))


@router.get("")
def list_sessions(
    store: TheStore, paging: ThePaging, sight: TheSight, video_id: str | None = None
) -> Page[Session]:
    with store.reading() as db:
        rows, cursor = sessions.page(db, paging, video_id, sight.over(VideoRow.project_id))
        roles = {project.id: role for project, role in projects.of_user(db, sight.user_id)}
        found = [
            Session.of(overviews.load(db, row.id), sight.user_id, roles[row.video.project_id])
            for row in rows
        ]
        return Page(items=found, next_cursor=cursor)


@router.delete("/{session_id}", status_code=204)
def delete_session(session_id: str, writer: TheWriter) -> None:
    """Move it to the trash."""

    def delete(db: Transaction) -> str:
        session = sessions.get(db, session_id, lock=True)
        permissions.check_editable(db, session, writer.user_id)
        trash.put(db, session)
        return session_id

    writer.once(delete)
