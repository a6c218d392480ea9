"""Tracking with no server: keyframes in, a picture of labels for each frame out."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

import numpy as np

from rotowalk.arrays import Labels
from rotowalk.engines.engine import Engine, Result, Step
from rotowalk.errors import NoKeyframe
from rotowalk.guide.guide import Guide
from rotowalk.guide.readings import READING, Evidence, Readings, take_readings
from rotowalk.keyframes import Keyframe
from rotowalk.masks import Mask
from rotowalk.planner.composing import compose
from rotowalk.planner.running import run
from rotowalk.planner.stretches import Known, plan
from rotowalk.video.source import VideoInfo


class Spool:
    """The planner's `Stored`. Results come in any order, so they wait in a temporary file."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("")  # With no name, SQLite uses a file and deletes it.
        self._file.execute("CREATE TABLE results (frame, object, confidence, mask, reading)")
        self._file.execute("CREATE INDEX by_frame ON results (frame)")
        self.close = self._file.close

    def add(self, step: Step) -> None:
        rows = [
            (r.object, r.confidence, r.mask.to_bytes(), take_readings([(step.frame, r)]).tobytes())
            for r in step.results
        ]
        query = "INSERT INTO results VALUES (?, ?, ?, ?, ?)"
        self._file.executemany(query, [(step.frame, *row) for row in rows])

    def before(self, number: int, frame: int) -> Result:
        raise LookupError("a single run starts with no masks")

    def now(self, frame: int) -> dict[int, Mask]:
        return {number: mask for number, _, mask in self.on_frame(frame)}

    def count(self, frame: int) -> int:
        query = "SELECT count(*) FROM results WHERE frame = ?"
        return int(self._file.execute(query, [frame]).fetchone()[0])

    def on_frame(self, frame: int) -> list[tuple[int, float, Mask]]:
        query = "SELECT object, confidence, mask FROM results WHERE frame = ?"
        return [
            (k, sure, Mask.from_bytes(mask)) for k, sure, mask in self._file.execute(query, [frame])
        ]

    def readings(self, number: int) -> Readings:
        query = "SELECT reading FROM results WHERE object = ? ORDER BY frame"
        joined = bytearray()
        for (reading,) in self._file.execute(query, [number]):
            joined += reading
        return np.frombuffer(joined, READING)


class Tracking:
    """One run over a video."""

    def __init__(
        self, engine: Engine, info: VideoInfo, keyframes: Sequence[Keyframe], frames: range
    ) -> None:
        if not keyframes:
            raise NoKeyframe
        self._engine = engine
        self._size = info.width, info.height
        self._frames = frames
        self._keyframes: dict[int, list[Keyframe]] = defaultdict(list)
        marked: dict[int, dict[int, Mask]] = defaultdict(dict)
        for keyframe in keyframes:
            self._keyframes[keyframe.frame].append(keyframe)
            marked[keyframe.object][keyframe.frame] = keyframe.mask
        self._plan = plan({number: Known(masks) for number, masks in marked.items()}, frames)
        self._spool = Spool()
        self.close = self._spool.close

    def labels(self, report: Callable[[int, int], None]) -> Iterator[Labels]:
        """A picture for each frame in order, as soon as all its objects are tracked there.

        `report` is told of each step, as (done, total).
        """
        done, total = 0, self._plan.total
        with closing(run(self._engine, self._plan, self._spool)) as events:
            steps = (event for event in events if isinstance(event, Step))
            for frame in self._frames:
                keyframes = self._keyframes.get(frame, [])
                wanted = len(self._plan.known) - len(keyframes)
                while self._spool.count(frame) < wanted:
                    self._spool.add(next(steps))
                    done += 1
                    report(done, total)
                yield compose(self._spool.on_frame(frame), keyframes, *self._size)

    def guide(self, engine: str) -> Guide:
        """Given the name of the engine."""
        evidence = []
        for number, known in self._plan.known.items():
            marked = sorted(known.keyframes)
            absences = [frame for frame in marked if not known.keyframes[frame]]
            readings = self._spool.readings(number)
            evidence.append(Evidence(number, f"object {number}", readings, marked, absences))
        return Guide(evidence, engine, self._size)
