"""Edits of whole objects, and of ranges of their frames. Each answers with the session."""

from contextlib import suppress

from fastapi import APIRouter

from rotowalk.errors import RotowalkError
from rotowalk.store import edits, identities, range_edits, sessions
from rotowalk_server.editor import TheEditor
from rotowalk_server.schemas.base import ObjectNumber
from rotowalk_server.schemas.edits import Attribute, Description, Partner, Split, Stretch, Swap
from rotowalk_server.schemas.sessions import Session

router = APIRouter(prefix="/sessions/{session_id}/objects/{number}", tags=["objects"])


@router.put("")
def put_object(number: ObjectNumber, body: Description, editor: TheEditor) -> Session:
    """Create an object, or change its name, class, colour or attributes."""
    return editor.commit(body, edits.describe, number, body.given())


@router.delete("")
def delete_object(number: ObjectNumber, editor: TheEditor) -> Session:
    return editor.commit(None, edits.remove, number)


@router.post("/absent")
def mark_absent(number: ObjectNumber, body: Stretch, editor: TheEditor) -> Session:
    """It is not in these frames. Its masks and keyframes there are removed."""
    return editor.commit(body, range_edits.set_absent, number, (body.start, body.stop), True)


@router.post("/present")
def mark_present(number: ObjectNumber, body: Stretch, editor: TheEditor) -> Session:
    """End its absence from these frames, so that the next propagation tracks it there."""
    return editor.commit(body, range_edits.set_absent, number, (body.start, body.stop), False)


@router.post("/clear")
def clear(number: ObjectNumber, body: Stretch, editor: TheEditor) -> Session:
    """Remove its masks, keyframes and absences from these frames, which are then left to track."""
    return editor.commit(body, range_edits.clear, number, (body.start, body.stop))


@router.post("/attributes")
def set_attribute(number: ObjectNumber, body: Attribute, editor: TheEditor) -> Session:
    """Give it an attribute on these frames only, such as that it is occluded."""
    wanted, said = (body.start, body.stop), (body.name, body.value)
    return editor.commit(body, range_edits.set_attribute, number, wanted, said)


@router.post("/lock")
def lock(number: ObjectNumber, body: Stretch, editor: TheEditor) -> Session:
    """Its masks on these frames are final: neither tracking nor an edit changes them."""
    return editor.commit(body, range_edits.set_locked, number, (body.start, body.stop), True)


@router.post("/unlock")
def unlock(number: ObjectNumber, body: Stretch, editor: TheEditor) -> Session:
    return editor.commit(body, range_edits.set_locked, number, (body.start, body.stop), False)


@router.post("/swap")
def swap(number: ObjectNumber, body: Swap, editor: TheEditor) -> Session:
    """Exchange its masks and keyframes on these frames with another object's."""
    return editor.commit(body, identities.swap, (number, body.other), (body.start, body.stop))


@router.post("/split")
def split(number: ObjectNumber, body: Split, editor: TheEditor) -> Session:
    """From a frame on, its masks and keyframes are a new object's. Each is absent elsewhere."""
    return editor.commit(body, identities.split, number, body.frame, body.other)


@router.post("/merge")
def merge(number: ObjectNumber, body: Partner, editor: TheEditor) -> Session:
    """It takes in another object's pixels on every frame, and that object is removed."""
    numbers, united = (number, body.other), None
    # If it is refused here, it may yet be a request that is sent again, and was done.
    with suppress(RotowalkError), editor.writer.store.reading() as db:
        united = identities.unite(db, sessions.get(db, editor.session_id), numbers)
    return editor.commit(body, identities.merge, numbers, united)
