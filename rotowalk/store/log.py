"""A session's append-only log of edits, from which come its revision, undo and conflicts.

An entry lists what it changed, with the values before and after. The objects and keyframes tables
follow it in the same transaction, so that reading a session never replays the log. It also keeps
the masks that it can affect as they were, for undo.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select

from rotowalk.errors import EditConflict, NothingToReverse
from rotowalk.ranges import Ranges
from rotowalk.store import chunks, permissions, plans, tracks
from rotowalk.store.changes import Change, Field, apply
from rotowalk.store.database import Transaction, add
from rotowalk.store.states import EditKind
from rotowalk.store.tables import EditRow, SessionRow
from rotowalk.store.tracks import Snapshot

BREAK_SECONDS = 120
"""A longer pause between two edits is not counted as work."""

_NOTES = {EditKind.ASSIGN, EditKind.SUBMIT, EditKind.WITHDRAW, EditKind.APPROVE, EditKind.SEND_BACK}
"""These have rules of their own as to who may make them, and are not work on the masks."""

type Scopes = Mapping[int, Ranges]
"""By object, the frames whose masks an edit, or the tracking after it, may change."""


@dataclass(frozen=True)
class Author:
    user_id: str
    seen: int | None = None
    """The revision that they were looking at, if they want to hear of conflicts."""


class Heads(NamedTuple):
    """The entries that an undo and a redo would reverse."""

    undo: int | None
    redo: int | None


def heads(db: Transaction, session_id: str, revision: int) -> Heads:
    query = select(EditRow.undo, EditRow.redo).filter_by(session_id=session_id, revision=revision)
    return Heads(*db.execute(query).first() or (None, None))


def append(
    db: Transaction,
    session: SessionRow,
    author: Author,
    kind: EditKind,
    changes: Sequence[Change],
    scopes: Scopes,
    after: Heads | None = None,
) -> EditRow:
    """Enter and apply the changes. What they do to the masks in the scopes is up to the caller."""
    if kind not in _NOTES:
        permissions.check_editable(db, session, author.user_id)
        _count_work(session, kind)
    if author.seen is not None:
        _check(db, session, author.seen, changes)
    snapshots = [tracks.snapshot(db, session, *each) for each in scopes.items()]
    apply(db, session.id, changes)
    session.revision += 1
    undo, redo = after or Heads(session.revision, None)
    entry = EditRow(
        session_id=session.id,
        revision=session.revision,
        kind=kind,
        author_id=author.user_id,
        undo=undo,
        redo=redo,
        changes=list(changes),
        snapshots=snapshots,
        epoch=chunks.pin(session) if scopes else None,
    )
    add(db, entry)
    if scopes or any(change.field == Field.SETUP for change in changes):
        plans.discard(db, session)
    return entry


def note(
    db: Transaction, session: SessionRow, author: Author, kind: EditKind, text: str | None = None
) -> None:
    """An entry that changes no object, and that undo passes over."""
    append(db, session, author, kind, [], {}, heads(db, session.id, session.revision)).note = text


def reverse(db: Transaction, session: SessionRow, author: Author, kind: EditKind) -> None:
    """Undo the latest edit that stands, or redo by reversing the latest undo that stands."""
    now = heads(db, session.id, session.revision)
    target = now.undo if kind == EditKind.UNDO else now.redo
    if target is None:
        raise NothingToReverse(f"there is nothing to {kind}")
    before, this = heads(db, session.id, target - 1), session.revision + 1
    after = Heads(before.undo, this) if kind == EditKind.UNDO else Heads(this, before.redo)
    done = db.get_one(EditRow, (session.id, target))
    changes = [Change(*change).reversed() for change in reversed(done.changes)]
    snapshots = [Snapshot(*each) for each in done.snapshots]
    append(db, session, author, kind, changes, {old.object: old.scope for old in snapshots}, after)
    for old in snapshots:
        tracks.restore(db, session, old.object, old, done.epoch or 0)


def _count_work(session: SessionRow, kind: EditKind) -> None:
    now = time.time()
    if (pause := now - (session.edited_at or 0)) < BREAK_SECONDS:
        session.seconds += max(pause, 0)
    session.edited_at = now
    session.clicks += kind == EditKind.MARK


def _check(db: Transaction, session: SessionRow, seen: int, changes: Sequence[Change]) -> None:
    if seen > session.revision:
        raise EditConflict(f"there is no revision {seen}: the session is at {session.revision}")
    later = select(EditRow.changes).filter_by(session_id=session.id).where(EditRow.revision > seen)
    for theirs in (Change(*change) for listed in db.scalars(later) for change in listed):
        if ours := next(filter(theirs.meets, changes), None):
            where = f" on frame {max(theirs.start, ours.start)}" * (theirs.stop > 0)
            raise EditConflict(
                f"{theirs.subject} has changed{where} since revision {seen}: "
                f"look at it again, and resend with revision {session.revision}"
            )
