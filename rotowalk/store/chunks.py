"""Computed masks, in one chunk for each object and block of frames.

Saving into a block replaces its chunk with a fuller one. So masks can be saved as often as they
come, and the number of rows still depends only on the length of the video. A replaced chunk stays
while an edit or a job has pinned an epoch in which it was the present one.
"""

from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import batched
from typing import Self

import numpy as np
from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Select,
    bindparam,
    delete,
    exists,
    insert,
    literal,
    select,
    update,
)

from rotowalk import parcels
from rotowalk.engines.engine import Result
from rotowalk.guide.readings import READING, Readings, result_of, take_readings
from rotowalk.masks import Mask
from rotowalk.ranges import END
from rotowalk.store.database import BATCH, Transaction
from rotowalk.store.tables import ChunkRow, EditRow, PlanRow, SessionRow

BLOCK = 64
"""Frames in a block. Part of the stored form."""

_CONTENT = ChunkRow.readings, ChunkRow.masks, ChunkRow.heats


@dataclass(frozen=True)
class StoredResult:
    """One object on one frame: a READING, and the bytes of its mask and of its heat."""

    reading: bytes
    mask: bytes
    heat: bytes

    @classmethod
    def pack(cls, frame: int, result: Result) -> Self:
        return cls(take_readings([(frame, result)]).tobytes(), result.mask.to_bytes(), result.heat)

    @property
    def confidence(self) -> float:
        return float(np.frombuffer(self.reading, READING)["confidence"][0])

    def with_mask(self, mask: Mask) -> StoredResult:
        reading = np.frombuffer(self.reading, READING).copy()
        reading["area"], reading["box"] = mask.area, mask.box
        return StoredResult(reading.tobytes(), mask.to_bytes(), self.heat)

    def unpack(self, number: int) -> Result:
        reading = np.frombuffer(self.reading, READING)
        return result_of(number, reading, Mask.from_bytes(self.mask), self.heat)


type Block = dict[int, dict[int, StoredResult]]
"""By frame, and then by object."""

type Held = Mapping[int, StoredResult]
"""One object's, by frame."""

type Given[Value] = Value | BindParameter[Value]


def pin(session: SessionRow) -> int:
    """An epoch in which the present masks can be read, for as long as an edit or plan names it."""
    session.epoch += 1
    return session.epoch - 1


def release(db: Transaction, session_id: str) -> None:
    """Delete the replaced chunks that no edit or plan can see."""

    def sees(table: type[EditRow | PlanRow]) -> ColumnElement[bool]:
        during = (table.epoch >= ChunkRow.born) & (table.epoch < ChunkRow.died)
        return exists().where(table.session_id == session_id, during)

    db.execute(
        delete(ChunkRow).where(
            ChunkRow.session_id == session_id,
            ChunkRow.died.is_not(None),
            ~sees(EditRow),
            ~sees(PlanRow),
        )
    )


def load(
    db: Transaction,
    session_id: str,
    block: int,
    number: int | None = None,
    epoch: int | None = None,
    frames: Container[int] = range(END),
) -> Block:
    query = _loading(number is not None, epoch is not None)
    which = {"session": session_id, "block": block, "number": number, "epoch": epoch}
    found: Block = defaultdict(dict)
    size = READING.itemsize
    for k, stored, masks, heats in db.execute(query, which).all():
        held = np.frombuffer(stored, READING)["frame"].tolist()
        parts = (
            parcels.split(each, len(held)) if each else [b""] * len(held) for each in (masks, heats)
        )
        for i, (frame, mask, heat) in enumerate(zip(held, *parts, strict=True)):
            if frame in frames:
                found[frame][k] = StoredResult(stored[i * size : (i + 1) * size], mask, heat)
    return found


def on_frame(
    db: Transaction, session_id: str, frame: int, number: int | None = None
) -> dict[int, StoredResult]:
    return load(db, session_id, frame // BLOCK, number, frames=[frame])[frame]


def readings(db: Transaction, session_id: str, number: int) -> Readings:
    """Those of an object's computed masks, fresh or stale, by frame. This loads no pixels."""
    query = select(ChunkRow.readings).where(_alive(session_id, number)).order_by(ChunkRow.block)
    return np.frombuffer(b"".join(db.scalars(query)), READING)


def save(
    db: Transaction, session: SessionRow, number: int, results: Mapping[int, StoredResult]
) -> None:
    """Store one object's results by frame, in place of any that it has on those frames."""
    blocks: dict[int, dict[int, StoredResult]] = defaultdict(dict)
    for frame, result in results.items():
        blocks[frame // BLOCK][frame] = result
    whole = {block: _of(db, session, number, block) | new for block, new in blocks.items()}
    put(db, session, number, whole)


def put(db: Transaction, session: SessionRow, number: int, blocks: Mapping[int, Held]) -> None:
    """Give an object these results, and no others, in each of some blocks."""
    own = {"session_id": session.id, "object": number, "born": session.epoch}
    for some in batched(blocks, BATCH, strict=False):
        _retire(db, session, _alive(session.id, number) & ChunkRow.block.in_(some))
        if rows := [own | _packed(block, blocks[block]) for block in some if blocks[block]]:
            db.execute(insert(ChunkRow), rows)


def replace(
    db: Transaction,
    session: SessionRow,
    number: int,
    pair: tuple[int, int],
    source: tuple[int, int] | None = None,
) -> None:
    """Take away an object's masks in a range, and give it those of a source (object, epoch)."""
    start, stop = pair
    whole = ChunkRow.block.between(-(-start // BLOCK), stop // BLOCK - 1)
    present = _alive(session.id, number) & whole
    if source is None:
        _retire(db, session, present)
    else:
        # Of the object's own chunks, those that have not been replaced since are already right.
        _retire(
            db, session, present & (ChunkRow.born > source[1]) if source[0] == number else present
        )
        columns = ChunkRow.session_id, ChunkRow.block, *_CONTENT
        copies = select(*columns, literal(number), literal(session.epoch))
        copies = copies.where(_alive(session.id, *source), whole, ~present)
        names = [*(column.key for column in columns), "object", "born"]
        db.execute(insert(ChunkRow).from_select(names, copies))
    for block in {edge // BLOCK for edge in pair if edge % BLOCK}:
        old = _of(db, session, number, block)
        given = _of(db, session, source[0], block, source[1]) if source else {}
        new = {frame: each for frame, each in old.items() if not start <= frame < stop}
        new |= {frame: each for frame, each in given.items() if start <= frame < stop}
        if new != old:
            put(db, session, number, {block: new})


@cache
def _loading(of_one: bool, pinned: bool) -> Select[int, bytes, bytes, bytes | None]:
    which = (
        _alive(
            bindparam("session"),
            bindparam("number") if of_one else None,
            bindparam("epoch") if pinned else None,
        ),
        ChunkRow.block == bindparam("block"),
    )
    return select(ChunkRow.object, *_CONTENT).where(*which).order_by(ChunkRow.object)


def _alive(
    session_id: Given[str], number: Given[int] | None, epoch: Given[int] | None = None
) -> ColumnElement[bool]:
    """Now, or in a pinned epoch."""
    alive: ColumnElement[bool] = ChunkRow.died.is_(None)
    if epoch is not None:
        alive = (ChunkRow.born <= epoch) & (alive | (ChunkRow.died > epoch))
    alive &= ChunkRow.session_id == session_id
    return alive if number is None else alive & (ChunkRow.object == number)


def _of(
    db: Transaction, session: SessionRow, number: int, block: int, epoch: int | None = None
) -> dict[int, StoredResult]:
    return {
        frame: each[number] for frame, each in load(db, session.id, block, number, epoch).items()
    }


def _packed(block: int, held: Held) -> dict[str, object]:
    ordered = [held[frame] for frame in sorted(held)]
    return {
        "block": block,
        "readings": b"".join(result.reading for result in ordered),
        "masks": parcels.joined([result.mask for result in ordered]),
        "heats": parcels.joined([result.heat for result in ordered]),
    }


def _retire(db: Transaction, session: SessionRow, which: ColumnElement[bool]) -> None:
    db.execute(delete(ChunkRow).where(which, ChunkRow.born == session.epoch))
    db.execute(update(ChunkRow).where(which).values(died=session.epoch))
