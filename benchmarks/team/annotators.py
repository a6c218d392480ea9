"""People at work, as the requests that the editor makes for them."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np

from benchmarks.planting import wanderer
from rotowalk.formats.mask_png import write_labels
from rotowalk.masks import Box, Mask, paint

STEPPING_BLOCK = 4
"""The editor loads the masks of this many frames together."""


@dataclass
class Annotator:
    url: str
    token: str
    video: str
    session: str
    picture: Box
    animal: Sequence[Mask]
    """Object 2, which is really in the video."""
    frame: int = 0

    def connect(self) -> Requests:
        return Requests(HTTPConnection(urlsplit(self.url).netloc), self)


class Requests(NamedTuple):
    """One of a browser's connections. httpx would take a third of a core from the server."""

    connection: HTTPConnection
    person: Annotator

    def step(self) -> None:
        self.person.frame = frame = self.person.frame + 1
        self._send("GET", f"{self.person.video}/frames/{frame}")
        if frame % STEPPING_BLOCK == 0:
            self._masks(frame, STEPPING_BLOCK)

    def poll(self) -> None:
        self._send("GET", self.person.session)

    def brush(self) -> None:
        frame, png = self.person.frame, _stroke(self.person.picture)
        self._send("PUT", f"{self.person.session}/keyframes/{frame}?object=1", png)
        self._masks(frame)

    def approach(self, frame: int) -> None:
        """The pointer comes onto the picture."""
        self._send("POST", f"{self.person.session}/anticipate", {"frame": frame, "object": 2})

    def click(self, frame: int, count: int) -> None:
        """The latest of `count` that correct a tracked mask, each of which it disobeys."""
        mask = self.person.animal[frame]
        pixels = (np.argwhere(mask.pixels)[:, ::-1] + mask.box[:2]).tolist()
        (x0, y0), middle, (x1, y1) = pixels[0], pixels[len(pixels) // 5], pixels[-1]
        spots = ((x0, y0 - 2), True), (middle, False), ((x1, y1 + 2), True)
        points = [{"x": x, "y": y, "include": include} for (x, y), include in spots[:count]]
        body = {"frame": frame, "object": 2, "points": points}
        self._send("POST", f"{self.person.session}/prompts", body)
        self._masks(frame)

    def _masks(self, frame: int, count: int = 1) -> None:
        self._send("GET", f"{self.person.session}/masks?start={frame}&stop={frame + count}")

    def _send(self, method: str, path: str, body: object = None) -> None:
        headers = {"Authorization": f"Bearer {self.person.token}"}
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        assert isinstance(body, bytes | None)
        self.connection.request(method, f"/api/v1{path}", body, headers)
        answer = self.connection.getresponse()
        content = answer.read()
        if answer.status >= 300:
            raise ConnectionError(f"{method} {path}: {answer.status} {content!r}")


@cache
def _stroke(picture: Box) -> bytes:
    return write_labels(paint([(1, wanderer(1, 0, picture))], *picture.size))


def timed(act: Callable[[], None], due: float) -> float:
    """In ms from when it was due, so that a slow answer counts against those that it delays."""
    time.sleep(max(0, due - time.monotonic()))
    act()
    return 1000 * (time.monotonic() - due)
