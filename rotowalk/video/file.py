"""Any frame of an indexed video file, with cheap steps in either direction."""

from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

import av

from rotowalk.arrays import Image
from rotowalk.video.cursor import Cursor, FrameMap
from rotowalk.video.display import Display
from rotowalk.video.index import VideoIndex
from rotowalk.video.limits import Limits

_RUN_BYTES = 64 * 10**6
"""Decoded frames that each of the two fronts may hold while it goes backwards."""

_RECENT_BYTES = 20 * 10**6
_RECENT_FRAMES = 4
"""The last images are kept as well, since callers often look at a frame's neighbour again."""

_MAX_STEP = 64
"""Going back by more frames than this is a jump, and not a step."""


@dataclass(eq=False)
class _Front:
    cursor: Cursor
    run: dict[int, av.VideoFrame] = field(default_factory=dict)
    """Frames that steps backwards will want, in the codec's own compact pixel format."""


class FileVideo:
    def __init__(self, path: Path, index: VideoIndex, limits: Limits) -> None:
        self.info = index.info
        self.time = index.time
        self._map = FrameMap(index)
        self._display = Display(self.info.width, self.info.height, index.orientation)
        self._fronts = [_Front(Cursor(path, limits, self._map)) for _ in range(2)]
        """The one that was used last comes last."""
        self._asked: deque[int] = deque(maxlen=8)
        self._frame_bytes = 1
        """The size of the largest decoded frame so far."""
        room = _RECENT_BYTES // (3 * self.info.width * self.info.height)
        self._recent: deque[tuple[int, Image]] = deque(maxlen=min(max(room, 1), _RECENT_FRAMES))

    def frame(self, n: int) -> Image:
        self.info.check_frame(n)
        for number, image in self._recent:
            if number == n:
                return image
        decoded = self._decoded(n)
        self._frame_bytes = max(self._frame_bytes, sum(p.buffer_size for p in decoded.planes))
        image = self._display.image(decoded)
        self._recent.append((n, image))
        self._asked.append(n)
        return image

    def close(self) -> None:
        self._recent.clear()
        for front in self._fronts:
            front.run.clear()
            front.cursor.close()

    def _decoded(self, n: int) -> av.VideoFrame:
        for front in self._fronts:
            if n in front.run:
                return self._use(front).run[n]
        step = self._step_back(n)
        ahead = {d: front for front in self._fronts if (d := front.cursor.distance(n)) is not None}
        if ahead and (step is None or min(ahead) < step):
            front = self._use(ahead[min(ahead)])
        elif step is not None:
            owners = [front for front in self._fronts if n + step in front.run]
            return self._read_run(self._use((owners or self._fronts)[0]), n, step)
        else:
            front = self._use(self._fronts[0])
        front.run.clear()
        return front.cursor.read(n)

    def _use(self, front: _Front) -> _Front:
        self._fronts.sort(key=lambda other: other is front)
        return front

    def _step_back(self, n: int) -> int | None:
        """The stride, if frame n follows on from a recent request going backwards."""
        gaps = [asked - n for asked in self._asked if 0 < asked - n <= _MAX_STEP]
        if not gaps:
            return None
        return min(gaps) if n + 2 * min(gaps) in self._asked else 1

    def _read_run(self, front: _Front, n: int, step: int) -> av.VideoFrame:
        """Decode up to frame n, and keep as many of the coming steps as fit."""
        front.run.clear()
        room = max(1, _RUN_BYTES // self._frame_bytes)
        for number in reversed(range(n, self._map.start_for(n) - 1, -step)[:room]):
            front.run[number] = front.cursor.read(number)
        return front.run[n]
