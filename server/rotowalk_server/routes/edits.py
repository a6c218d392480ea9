"""Each write here is one entry in the session's log, and answers with the session."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Concatenate

from fastapi import APIRouter, Depends, Request, Response

from rotowalk.errors import BadMask
from rotowalk.formats.mask_png import read_labels
from rotowalk.keyframes import Prompt, marks_in
from rotowalk.masks import Mask
from rotowalk.store import edits, layers, log, sessions, videos
from rotowalk.store.database import Transaction
from rotowalk.store.edits import Drawing
from rotowalk.store.log import Author
from rotowalk.store.prompts import dump_prompt
from rotowalk.store.questions import OutlineQuestion
from rotowalk.store.states import EditKind
from rotowalk.store.tables import SessionRow
from rotowalk_server.context import TheAuthor, TheRunner, TheStore, TheWriter
from rotowalk_server.gate import allow_body
from rotowalk_server.routes import binary
from rotowalk_server.routes.sessions import get_session
from rotowalk_server.schemas import (
    Clicks,
    Items,
    Keyframe,
    Naming,
    ObjectNumber,
    Place,
    Session,
    SessionSettings,
)

MAX_MASK_BYTES = 64 * 10**6

router = APIRouter(prefix="/sessions/{session_id}", tags=["edits"])


@dataclass
class Editor:
    session_id: str
    response: Response
    writer: TheWriter
    author: TheAuthor
    runner: TheRunner

    def commit[**Arguments](
        self,
        content: object,
        edit: Callable[Concatenate[Transaction, SessionRow, Author, Arguments], None],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Session:
        def write(db: Transaction) -> str:
            edit(db, sessions.get(db, self.session_id, lock=True), self.author, *args, **kwargs)
            return self.session_id

        return get_session(self.writer.once(write, content), self.response, self.writer.store)

    def frame_size(self, frame: int) -> tuple[int, int]:
        with self.writer.store.reading() as db:
            return videos.frame_size(db, sessions.get(db, self.session_id).video_id, frame)

    def draw(self, frame: int, mark: Mask | Prompt) -> Drawing:
        """A finished mask as it is, or what the session's engine makes of a prompt."""
        if isinstance(mark, Mask):
            return Drawing(mark)
        mark.check(*self.frame_size(frame))
        return Drawing(Mask.from_bytes(self.ask(frame, mark)), mark)

    def base(self, place: Place) -> Mask | None:
        self.frame_size(place.frame)
        with self.writer.store.reading() as db:
            return layers.base(db, self.session_id, place.frame, place.object)

    def ask(self, frame: int, prompt: Prompt, ahead: bool = False) -> bytes:
        with self.writer.store.reading() as db:
            session = sessions.get(db, self.session_id)
            resume = not ahead and sessions.download_was_dropped(db, session)
        if resume:
            with self.writer.store.writing() as db:
                sessions.resume_download(db, sessions.get(db, self.session_id, lock=True))
        question = OutlineQuestion(
            video_id=session.video_id,
            frame=frame,
            engine=session.engine,
            quality=session.quality,
            prompt=dump_prompt(prompt),
            ahead=ahead,
        )
        return self.runner.ask(question)


async def _png(request: Request) -> bytes:
    allow_body(request, MAX_MASK_BYTES)
    return await request.body()


TheEditor = Annotated[Editor, Depends()]


@router.put("/keyframes/{frame}", openapi_extra={"requestBody": binary("image/png")})
def put_keyframe(
    frame: int,
    png: Annotated[bytes, Depends(_png)],
    editor: TheEditor,
    object: ObjectNumber | None = None,
) -> Session:
    """Make a keyframe for each object that a mask PNG shows.

    With `object`, it is that object alone, and an empty mask means absent. A palette PNG with
    pixels of 255, which is "unknown", is taken for scribbles.
    """
    marks = marks_in(read_labels(png, *editor.frame_size(frame)))
    if object is not None:
        marks = {object: _mark_for(object, marks)}
    if not marks:
        raise BadMask("the mask shows no object: to mark one as absent, name it with ?object=K")
    drawn = {number: editor.draw(frame, mark) for number, mark in marks.items()}
    return editor.commit(hashlib.sha256(png).hexdigest(), edits.mark, frame, drawn)


@router.post("/prompts")
def post_prompt(body: Clicks, editor: TheEditor) -> Session:
    """Outline an object from clicks or a box, and save the mask as its keyframe.

    Where the object had a mask on that frame before the first click, the clicks correct that mask.
    """
    drawing = editor.draw(body.frame, body.prompt(editor.base(body)))
    return editor.commit(body, edits.mark, body.frame, {body.object: drawing})


@router.post("/anticipate", status_code=204)
def anticipate(body: Place, editor: TheEditor) -> None:
    """Say that a click may come, so that it is answered sooner. This changes nothing."""
    editor.ask(body.frame, Prompt(base=editor.base(body)), ahead=True)


@router.get("/keyframes/{frame}")
def get_keyframes(session_id: str, frame: int, store: TheStore) -> Items[Keyframe]:
    """The objects that have a keyframe on this frame, with the clicks that made each."""
    with store.reading() as db:
        videos.frame_size(db, sessions.get(db, session_id).video_id, frame)
        prompts = layers.prompts(db, session_id, frame)
    items = [{"object": k, "points": p.points, "box": p.box} for k, p in prompts.items()]
    return Items[Keyframe].model_validate({"items": items})


@router.delete("/keyframes/{frame}")
def delete_keyframe(frame: int, object: ObjectNumber, editor: TheEditor) -> Session:
    return editor.commit(None, edits.unmark, frame, object)


@router.put("/objects/{number}")
def put_object(number: ObjectNumber, body: Naming, editor: TheEditor) -> Session:
    """Create an object, or rename it."""
    return editor.commit(body, edits.name, number, body.name)


@router.delete("/objects/{number}")
def delete_object(number: ObjectNumber, editor: TheEditor) -> Session:
    return editor.commit(None, edits.remove, number)


@router.patch("")
def patch_session(body: SessionSettings, editor: TheEditor) -> Session:
    """Change the engine, the quality or the refinement. Keyframes stay, and other masks go stale.

    An unfinished propagation is cancelled, and a new one takes its place.
    """
    return editor.commit(body, sessions.configure, body.engine, body.quality, body.refine)


@router.post("/undo")
def undo(editor: TheEditor) -> Session:
    return editor.commit(None, log.reverse, EditKind.UNDO)


@router.post("/redo")
def redo(editor: TheEditor) -> Session:
    return editor.commit(None, log.reverse, EditKind.REDO)


def _mark_for(number: int, marks: dict[int, Mask | Prompt]) -> Mask | Prompt:
    """A picture of one thing stands for the object, whatever value it is drawn in."""
    if number in marks:
        return marks[number]
    if len(marks) > 1:
        raise BadMask(f"the mask shows objects {', '.join(map(str, marks))}, but not {number}")
    return next(iter(marks.values()), Mask.empty())
