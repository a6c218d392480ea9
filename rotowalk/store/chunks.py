"""Computed masks, in one chunk for each object and block of frames.

Saving into a block replaces its chunk with a fuller one. So masks can be saved as often as they
come, and the number of rows still depends only on the length of the video.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from sqlalchemy import ColumnElement, delete, exists, insert, literal, select, update

from rotowalk.engines.engine import Result
from rotowalk.guide.readings import READING, Readings, take_readings
from rotowalk.masks import Mask
from rotowalk.store.database import Transaction
from rotowalk.store.tables import ChunkRow, HoldRow

BLOCK = 64
"""Frames in a block. Part of the stored form."""

_END = np.dtype("<u4")

UNHELD = ~exists().where(HoldRow.chunk_id == ChunkRow.id)


@dataclass(frozen=True)
class StoredResult:
    """One object on one frame: a READING, and the bytes of its mask."""

    reading: bytes
    mask: bytes

    @classmethod
    def pack(cls, frame: int, result: Result) -> Self:
        return cls(take_readings([(frame, result)]).tobytes(), result.mask.to_bytes())

    def unpack(self) -> Result:
        (reading,) = np.frombuffer(self.reading, READING)
        return Result(
            object=int(reading["object"]),
            mask=Mask.from_bytes(self.mask),
            confidence=float(reading["confidence"]),
            uncertainty=float(reading["uncertainty"]),
            spot=(int(reading["x"]), int(reading["y"])),
        )


def save(
    db: Transaction, session_id: str, number: int, results: Mapping[int, StoredResult]
) -> None:
    """Store one object's results by frame, in place of any that it has on those frames."""
    blocks: dict[int, dict[int, StoredResult]] = defaultdict(dict)
    for frame, result in results.items():
        blocks[frame // BLOCK][frame] = result
    for block, new in blocks.items():
        this = _current(session_id, number) & (ChunkRow.block == block)
        merged = dict(_load(db, this)) | new
        _retire(db, this)
        ordered = [merged[frame] for frame in sorted(merged)]
        ends = np.cumsum([len(result.mask) for result in ordered]).astype(_END)
        db.execute(
            insert(ChunkRow).values(
                session_id=session_id,
                block=block,
                object=number,
                readings=b"".join(result.reading for result in ordered),
                masks=b"".join([ends.tobytes(), *(result.mask for result in ordered)]),
            )
        )


def drop(db: Transaction, session_id: str, number: int) -> None:
    _retire(db, _current(session_id, number))


def on_frame(
    db: Transaction, session_id: str, frame: int, number: int | None = None
) -> list[StoredResult]:
    found = _load(db, _current(session_id, number) & (ChunkRow.block == frame // BLOCK))
    return [result for at, result in found if at == frame]


def readings(db: Transaction, session_id: str) -> Readings:
    """Those of every computed mask, fresh or stale, in no order. This loads no pixels."""
    stored = db.scalars(select(ChunkRow.readings).where(_current(session_id)))
    return np.frombuffer(b"".join(stored), READING)


def hold(db: Transaction, session_id: str, job_id: str) -> None:
    """Keep the session's present chunks until the job ends, whatever replaces them."""
    present = select(literal(job_id), ChunkRow.id).where(_current(session_id))
    db.execute(insert(HoldRow).from_select(["job_id", "chunk_id"], present))


def held(
    db: Transaction, session_id: str, job_id: str, block: int
) -> dict[int, list[StoredResult]]:
    """By frame, the results in one block as they were when the job took its hold."""
    by_job = exists().where(HoldRow.job_id == job_id, HoldRow.chunk_id == ChunkRow.id)
    in_block = (ChunkRow.session_id == session_id) & (ChunkRow.block == block)
    by_frame = defaultdict(list)
    for frame, result in _load(db, in_block & by_job):
        by_frame[frame].append(result)
    return by_frame


def _current(session_id: str, number: int | None = None) -> ColumnElement[bool]:
    current = (ChunkRow.session_id == session_id) & ChunkRow.retired.is_not(True)
    return current if number is None else current & (ChunkRow.object == number)


def _load(db: Transaction, which: ColumnElement[bool]) -> Iterator[tuple[int, StoredResult]]:
    """A chunk's `masks` hold the offset at which each ends, and then the masks themselves."""
    query = select(ChunkRow.readings, ChunkRow.masks).where(which).order_by(ChunkRow.object)
    size = READING.itemsize
    for stored, masks in db.execute(query).all():
        frames = np.frombuffer(stored, READING)["frame"].tolist()
        ends = np.frombuffer(masks, _END, len(frames))
        offsets = [ends.nbytes + end for end in (0, *ends.tolist())]
        for i, (start, stop) in enumerate(pairwise(offsets)):
            yield frames[i], StoredResult(stored[i * size : (i + 1) * size], masks[start:stop])


def _retire(db: Transaction, which: ColumnElement[bool]) -> None:
    db.execute(delete(ChunkRow).where(which, UNHELD))
    db.execute(update(ChunkRow).where(which).values(retired=True))
