"""Tracking with no server: keyframes in, a picture of labels for each frame out."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

import numpy as np

from rotowalk import planner
from rotowalk.arrays import Labels
from rotowalk.engines.engine import Engine, Result, Step
from rotowalk.guide.readings import READING, take_readings
from rotowalk.guide.suggestions import Suggestion, suggest
from rotowalk.keyframes import Keyframe
from rotowalk.masks import Mask
from rotowalk.video.source import VideoInfo


class Tracking:
    """One run over a video. Results come in any order, so they wait in a temporary file."""

    def __init__(
        self, engine: Engine, info: VideoInfo, keyframes: Sequence[Keyframe], frames: range
    ) -> None:
        self._engine = engine
        self._info = info
        self._frames = frames
        self._spans = planner.plan(keyframes, frames)
        self._keyframes: dict[int, list[Keyframe]] = defaultdict(list)
        for keyframe in keyframes:
            self._keyframes[keyframe.frame].append(keyframe)
        self._objects = len({keyframe.object for keyframe in keyframes})
        self._readings = bytearray()
        self._spool = sqlite3.connect("")  # With no name, SQLite uses a file and deletes it.
        self._spool.execute("CREATE TABLE results (frame, object, confidence, mask)")
        self._spool.execute("CREATE INDEX by_frame ON results (frame)")

    def labels(self, report: Callable[[int, int], None]) -> Iterator[Labels]:
        """A picture for each frame in order, as soon as all its objects are tracked there.

        `report` is told of each step, as (done, total).
        """
        done, total = 0, sum(len(span.frames) for span in self._spans)
        with closing(planner.run(self._engine, self._spans)) as events:
            steps = (event for event in events if isinstance(event, Step))
            for frame in self._frames:
                keyframes = self._keyframes.get(frame, [])
                while len(rows := self._rows(frame)) + len(keyframes) < self._objects:
                    self._keep(next(steps))
                    done += 1
                    report(done, total)
                results = [
                    Result(k, Mask.from_bytes(mask), sure, 0.0, (0, 0)) for k, mask, sure in rows
                ]
                yield planner.compose(results, keyframes, self._info.width, self._info.height)

    def suggestions(self) -> list[Suggestion]:
        return suggest(np.frombuffer(self._readings, READING))

    def close(self) -> None:
        self._spool.close()

    def _keep(self, step: Step) -> None:
        self._spool.executemany(
            "INSERT INTO results VALUES (?, ?, ?, ?)",
            [(step.frame, r.object, r.confidence, r.mask.to_bytes()) for r in step.results],
        )
        self._readings += take_readings((step.frame, r) for r in step.results).tobytes()

    def _rows(self, frame: int) -> list[tuple[int, bytes, float]]:
        query = "SELECT object, mask, confidence FROM results WHERE frame = ?"
        return self._spool.execute(query, (frame,)).fetchall()
