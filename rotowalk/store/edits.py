"""The edits that a person can make, each of which becomes one entry in the log."""

from collections.abc import Mapping
from dataclasses import dataclass

from rotowalk.keyframes import Prompt
from rotowalk.masks import Mask
from rotowalk.store import log, tracks
from rotowalk.store.database import Transaction, add
from rotowalk.store.errors import NotFound
from rotowalk.store.log import Author, Change
from rotowalk.store.prompts import dump_prompt
from rotowalk.store.states import EditKind
from rotowalk.store.tables import DrawingRow, KeyframeRow, ObjectRow, SessionRow


@dataclass(frozen=True)
class Drawing:
    mask: Mask
    prompt: Prompt | None = None
    """What an engine outlined it from, unless it came as a finished mask."""


def mark(
    db: Transaction, session: SessionRow, author: Author, frame: int, drawn: Mapping[int, Drawing]
) -> None:
    """Make keyframes on one frame, by object. Objects that are new are created."""
    changes = []
    for number, drawing in drawn.items():
        if db.get(ObjectRow, (session.id, number)) is None:
            changes.append(Change(number, None, None, f"Object {number}"))
        prompt = drawing.prompt and dump_prompt(drawing.prompt)
        new = add(
            db, DrawingRow(session_id=session.id, mask=drawing.mask.to_bytes(), prompt=prompt)
        )
        old = db.get(KeyframeRow, (session.id, frame, number))
        changes.append(Change(number, frame, old.drawing_id if old else None, new.id))
    log.append(db, session, author, EditKind.MARK, changes)


def unmark(db: Transaction, session: SessionRow, author: Author, frame: int, number: int) -> None:
    drawing_id = tracks.drawings(db, session.id, number).get(frame)
    if drawing_id is None:
        raise NotFound(f"object {number} has no keyframe on frame {frame}")
    log.append(db, session, author, EditKind.UNMARK, [Change(number, frame, drawing_id, None)])


def name(db: Transaction, session: SessionRow, author: Author, number: int, text: str) -> None:
    """Rename an object, or create it."""
    old = db.get(ObjectRow, (session.id, number))
    change = Change(number, None, old.name if old else None, text)
    log.append(db, session, author, EditKind.NAME, [change])


def remove(db: Transaction, session: SessionRow, author: Author, number: int) -> None:
    """Remove an object with its keyframes and masks."""
    old = db.get(ObjectRow, (session.id, number))
    if old is None:
        raise NotFound(f"the session has no object {number}")
    keyframes = tracks.drawings(db, session.id, number)
    changes = [Change(number, frame, drawing_id, None) for frame, drawing_id in keyframes.items()]
    log.append(
        db, session, author, EditKind.REMOVE, [*changes, Change(number, None, old.name, None)]
    )
