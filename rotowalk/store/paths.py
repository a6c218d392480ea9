"""Where an object goes, and how fast, from the boxes of its masks."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import select

from rotowalk import ranges
from rotowalk.masks import Mask
from rotowalk.store import chunks, tracks
from rotowalk.store.database import Transaction
from rotowalk.store.tables import DrawingRow, KeyframeRow, SessionRow


@dataclass(frozen=True)
class Path:
    frames: list[int]
    x: list[float]
    y: list[float]
    speed: list[float | None]


def trace(db: Transaction, session: SessionRow, number: int, most: int) -> Path:
    """Through at most so many points, each with the top speed on the way to it.

    A speed is in pixels a frame. There is none where the object was not seen all the way.
    """
    track, readings = tracks.get(db, session, number), chunks.readings(db, session.id, number)
    drawn = select(KeyframeRow.frame, DrawingRow.mask)
    drawn = drawn.join(DrawingRow).where(
        KeyframeRow.session_id == session.id, KeyframeRow.object == number
    )
    boxes = np.zeros((max(track.frames.stop, 1), 4))
    readings = readings[readings["frame"] < len(boxes)]
    boxes[readings["frame"]] = readings["box"]
    for frame, mask in db.execute(drawn.where(KeyframeRow.frame < len(boxes))):
        boxes[frame] = Mask.from_bytes(mask).box
    frames = np.array(track.frames, np.int64)
    frames = frames[(boxes[frames, 2] > 0) & ~ranges.holds(track.absent, frames)]
    if not frames.size:
        return Path([], [], [], [])
    places = (boxes[frames, :2] + boxes[frames, 2:]) / 2
    speeds = np.hypot(*np.diff(places, axis=0).T) / session.step
    speeds[np.diff(frames) > session.step] = np.nan
    kept = np.unique(np.linspace(0, len(frames) - 1, most).round().astype(np.int64))
    tops = np.maximum.reduceat(speeds, kept[:-1]).round(2).tolist()
    x, y = places[kept].T.tolist()
    return Path(frames[kept].tolist(), x, y, [None, *(None if np.isnan(v) else v for v in tops)])
