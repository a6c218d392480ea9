"""A session's append-only log of edits, from which come its revision, undo and conflicts.

An entry lists what it changed, with the values before and after. The objects and keyframes tables
follow it in the same transaction, so that reading a session never replays the log.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import delete, select

from rotowalk import planner
from rotowalk.store import ranges, tracks
from rotowalk.store.database import Transaction, add
from rotowalk.store.errors import EditConflict, NothingToReverse
from rotowalk.store.ranges import Ranges
from rotowalk.store.states import EditKind
from rotowalk.store.tables import EditRow, KeyframeRow, ObjectRow, SessionRow

ANY_FRAME = range(2**31 - 1)
"""An edit may come while the video is being read, before its length is known."""


class Change(NamedTuple):
    """A keyframe's drawing id or, without a frame, an object's name. None is for "not there"."""

    object: int
    frame: int | None
    before: int | str | None
    after: int | str | None

    @property
    def removes_object(self) -> bool:
        return self.frame is None and self.after is None

    def meets(self, other: Change) -> bool:
        return self.object == other.object and (
            self.frame == other.frame or self.removes_object or other.removes_object
        )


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
    db: Transaction, session: SessionRow, author: Author, kind: EditKind, changes: Sequence[Change]
) -> None:
    _enter(db, session, author, kind, changes, Heads(session.revision + 1, None))


def outdate_all(db: Transaction, session: SessionRow, author: Author) -> None:
    """Enter a change of settings, which makes every computed mask stale. Undo passes over it."""
    _enter(db, session, author, EditKind.SETTINGS, [], heads(db, session.id, session.revision))


def reverse(db: Transaction, session: SessionRow, author: Author, kind: EditKind) -> None:
    """Undo the latest edit that stands, or redo by reversing the latest undo that stands."""
    now = heads(db, session.id, session.revision)
    target = now.undo if kind == EditKind.UNDO else now.redo
    if target is None:
        raise NothingToReverse(f"there is nothing to {kind}")
    before, this = heads(db, session.id, target - 1), session.revision + 1
    after = Heads(before.undo, this) if kind == EditKind.UNDO else Heads(this, before.redo)
    done = db.get_one(EditRow, (session.id, target)).changes
    changes = [Change(number, frame, new, old) for number, frame, old, new in reversed(done)]
    _enter(db, session, author, kind, changes, after)


def reach_since(db: Transaction, session_id: str, revision: int) -> dict[int, Ranges | None]:
    """By object, what later edits have made stale, or None where they dropped its masks."""
    reached: dict[int, Ranges | None] = {}
    for edit in _since(db, session_id, revision):
        for number, reach in edit.reach:
            known = reached.get(number, [])
            reached[number] = None if known is None or reach is None else ranges.union(known, reach)
    return reached


def _since(db: Transaction, session_id: str, revision: int) -> Iterator[EditRow]:
    later = select(EditRow).where(EditRow.session_id == session_id, EditRow.revision > revision)
    return iter(db.scalars(later).all())


def _enter(
    db: Transaction,
    session: SessionRow,
    author: Author,
    kind: EditKind,
    changes: Sequence[Change],
    after: Heads,
) -> None:
    if author.seen is not None:
        _check(db, session, author.seen, changes)
    edited = defaultdict(list)
    for change in changes:
        _apply(db, session.id, change)
        if change.frame is not None:
            edited[change.object].append(change.frame)
    reach = [(k, _reach(db, session.id, k, frames)) for k, frames in edited.items()]
    if kind == EditKind.SETTINGS:
        everything = [(ANY_FRAME.start, ANY_FRAME.stop)]
        reach = [(track.number, everything) for track in tracks.of_session(db, session.id)]
    for number, stale in reach:
        tracks.outdate(db, session.id, number, stale)
    session.revision += 1
    entry = EditRow(
        session_id=session.id,
        revision=session.revision,
        kind=kind,
        author_id=author.user_id,
        undo=after.undo,
        redo=after.redo,
        changes=list(changes),
        reach=reach,
    )
    add(db, entry)


def _check(db: Transaction, session: SessionRow, seen: int, changes: Sequence[Change]) -> None:
    if seen > session.revision:
        raise EditConflict(f"there is no revision {seen}: the session is at {session.revision}")
    for edit in _since(db, session.id, seen):
        for theirs in map(Change._make, edit.changes):
            if any(theirs.meets(ours) for ours in changes):
                where = "" if theirs.frame is None else f" on frame {theirs.frame}"
                raise EditConflict(
                    f"object {theirs.object} has changed{where} since revision {seen}: "
                    f"look at it again, and resend with revision {session.revision}"
                )


def _apply(db: Transaction, session_id: str, change: Change) -> None:
    number, frame, _, value = change
    if change.removes_object:
        db.execute(delete(ObjectRow).filter_by(session_id=session_id, number=number))
    elif frame is None:
        db.merge(ObjectRow(session_id=session_id, number=number, name=value))
    elif value is None:
        db.execute(delete(KeyframeRow).filter_by(session_id=session_id, frame=frame, object=number))
    else:
        db.merge(KeyframeRow(session_id=session_id, frame=frame, object=number, drawing_id=value))


def _reach(db: Transaction, session_id: str, number: int, edited: list[int]) -> Ranges | None:
    """What edits on these frames make stale, or None when no keyframe is left to track from."""
    keyframes = tracks.drawings(db, session_id, number)
    if not keyframes:
        return None
    reached = (planner.reach(frame, keyframes, ANY_FRAME) for frame in edited)
    return ranges.union((reach.start, reach.stop) for reach in reached)
