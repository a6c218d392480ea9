"""The smallest parts of an edit: one thing said of one object, before and after."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from itertools import batched
from typing import Any, NamedTuple

from sqlalchemy import delete, insert

from rotowalk import attributes, ranges
from rotowalk.attributes import Attributes, FrameAttribute
from rotowalk.ranges import Ranges
from rotowalk.store.database import BATCH, Transaction
from rotowalk.store.tables import KeyframeRow, ObjectRow, SessionRow
from rotowalk.store.tracks import Track


class Field(StrEnum):
    NAME = "name"
    """A text, or None for no such object."""
    CATEGORY = "category"
    COLOUR = "colour"
    ATTRIBUTES = "attributes"
    """These three are values of the whole object."""
    FRAME_ATTRIBUTES = "frame_attributes"
    """Those within the change's frames."""
    KEYFRAME = "keyframe"
    """A drawing's id, or None."""
    LOCKED = "locked"
    ABSENT = "absent"
    DISMISSED = "dismissed"
    """These three are the object's ranges of that kind, within the change's frames."""
    SETUP = "setup"
    """Some of the session's settings, by name. It is of no object."""


TRAITS = Field.CATEGORY, Field.COLOUR, Field.ATTRIBUTES
OF_MASKS = {Field.KEYFRAME, Field.LOCKED, Field.ABSENT}


class Change(NamedTuple):
    object: int
    field: Field
    start: int
    stop: int
    before: Any
    after: Any

    @classmethod
    def of_name(cls, number: int, before: str | None, after: str | None) -> Change:
        return cls(number, Field.NAME, 0, 0, before, after)

    @classmethod
    def of_trait(cls, track: Track, field: Field, new: Any) -> Change:
        return cls(track.number, field, 0, 0, getattr(track, field), new)

    @classmethod
    def of_frame_attributes(cls, track: Track, pair: tuple[int, int], new: Attributes) -> Change:
        before, after = (attributes.within(each, [pair]) for each in (track.frame_attributes, new))
        return cls(track.number, Field.FRAME_ATTRIBUTES, *pair, before, after)

    @classmethod
    def of_keyframe(cls, number: int, frame: int, before: int | None, after: int | None) -> Change:
        return cls(number, Field.KEYFRAME, frame, frame + 1, before, after)

    @classmethod
    def of_ranges(cls, track: Track, field: Field, pair: tuple[int, int], new: Ranges) -> Change:
        before, after = (ranges.intersect(each, [pair]) for each in (getattr(track, field), new))
        return cls(track.number, field, *pair, before, after)

    @property
    def removes_object(self) -> bool:
        return self.field == Field.NAME and self.after is None

    def reversed(self) -> Change:
        return self._replace(before=self.after, after=self.before)

    def meets(self, other: Change) -> bool:
        """Whoever made one of the two should have seen the other first."""
        if self.object != other.object:
            return False
        if self.removes_object or other.removes_object:
            return True
        fields = {self.field, other.field}
        if fields == {Field.SETUP}:
            return not self.after.keys().isdisjoint(other.after)
        if self.field in (Field.NAME, *TRAITS):
            return len(fields) == 1
        overlap = self.start < other.stop and other.start < self.stop
        return overlap and (fields <= OF_MASKS or fields == {Field.FRAME_ATTRIBUTES})

    @property
    def subject(self) -> str:
        if self.field == Field.SETUP:
            return "the session's setup"
        return f"object {self.object}"

    def _apply(self, db: Transaction, session_id: str) -> None:
        number, field, start, stop, _, value = self
        if self.removes_object:
            db.execute(delete(ObjectRow).filter_by(session_id=session_id, number=number))
        elif field == Field.NAME:
            db.merge(ObjectRow(session_id=session_id, number=number, name=value))
        elif field == Field.SETUP:
            session = db.get_one(SessionRow, session_id)
            for name, setting in value.items():
                setattr(session, name, setting)
        elif field in TRAITS:
            setattr(db.get_one(ObjectRow, (session_id, number)), field, value)
        elif field == Field.FRAME_ATTRIBUTES:
            row = db.get_one(ObjectRow, (session_id, number))
            outside = ranges.subtract(ranges.ALL, [(start, stop)])
            kept = attributes.within(map(FrameAttribute._make, row.frame_attributes), outside)
            row.frame_attributes = attributes.within([*kept, *value], ranges.ALL)
        else:
            row = db.get_one(ObjectRow, (session_id, number))
            setattr(row, field, ranges.overwrite(getattr(row, field), [(start, stop)], value))


def apply(db: Transaction, session_id: str, changes: Iterable[Change]) -> None:
    """Keyframes go in bulk, since an import can bring a hundred thousand."""
    drawings = {}
    for change in changes:
        if change.field == Field.KEYFRAME:
            drawings[change.start, change.object] = change.after
        else:
            change._apply(db, session_id)
    for batch in batched(drawings.items(), BATCH, strict=False):
        frames = defaultdict(list)
        for (frame, number), _ in batch:
            frames[number].append(frame)
        for number, among in frames.items():
            marked = delete(KeyframeRow).filter_by(session_id=session_id, object=number)
            db.execute(marked.where(KeyframeRow.frame.in_(among)))
        rows = [
            {"session_id": session_id, "frame": frame, "object": number, "drawing_id": drawing}
            for (frame, number), drawing in batch
            if drawing is not None
        ]
        if rows:
            db.execute(insert(KeyframeRow), rows)
