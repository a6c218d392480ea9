"""A tracked session, made without the time that tracking takes: the editor cannot tell."""

from collections.abc import Callable

import cv2
import numpy as np

from benchmarks.service import Service
from rotowalk.engines.engine import Result
from rotowalk.masks import Box, Mask
from rotowalk.store import accounts, edits, sessions, tracks, videos
from rotowalk.store.chunks import StoredResult
from rotowalk.store.log import Author

LEGS = 8

type Shape = Callable[[int, int, Box], Mask]
"""Of an object, on a frame."""


def wanderer(number: int, frame: int, picture: Box) -> Mask:
    """A shape with legs that moves and turns. Up to the fifth, each is larger than the last."""
    radius = round(picture.height * (number % 6 + 1) / 36)
    angles = np.linspace(0, 2 * np.pi, 200)
    reach = radius * (0.7 + 0.3 * np.sin(LEGS * angles + frame / 9))
    rim = radius + np.column_stack([reach * np.cos(angles), reach * np.sin(angles)])
    pixels = np.zeros((2 * radius + 1,) * 2, np.uint8)
    cv2.fillPoly(pixels, [rim.round().astype(np.int32)], (1,))
    sway = 0.5 + 0.3 * np.sin(np.array([frame / 190, frame / 130]) + 2.5 * number)
    return Mask.from_array(pixels.view(bool)).centred(*sway * picture.size)


def plant(service: Service, session: str, objects: int, shape: Shape = wanderer) -> None:
    with service.writing() as db:
        row = sessions.get(db, session.rpartition("/")[2], lock=True)
        picture = Box(0, 0, *videos.frame_size(row.video, 0))
        for k in range(1, objects + 1):
            drawn = {k: edits.Drawing(shape(k, 0, picture))}
            edits.mark(db, row, Author(accounts.owner(db).id), 0, drawn)
            results = {}
            for n in videos.frames_of(row)[1:]:
                mask, doubt = shape(k, n, picture), 0.1 + 0.1 * np.sin(n / 50 + k)
                spot, wrong = mask.box[:2], doubt * mask.area
                results[n] = StoredResult.pack(
                    n, Result(k, mask, 1 - doubt, 1, spot, mask.box, wrong)
                )
            tracks.extend(db, row, k, results, [])
