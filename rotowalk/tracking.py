"""Tracking with no server: keyframes in, each frame's masks out."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Container, Sequence

import numpy as np

from rotowalk.engines.engine import Engine, Result, Step
from rotowalk.errors import RotowalkError
from rotowalk.guide.guide import Guide
from rotowalk.guide.readings import READING, Evidence, Readings, take_readings
from rotowalk.keyframes import Keyframe
from rotowalk.masks import Mask, Shown
from rotowalk.planner.composing import shown
from rotowalk.planner.running import run
from rotowalk.planner.stretches import Known, plan
from rotowalk.video.source import VideoInfo


class Spool:
    """The planner's `Stored`. Results come in any order, so they wait in a temporary file."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("", check_same_thread=False)  # No name: a temporary file.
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
    """One run over a video, which goes only as far as it is asked."""

    def __init__(
        self,
        engine: Engine,
        info: VideoInfo,
        keyframes: Sequence[Keyframe],
        frames: range,
        report: Callable[[int, int], None],
    ) -> None:
        """`report` is told of each step, as (done, total)."""
        self._size, self._report = info.size, report
        self._keyframes: dict[int, list[Keyframe]] = defaultdict(list)
        marked: dict[int, dict[int, Mask]] = defaultdict(dict)
        for keyframe in keyframes:
            self._keyframes[keyframe.frame].append(keyframe)
            marked[keyframe.object][keyframe.frame] = keyframe.mask
        self._plan = plan({number: Known(masks) for number, masks in marked.items()}, frames)
        self._total = self._plan.total
        self._spool = Spool()
        self._events = run(engine, self._plan, self._spool)
        self._steps = enumerate((event for event in self._events if isinstance(event, Step)), 1)

    def on(self, frame: int, objects: Container[int] = range(256)) -> dict[int, Shown]:
        """One frame's masks, as soon as all its objects are tracked there."""
        keyframes = self._keyframes.get(frame, [])
        while self._spool.count(frame) < len(self._plan.known) - len(keyframes):
            if not self._advance():
                raise RotowalkError("tracking was stopped before this frame: start it again")
        computed = (each for each in self._spool.on_frame(frame) if each[0] in objects)
        return shown(computed, [each for each in keyframes if each.object in objects])

    def close(self) -> None:
        self._events.close()
        self._spool.close()

    def _advance(self) -> bool:
        done, step = next(self._steps, (0, None))
        if step:
            self._spool.add(step)
            self._report(done, self._total)
        return step is not None

    def guide(self, engine: str) -> Guide:
        """Given the name of the engine."""
        while self._advance():
            pass
        evidence = []
        for number, known in self._plan.known.items():
            marked = sorted(known.keyframes)
            absences = [frame for frame in marked if not known.keyframes[frame]]
            readings = self._spool.readings(number)
            evidence.append(Evidence(number, f"object {number}", readings, marked, absences))
        return Guide(evidence, engine, self._size)
