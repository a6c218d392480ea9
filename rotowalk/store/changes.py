"""The smallest parts of an edit: one thing said of one object, before and after."""

from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import delete

from rotowalk import ranges
from rotowalk.ranges import Ranges
from rotowalk.store.database import Transaction
from rotowalk.store.tables import KeyframeRow, ObjectRow
from rotowalk.store.tracks import Track


class Field(StrEnum):
    NAME = "name"
    """A text, or None for no such object."""
    KEYFRAME = "keyframe"
    """A drawing's id, or None."""
    LOCKED = "locked"
    ABSENT = "absent"
    DISMISSED = "dismissed"
    """These three are the object's ranges of that kind, within the change's frames."""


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
        fields = {self.field, other.field}
        overlap = self.start < other.stop and other.start < self.stop
        return self.object == other.object and (
            self.removes_object
            or other.removes_object
            or fields == {Field.NAME}
            or (overlap and Field.DISMISSED not in fields)
        )

    def apply(self, db: Transaction, session_id: str) -> None:
        number, field, start, stop, _, value = self
        if self.removes_object:
            db.execute(delete(ObjectRow).filter_by(session_id=session_id, number=number))
        elif field == Field.NAME:
            db.merge(ObjectRow(session_id=session_id, number=number, name=value))
        elif field != Field.KEYFRAME:
            row = db.get_one(ObjectRow, (session_id, number))
            setattr(row, field, ranges.overwrite(getattr(row, field), [(start, stop)], value))
        elif value is None:
            marked = delete(KeyframeRow).filter_by(session_id=session_id, object=number)
            db.execute(marked.filter_by(frame=start))
        else:
            db.merge(
                KeyframeRow(session_id=session_id, frame=start, object=number, drawing_id=value)
            )
