"""Assigning, reviewing and discussing a session, and its history."""

from typing import Annotated

from fastapi import APIRouter, Query

from rotowalk import ranges
from rotowalk.store import comments, history, reviews, sessions
from rotowalk.store.database import Transaction
from rotowalk_server.context import TheStore, TheWriter
from rotowalk_server.editor import TheEditor
from rotowalk_server.schemas.base import Items, Page
from rotowalk_server.schemas.reviews import (
    Assignment,
    Comment,
    Entry,
    NewComment,
    Resolution,
    Revision,
)
from rotowalk_server.schemas.sessions import Session

router = APIRouter(prefix="/sessions/{session_id}", tags=["reviews"])


@router.put("/assignee")
def assign(body: Assignment, editor: TheEditor) -> Session:
    """Other annotators can then only look at it."""
    return editor.commit(body, reviews.assign, body.user_id)


@router.post("/submit")
def submit(editor: TheEditor) -> Session:
    """Hand it in for review. No mask may be stale or missing."""
    return editor.commit(None, reviews.submit)


@router.post("/withdraw")
def withdraw(editor: TheEditor) -> Session:
    return editor.commit(None, reviews.withdraw)


@router.post("/approve")
def approve(editor: TheEditor) -> Session:
    """Lock it. With If-Match, that is refused if anything in it has changed since."""
    return editor.commit(None, reviews.approve)


@router.post("/send-back")
def send_back(editor: TheEditor) -> Session:
    """To its assignee. This also unlocks one that was approved."""
    return editor.commit(None, reviews.send_back)


@router.get("/comments")
def list_comments(session_id: str, store: TheStore) -> Items[Comment]:
    with store.reading() as db:
        found = comments.of_session(db, sessions.get(db, session_id).id)
        return Items(items=[Comment.model_validate({**vars(c), "author": u}) for c, u in found])


@router.post("/comments", status_code=201)
def add_comment(session_id: str, body: NewComment, writer: TheWriter) -> Comment:
    def post(db: Transaction) -> str:
        session = sessions.get(db, session_id, lock=True)
        return comments.post(
            db, session, writer.user_id, body.text, body.frame, (body.x, body.y)
        ).id

    made = writer.once(post, body)
    return next(each for each in list_comments(session_id, writer.store).items if each.id == made)


@router.patch("/comments/{comment_id}", status_code=204)
def resolve_comment(session_id: str, comment_id: str, body: Resolution, store: TheStore) -> None:
    with store.writing() as db:
        comments.resolve(db, sessions.get(db, session_id, lock=True), comment_id, body.resolved)


@router.get("/history")
def get_history(
    session_id: str,
    store: TheStore,
    cursor: Annotated[int, Query(ge=1, le=ranges.END)] = ranges.END,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> Page[Entry]:
    """Who changed what, newest first."""
    with store.reading() as db:
        found = history.entries(db, sessions.get(db, session_id).id, cursor, limit)
        more = str(found[-1].revision) if found and found[-1].revision > 1 else None
        return Page(items=[*map(Entry.model_validate, found)], next_cursor=more)


@router.post("/restore")
def restore_revision(body: Revision, editor: TheEditor) -> Session:
    """Go back to how it was at a revision, masks included. That is an edit, and can be undone."""
    return editor.commit(body, history.restore, body.revision)
