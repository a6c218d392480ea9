"""The log as people read it, and going back to any place in it."""

from dataclasses import dataclass

from sqlalchemy import select

from rotowalk import ranges
from rotowalk.errors import BadInput
from rotowalk.ranges import Ranges
from rotowalk.store import log, tracks
from rotowalk.store.changes import Change, Field
from rotowalk.store.database import Transaction
from rotowalk.store.states import EditKind
from rotowalk.store.tables import EditRow, SessionRow, UserRow
from rotowalk.store.tracks import Snapshot


@dataclass(frozen=True)
class Entry:
    revision: int
    kind: str
    author: UserRow
    created_at: float
    objects: list[int]
    frame: int | None
    note: str | None


def entries(db: Transaction, session_id: str, before: int, limit: int) -> list[Entry]:
    """Newest first."""
    query = select(EditRow, UserRow).join(UserRow).where(EditRow.session_id == session_id)
    query = query.where(EditRow.revision < before).order_by(EditRow.revision.desc()).limit(limit)
    found = []
    for edit, author in db.execute(query):
        changes = [Change(*each) for each in edit.changes]
        objects = sorted({change.object for change in changes} - {0})
        frame = min((c.start for c in changes if c.stop and c.before != c.after), default=None)
        found.append(
            Entry(edit.revision, edit.kind, author, edit.created_at, objects, frame, edit.note)
        )
    return found


def restore(db: Transaction, session: SessionRow, author: log.Author, revision: int) -> None:
    """Bring back the objects, keyframes, settings and masks of then, as one more edit."""
    if revision > session.revision:
        raise BadInput(f"there is no revision {revision}: the session is at {session.revision}")
    later = select(EditRow.changes, EditRow.snapshots, EditRow.epoch).filter_by(
        session_id=session.id
    )
    changes: list[Change] = []
    scopes: dict[int, Ranges] = {}
    parts = []
    for listed, snapshots, epoch in db.execute(
        later.where(EditRow.revision > revision).order_by(EditRow.revision)
    ):
        changes += (Change(*each).reversed() for each in listed)
        # On each frame, the first later edit that could touch it has kept the masks of then.
        for number, scope, *states in snapshots:
            if new := ranges.subtract(scope, scopes.get(number, [])):
                scopes[number] = ranges.union(scopes.get(number, []), new)
                kept = (ranges.intersect(each, new) for each in states)
                parts.append((Snapshot(number, new, *kept), epoch or 0))
    entry = log.append(db, session, author, EditKind.RESTORE, _net(changes[::-1]), scopes)
    entry.note = str(revision)
    for snapshot, epoch in parts:
        tracks.restore(db, session, snapshot.object, snapshot, epoch)


def _net(changes: list[Change]) -> list[Change]:
    """With one change for each keyframe, however often it was redrawn."""
    keyframes: dict[tuple[int, int], Change] = {}
    for change in (each for each in changes if each.field == Field.KEYFRAME):
        first = keyframes.get(place := (change.object, change.start), change)
        keyframes[place] = first._replace(after=change.after)
    others = [each for each in changes if each.field != Field.KEYFRAME]
    return [*others, *(each for each in keyframes.values() if each.before != each.after)]
