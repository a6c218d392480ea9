"""What the guide makes of a session. It works from the readings alone, and loads no mask."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rotowalk.guide.readings import Readings, doubt
from rotowalk.guide.suggestions import Suggestion, suggest
from rotowalk.store import chunks, tracks, videos
from rotowalk.store.database import Transaction
from rotowalk.store.tables import SessionRow
from rotowalk.store.tracks import Track


@dataclass(frozen=True)
class Guidance:
    frames: int
    tracks: Sequence[Track]
    stored: Readings

    @classmethod
    def load(cls, db: Transaction, session: SessionRow) -> Self:
        frames = videos.get(db, session.video_id).frames
        return cls(frames, tracks.of_session(db, session.id), chunks.readings(db, session.id))

    def suggestions(self, limit: int) -> list[Suggestion]:
        fresh = np.concatenate([self.stored[:0], *map(self._fresh, self.tracks)])
        return suggest(fresh, limit) if fresh.size else []

    def doubts(self, track: Track, bins: int) -> list[float | None]:
        """The highest doubt in each of at most `bins` equal stretches of the video.

        A keyframe has a doubt of 0, and a stretch without a fresh mask has None.
        """
        bins = min(bins, self.frames)
        readings = self._fresh(track)
        frames = np.concatenate([readings["frame"], track.keyframes]).astype(np.int64)
        values = np.concatenate([doubt(readings).clip(0, 1), np.zeros(len(track.keyframes))])
        peaks = np.full(bins, -1.0)
        np.maximum.at(peaks, frames * bins // max(self.frames, 1), values)
        return [peak if peak >= 0 else None for peak in peaks.round(3).tolist()]

    def _fresh(self, track: Track) -> Readings:
        """The readings of a track's fresh masks, by frame."""
        readings = self.stored[self.stored["object"] == track.number]
        # A frame lies in a range when an odd number of the ranges' ends are at or before it.
        passed = np.searchsorted(np.ravel(track.tracked), readings["frame"], side="right")
        fresh: Readings = readings[passed % 2 == 1]
        return fresh[np.argsort(fresh["frame"], kind="stable")]
