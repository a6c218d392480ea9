"""A session's objects as they stand: where each has keyframes, and where its masks are fresh."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select

from rotowalk.store import chunks, ranges
from rotowalk.store.chunks import StoredResult
from rotowalk.store.database import Transaction
from rotowalk.store.ranges import Ranges
from rotowalk.store.tables import KeyframeRow, ObjectRow


@dataclass(frozen=True)
class Track:
    number: int
    name: str
    keyframes: Sequence[int]
    tracked: Ranges
    """Where it has a computed mask that no edit has affected since. Never on a keyframe."""
    computed: Ranges

    @property
    def fresh(self) -> Ranges:
        return ranges.union(self.tracked, ranges.of_frames(self.keyframes))

    @property
    def stale(self) -> Ranges:
        return ranges.subtract(self.computed, self.fresh)

    def untracked(self, frames: int) -> Ranges:
        """What a propagation has to compute: the stale and the missing."""
        return ranges.subtract([(0, frames)], self.fresh) if self.keyframes else []


def of_session(db: Transaction, session_id: str) -> list[Track]:
    keyframes = defaultdict(list)
    marked = select(KeyframeRow.object, KeyframeRow.frame).filter_by(session_id=session_id)
    for number, frame in db.execute(marked.order_by(KeyframeRow.frame)):
        keyframes[number].append(frame)
    objects = select(ObjectRow).filter_by(session_id=session_id).order_by(ObjectRow.number)
    return [
        Track(
            row.number,
            row.name,
            keyframes[row.number],
            ranges.union(row.fresh),
            ranges.union(row.computed),
        )
        for row in db.scalars(objects)
    ]


def drawings(db: Transaction, session_id: str, number: int) -> dict[int, int]:
    """The id of the drawing on each of an object's keyframes."""
    query = select(KeyframeRow.frame, KeyframeRow.drawing_id)
    return dict(db.execute(query.filter_by(session_id=session_id, object=number)).all())


def extend(
    db: Transaction, session_id: str, number: int, results: Mapping[int, StoredResult], late: Ranges
) -> None:
    """Save results by frame. Those in `late` were overtaken by an edit, and arrive stale."""
    chunks.save(db, session_id, number, results)
    row, frames = db.get_one(ObjectRow, (session_id, number)), ranges.of_frames(results)
    row.computed = ranges.union(row.computed, frames)
    row.fresh = ranges.union(row.fresh, ranges.subtract(frames, late))


def outdate(db: Transaction, session_id: str, number: int, reach: Ranges | None) -> None:
    """Mark ranges of an object's masks as stale or, given None, drop all of them."""
    if reach is None:
        chunks.drop(db, session_id, number)
    if row := db.get(ObjectRow, (session_id, number)):
        row.fresh = [] if reach is None else ranges.subtract(row.fresh, reach)
        row.computed = [] if reach is None else row.computed
