"""What the guide makes of a session. It works from the readings alone, and loads no mask."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from sqlalchemy import select

from rotowalk.arrays import Floats, Ints
from rotowalk.guide.guide import Guide
from rotowalk.guide.readings import Evidence
from rotowalk.masks import Mask
from rotowalk.store import chunks, tracks
from rotowalk.store.database import Transaction
from rotowalk.store.tables import DrawingRow, KeyframeRow, SessionRow
from rotowalk.store.tracks import Track


@dataclass(frozen=True)
class Guidance:
    """Loaded in a transaction, and worked out after it."""

    frames: int
    size: tuple[int, int]
    engine: str
    tracks: list[Track]
    evidence: dict[int, Evidence]

    @classmethod
    def load(cls, db: Transaction, session: SessionRow, number: int | None = None) -> Self:
        video, known = session.video, tracks.of_session(db, session, number)
        empty = select(KeyframeRow.object, KeyframeRow.frame).filter_by(session_id=session.id)
        empty = empty.join(DrawingRow).where(DrawingRow.mask == Mask.empty().to_bytes())
        absences = defaultdict(list)
        for k, frame in db.execute(empty.order_by(KeyframeRow.frame)):
            absences[k].append(frame)
        evidence = {t.number: _evidence(db, session, t, absences[t.number]) for t in known}
        size = video.width or 0, video.height or 0
        return cls(video.frames, size, session.engine, known, evidence)

    @cached_property
    def guide(self) -> Guide:
        return Guide(self.evidence.values(), self.engine, self.size)

    def qualities(self, number: int) -> tuple[Ints, Floats]:
        """The frames on which an object has an up-to-date mask, and its expected quality there."""
        evidence = self.evidence[number]
        frames = np.append(evidence.frames, evidence.keyframes).astype(np.int64)
        values = np.append(self.guide.qualities[evidence], np.ones(len(evidence.keyframes)))
        order = np.argsort(frames)
        return frames[order], values[order]

    def doubts(self, number: int, bins: int, shown: range) -> list[float | None]:
        """One less the lowest quality in each of at most `bins` equal parts of some frames.

        A part without an up-to-date mask has None.
        """
        bins = min(bins, len(shown))
        frames, values = self.qualities(number)
        chosen = slice(*np.searchsorted(frames, [shown.start, shown.stop]))
        peaks = np.full(bins, -1.0)
        places = (frames[chosen] - shown.start) * bins // max(len(shown), 1)
        np.maximum.at(peaks, places, 1 - values[chosen])
        return [peak if peak >= 0 else None for peak in peaks.round(3).tolist()]


def _evidence(db: Transaction, session: SessionRow, track: Track, absences: list[int]) -> Evidence:
    readings = chunks.readings(db, session.id, track.number)
    frames = readings["frame"].astype(np.int64)
    current = track.holds(track.settled, frames) & ~np.isin(frames, track.keyframes)
    return Evidence(
        track.number,
        track.name,
        readings[current if track.drawings else slice(0)],
        track.keyframes,
        absences,
        track.dismissed,
        track.locked,
    )
