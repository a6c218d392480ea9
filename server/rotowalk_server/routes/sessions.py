from fastapi import APIRouter, Response

from rotowalk.store import sessions, trash
from rotowalk.store.database import Transaction
from rotowalk_server.context import ThePaging, TheStore, TheWriter
from rotowalk_server.schemas.base import Page
from rotowalk_server.schemas.sessions import NewSession, Session

router = APIRouter(prefix="/sessions", tags=["sessions"])


@router.post("", status_code=201)
def create_session(body: NewSession, response: Response, writer: TheWriter) -> Session:
    setup = sessions.Setup(**body.model_dump(exclude={"video_id"}, exclude_none=True))
    session_id = writer.once(lambda db: sessions.create(db, body.video_id, setup).id, body)
    return get_session(session_id, response, writer.store)


@router.get("")
def list_sessions(store: TheStore, paging: ThePaging, video_id: str | None = None) -> Page[Session]:
    with store.reading() as db:
        rows, cursor = sessions.page(db, paging, video_id)
        return Page(items=[Session.load(db, row.id) for row in rows], next_cursor=cursor)


@router.get("/{session_id}")
def get_session(session_id: str, response: Response, store: TheStore) -> Session:
    with store.reading() as db:
        session = Session.load(db, session_id)
    response.headers["ETag"] = f'"{session.revision}"'
    return session


@router.delete("/{session_id}", status_code=204)
def delete_session(session_id: str, writer: TheWriter) -> None:
    """Move it to the trash."""

    def delete(db: Transaction) -> str:
        trash.put(db, sessions.get(db, session_id, lock=True))
        return session_id

    writer.once(delete)
