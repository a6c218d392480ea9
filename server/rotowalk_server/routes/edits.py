"""Each write here is one entry in the session's log, and answers with the session."""

import hashlib
from typing import Annotated

from fastapi import APIRouter, Depends, Request

from rotowalk.errors import BadMask
from rotowalk.formats.mask_png import read_labels
from rotowalk.keyframes import Prompt, marks_in
from rotowalk.masks import Mask
from rotowalk.store import edits, layers, log, range_edits, sessions, videos
from rotowalk.store.states import EditKind
from rotowalk_server.context import TheStore
from rotowalk_server.editor import TheEditor
from rotowalk_server.gate import allow_body
from rotowalk_server.routes import binary
from rotowalk_server.schemas.base import Items, ObjectNumber
from rotowalk_server.schemas.edits import Clicks, Keyframe, Place
from rotowalk_server.schemas.sessions import Session, SessionSettings

MAX_MASK_BYTES = 64 * 10**6

router = APIRouter(prefix="/sessions/{session_id}", tags=["edits"])


async def _png(request: Request) -> bytes:
    allow_body(request, MAX_MASK_BYTES)
    return await request.body()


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


@router.post("/confirm")
def confirm(body: Place, editor: TheEditor) -> Session:
    """Make a keyframe of a computed mask, so that no later tracking can change it."""
    editor.frame_size(body.frame)
    return editor.commit(body, edits.confirm, body.frame, body.object)


@router.post("/dismiss")
def dismiss(body: Place, editor: TheEditor) -> Session:
    """Have no more suggestions for an object around a frame."""
    editor.frame_size(body.frame)
    return editor.commit(body, range_edits.dismiss, body.frame, body.object)


@router.post("/anticipate", status_code=204)
def anticipate(body: Place, editor: TheEditor) -> None:
    """Say that a click may come, so that it is answered sooner. This changes nothing."""
    editor.ask(body.frame, Prompt(base=editor.base(body)), ahead=True)


@router.get("/keyframes/{frame}")
def get_keyframes(session_id: str, frame: int, store: TheStore) -> Items[Keyframe]:
    """The objects that have a keyframe on this frame, with the clicks that made each."""
    with store.reading() as db:
        videos.frame_size(sessions.get(db, session_id).video, frame)
        prompts = layers.prompts(db, session_id, frame)
    items = [{"object": k, "points": p.points, "box": p.box} for k, p in prompts.items()]
    return Items[Keyframe].model_validate({"items": items})


@router.delete("/keyframes/{frame}")
def delete_keyframe(frame: int, object: ObjectNumber, editor: TheEditor) -> Session:
    return editor.commit(None, edits.unmark, frame, object)


@router.patch("")
def patch_session(body: SessionSettings, editor: TheEditor) -> Session:
    """Change the engine, the quality, the refinement or the frames that the session covers.

    Keyframes stay. Other masks go stale, unless only the ends of the range have moved. An
    unfinished propagation goes on with the new settings.
    """
    return editor.commit(body, sessions.configure, body.wanted())


@router.post("/undo")
def undo(editor: TheEditor) -> Session:
    """Reverse an edit, and bring back the masks that there were before it."""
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
