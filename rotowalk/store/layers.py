"""What a session has on one frame: keyframes, and computed masks beneath them."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select

from rotowalk import ranges
from rotowalk.arrays import Labels
from rotowalk.keyframes import Keyframe, Prompt
from rotowalk.masks import Mask
from rotowalk.planner.composing import compose
from rotowalk.store import chunks
from rotowalk.store.chunks import StoredResult
from rotowalk.store.database import Transaction
from rotowalk.store.prompts import load_prompt
from rotowalk.store.tables import DrawingRow, KeyframeRow, ObjectRow


@dataclass(frozen=True)
class Layers:
    """Still packed, so that unpacking and painting can wait until the transaction is over."""

    frame: int
    computed: Mapping[int, StoredResult]
    drawn: Sequence[tuple[int, bytes]]
    """Each keyframe's object and mask, oldest first."""

    def __bool__(self) -> bool:
        return bool(self.computed or self.drawn)

    def digest(self) -> str:
        """Differs whenever the picture does."""
        parts = [bytes([k]) + each.reading + each.mask for k, each in self.computed.items()]
        parts += [bytes([number]) + mask for number, mask in self.drawn]
        return hashlib.blake2b(b"".join(parts), digest_size=12).hexdigest()

    def compose(self, width: int, height: int) -> Labels:
        keyframes = [Keyframe(self.frame, k, Mask.from_bytes(mask)) for k, mask in self.drawn]
        results = (each.unpack(k) for k, each in self.computed.items())
        return compose(
            ((r.object, r.confidence, r.mask) for r in results), keyframes, width, height
        )

    def masks(self) -> dict[int, Mask]:
        """Each object's own, uncovered by others."""
        packed = {k: each.mask for k, each in self.computed.items()} | dict(self.drawn)
        return {k: Mask.from_bytes(mask) for k, mask in packed.items()}


def on_frame(db: Transaction, session_id: str, frame: int, number: int | None = None) -> Layers:
    """The layers of every object, or of one."""
    drawings = _drawings(db, session_id, frame)
    drawn = [(k, row.mask) for k, row in drawings.items() if number in (None, k)]
    return Layers(frame, chunks.on_frame(db, session_id, frame, number), drawn)


def is_absent(db: Transaction, session_id: str, frame: int, number: int | None = None) -> bool:
    """The person has said that this object, or any, is not there."""
    query = select(ObjectRow.number, ObjectRow.absent).filter_by(session_id=session_id)
    return any(
        ranges.containing(absent, frame) for k, absent in db.execute(query) if number in (None, k)
    )


def prompts(db: Transaction, session_id: str, frame: int) -> dict[int, Prompt]:
    """By object, the prompt of each keyframe here. That of a finished mask is empty."""
    return {
        number: load_prompt(row.prompt) if row.prompt else Prompt()
        for number, row in sorted(_drawings(db, session_id, frame).items())
    }


def base(db: Transaction, session_id: str, frame: int, number: int) -> Mask | None:
    """The mask that an object's clicks on a frame correct: what it had before the first."""
    if drawing := _drawings(db, session_id, frame).get(number):
        prompt = load_prompt(drawing.prompt) if drawing.prompt else Prompt()
        return prompt.base if prompt.points or prompt.box else Mask.from_bytes(drawing.mask) or None
    computed = chunks.on_frame(db, session_id, frame, number)
    return Mask.from_bytes(computed[number].mask) or None if computed else None


def _drawings(db: Transaction, session_id: str, frame: int) -> dict[int, DrawingRow]:
    query = (
        select(KeyframeRow.object, DrawingRow)
        .join(DrawingRow)
        .where(KeyframeRow.session_id == session_id, KeyframeRow.frame == frame)
        .order_by(DrawingRow.id)
    )
    return dict(db.execute(query).all())
