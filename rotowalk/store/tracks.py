"""A session's objects as they stand: what the person has said of each, and its masks' state."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import bindparam, select

from rotowalk import ranges
from rotowalk.arrays import Bools, Ints
from rotowalk.attributes import Description, FrameAttribute, default_name
from rotowalk.errors import NotFound
from rotowalk.masks import MAX_OBJECT
from rotowalk.planner.freshness import Freshness
from rotowalk.ranges import Ranges
from rotowalk.store import chunks, videos
from rotowalk.store.chunks import StoredResult
from rotowalk.store.database import Transaction
from rotowalk.store.tables import KeyframeRow, ObjectRow, SessionRow


@dataclass(frozen=True)
class Track:
    number: int
    name: str
    frames: range
    """The session's."""
    drawings: Mapping[int, int]
    """The id of the drawing on each keyframe, by rising frame."""
    locked: Ranges
    absent: Ranges
    dismissed: Ranges
    computed: Ranges
    freshness: Freshness
    category: str | None = None
    colour: str | None = None
    """As #RRGGBB, if the person has chosen one."""
    attributes: Mapping[str, str] = field(default_factory=dict)
    frame_attributes: Sequence[FrameAttribute] = ()

    @classmethod
    def new(cls, number: int, frames: range) -> Track:
        return cls(number, default_name(number), frames, {}, [], [], [], [], Freshness())

    @property
    def description(self) -> Description:
        said = self.category, self.colour, self.attributes, self.frame_attributes
        return Description(self.number, self.name, *said)

    @property
    def keyframes(self) -> Sequence[int]:
        return list(self.drawings)

    @cached_property
    def barriers(self) -> Ranges:
        """What tracking never changes, and a correction does not get past."""
        step = self.frames.step
        marked = ((n, n + (step if n in self.frames else 1)) for n in self.drawings)
        return ranges.union(marked, self.locked, self.absent)

    @cached_property
    def settled(self) -> Ranges:
        """Where nothing needs computing."""
        return ranges.union(self.freshness.fresh, self.barriers)

    @property
    def stale(self) -> Ranges:
        return self.covered(ranges.subtract(self.computed, self.settled))

    @property
    def outdated(self) -> bool:
        return bool(self.stale)

    @property
    def untracked(self) -> Ranges:
        """What a propagation has to see to: the stale and the missing."""
        return self.covered(ranges.subtract(ranges.ALL, self.settled)) if self.drawings else []

    def holds(self, pairs: ranges.Pairs, frames: Ints) -> Bools:
        """For each frame, whether it is one of the session's and lies among the pairs."""
        on_grid: Bools = (frames - self.frames.start) % self.frames.step == 0
        return ranges.holds(self.covered(pairs), frames) & on_grid

    def covered(self, pairs: ranges.Pairs) -> Ranges:
        """The session's frames among these, each standing for those up to the next."""
        runs = (ranges.among(self.frames, *pair) for pair in pairs)
        stop = self.frames.stop
        return ranges.union((run[0], min(run[-1] + run.step, stop)) for run in runs if run)


class Snapshot(NamedTuple):
    """The state of an object's masks within some ranges."""

    object: int
    scope: Ranges
    computed: Ranges
    fresh: Ranges
    reusable: Ranges


_MARKED = (
    select(KeyframeRow.object, KeyframeRow.frame, KeyframeRow.drawing_id)
    .filter_by(session_id=bindparam("session"))
    .where(KeyframeRow.object.between(bindparam("low"), bindparam("high")))
    .order_by(KeyframeRow.frame)
)
_OBJECTS = (
    select(ObjectRow)
    .filter_by(session_id=bindparam("session"))
    .where(ObjectRow.number.between(bindparam("low"), bindparam("high")))
    .order_by(ObjectRow.number)
)


def of_session(db: Transaction, session: SessionRow, number: int | None = None) -> list[Track]:
    which = {"session": session.id, "low": number or 1, "high": number or MAX_OBJECT}
    drawings: dict[int, dict[int, int]] = defaultdict(dict)
    for k, frame, drawing_id in db.execute(_MARKED, which).all():
        drawings[k][frame] = drawing_id
    frames = videos.frames_of(session)
    return [
        Track(
            row.number,
            row.name,
            frames,
            drawings[row.number],
            locked=ranges.union(row.locked),
            absent=ranges.union(row.absent),
            dismissed=ranges.union(row.dismissed),
            computed=ranges.union(row.computed),
            freshness=Freshness(ranges.union(row.fresh), ranges.union(row.reusable)),
            category=row.category,
            colour=row.colour,
            attributes=row.attributes,
            frame_attributes=[*map(FrameAttribute._make, row.frame_attributes)],
        )
        for row in db.scalars(_OBJECTS, which)
    ]


def get(db: Transaction, session: SessionRow, number: int) -> Track:
    if not (found := of_session(db, session, number)):
        raise NotFound(f"the session has no object {number}")
    return found[0]


def set_freshness(db: Transaction, session: SessionRow, number: int, new: Freshness) -> None:
    row = db.get_one(ObjectRow, (session.id, number))
    row.fresh, row.reusable = new.fresh, new.reusable


def extend(
    db: Transaction,
    session: SessionRow,
    number: int,
    results: Mapping[int, StoredResult],
    kept: Ranges,
) -> None:
    """Save results by frame, and take the `kept` masks as fresh again."""
    chunks.save(db, session, number, results)
    row, step = db.get_one(ObjectRow, (session.id, number)), session.step
    new = Freshness(row.fresh, row.reusable).advanced(results, kept, step)
    # With the keyframes between them, the ranges stay few however many keyframes there are.
    ends = [start - step for start, _ in ranges.union(ranges.of_frames(results, step), kept)]
    marked = select(KeyframeRow.frame).filter_by(session_id=session.id, object=number)
    near = marked.where(KeyframeRow.frame.between(min(ends, default=0), max(ends, default=0)))
    between = ranges.of_frames({*db.scalars(near)} & {*ends}, step)
    row.computed = ranges.union(row.computed, ranges.of_frames(results, step), between)
    row.fresh, row.reusable = ranges.union(new.fresh, between), new.reusable


def snapshot(db: Transaction, session: SessionRow, number: int, scope: Ranges) -> Snapshot:
    row = db.get(ObjectRow, (session.id, number))
    states = (row.computed, row.fresh, row.reusable) if row else ([], [], [])
    return Snapshot(number, scope, *(ranges.intersect(each, scope) for each in states))


def restore(db: Transaction, session: SessionRow, number: int, old: Snapshot, epoch: int) -> None:
    """Give an object the masks of a snapshot, which may be another object's."""
    for start, stop in old.scope:
        chunks.replace(db, session, number, (start, stop), (old.object, epoch))
    _set_states(db, session, number, old)


def clear(db: Transaction, session: SessionRow, number: int, scope: Ranges) -> None:
    for pair in scope:
        chunks.replace(db, session, number, pair)
    _set_states(db, session, number, Snapshot(number, scope, [], [], []))


def _set_states(db: Transaction, session: SessionRow, number: int, new: Snapshot) -> None:
    if row := db.get(ObjectRow, (session.id, number)):
        row.computed = ranges.overwrite(row.computed, new.scope, new.computed)
        row.fresh = ranges.overwrite(row.fresh, new.scope, new.fresh)
        row.reusable = ranges.overwrite(row.reusable, new.scope, new.reusable)
