"""What a session has on one frame: keyframes, and computed masks beneath them."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import bindparam, select

from rotowalk import ranges
from rotowalk.arrays import Labels
from rotowalk.heat import Heat
from rotowalk.keyframes import Keyframe, Prompt
from rotowalk.masks import Mask, Shown, paint
from rotowalk.planner.composing import Computed, shown, stacked
from rotowalk.store import chunks
from rotowalk.store.chunks import StoredResult
from rotowalk.store.database import Transaction
from rotowalk.store.prompts import load_prompt
from rotowalk.store.tables import DrawingRow, KeyframeRow, ObjectRow

_DRAWN = (
    select(KeyframeRow.frame, KeyframeRow.object, DrawingRow.mask)
    .join(DrawingRow)
    .where(KeyframeRow.session_id == bindparam("session"))
    .where(KeyframeRow.frame >= bindparam("start"), KeyframeRow.frame < bindparam("stop"))
    .order_by(DrawingRow.id)
)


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

    def stacked(self) -> list[tuple[int, Mask]]:
        return stacked(*self._unpacked())

    def shown(self) -> dict[int, Shown]:
        return shown(*self._unpacked())

    def _unpacked(self) -> tuple[Computed, list[Keyframe]]:
        drawn = dict(self.drawn)
        computed = [
            (k, each.confidence, Mask.from_bytes(each.mask))
            for k, each in self.computed.items()
            if k not in drawn
        ]
        return computed, [Keyframe(self.frame, k, Mask.from_bytes(m)) for k, m in drawn.items()]

    def compose(self, width: int, height: int) -> Labels:
        return paint(self.stacked(), width, height)

    def masks(self) -> dict[int, Mask]:
        """Each object's own, uncovered by others."""
        return dict(self.stacked())

    def heats(self) -> dict[int, Heat]:
        """A keyframe has none, since it is not in doubt."""
        packed = {k: each.heat for k, each in self.computed.items() if k not in dict(self.drawn)}
        return {k: Heat.from_bytes(heat) for k, heat in packed.items() if heat}


def between(
    db: Transaction,
    session_id: str,
    pair: tuple[int, int],
    covered: range,
    number: int | None = None,
) -> list[Layers]:
    """Of every object or of one, on those frames that are covered or have a keyframe."""
    drawn, computed = defaultdict(list), dict[int, dict[int, StoredResult]]()
    which = {"session": session_id, "start": pair[0], "stop": pair[1]}
    for frame, k, mask in db.execute(_DRAWN, which):
        if number in (None, k):
            drawn[frame].append((k, mask))
    wanted = ranges.among(covered, *pair)
    for block, frames in groupby(wanted, lambda n: n // chunks.BLOCK):
        loaded = chunks.load(db, session_id, block, number, frames=wanted)
        computed |= {frame: loaded[frame] for frame in frames}
    return [Layers(n, computed.get(n, {}), drawn[n]) for n in sorted({*computed, *drawn})]


def on_frame(db: Transaction, session_id: str, frame: int, number: int | None = None) -> Layers:
    pair = frame, frame + 1
    return between(db, session_id, pair, range(*pair), number)[0]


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
