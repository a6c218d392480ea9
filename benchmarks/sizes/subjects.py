"""The inputs: generated videos with generated masks, each large in one way."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks.films import write_film
from benchmarks.planting import wanderer
from benchmarks.service import Service
from rotowalk.arrays import Image
from rotowalk.masks import Box
from rotowalk.store import accounts, edits, jobs, sessions, tracks, videos
from rotowalk.store.database import add
from rotowalk.store.log import Author
from rotowalk.store.states import JobState, VideoStatus
from rotowalk.store.tables import SessionRow, new_id
from rotowalk.video.index import VideoIndex

CYCLE = 60


class Subject(NamedTuple):
    frames: int = 1000
    size: tuple[int, int] = (640, 360)
    objects: int = 3
    edits: int = 0
    videos: int = 0
    """Others in the project, each with a session that has been edited."""

    def film(self, folder: Path) -> Path:
        """Made once, and then found in the folder."""
        path = folder / "{} frames of {}x{}.mp4".format(self.frames, *self.size)
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            write_film(draft := path.with_stem(f"{path.stem} draft"), self._images())
            draft.replace(path)
        return path

    def disc(self, frame: int) -> tuple[int, int]:
        (width, height), angle = self.size, 2 * np.pi * frame / CYCLE
        return round(width / 2 + height / 4 * np.cos(angle)), round(
            height * (2 + np.sin(angle)) / 4
        )

    def _images(self) -> Iterator[Image]:
        """A dark disc that circles over a blotchy ground."""
        blotches = np.random.default_rng(0).integers(110, 230, (18, 32, 3), np.uint8)
        ground = np.asarray(
            cv2.resize(blotches, self.size, interpolation=cv2.INTER_CUBIC), np.uint8
        )
        for n in range(self.frames):
            image = ground.copy()
            cv2.circle(image, self.disc(n), self.size[1] // 8, (20, 20, 20), cv2.FILLED)
            yield image

    def age(self, service: Service, session: str, film: Path) -> None:
        """Give a tracked session its edits, each tracked in turn, and the project its videos."""
        picture, chance = Box(0, 0, *self.size), np.random.default_rng(0)
        with service.writing() as db:
            row = sessions.get(db, session.rpartition("/")[2], lock=True)
            author, video = Author(accounts.owner(db).id), videos.get(db, row.video_id)
            for frame, k in chance.integers(
                (0, 1), (self.frames, self.objects + 1), (self.edits, 2)
            ).tolist():
                edits.mark(db, row, author, frame, {k: edits.Drawing(wanderer(k, frame, picture))})
                tracks.extend(db, row, k, {}, [(0, self.frames)])
            drawn = {1: edits.Drawing(wanderer(1, 0, picture))}
            index = VideoIndex.from_bytes(video.frame_index or b"")
            for n in range(self.videos):
                other = videos.create(db, new_id(), video.project_id, f"trial {n}.mp4", str(film))
                videos.publish(db, other.id, index, VideoStatus.READY)
                jobs.end(db, jobs.get(db, other.job_id), JobState.SUCCEEDED)
                setup = {"engine": row.engine, "quality": row.quality, "refine": False}
                edits.mark(db, add(db, SessionRow(video_id=other.id, **setup)), author, 0, drawn)


SUBJECTS = {
    "usual": Subject(),
    "100,000 frames": Subject(frames=100_000, size=(160, 90), objects=2),
    "4K": Subject(frames=100, size=(3840, 2160)),
    "30 objects": Subject(objects=30),
    "5,000 edits": Subject(frames=10_000, size=(320, 180), edits=5000),
    "10,000 videos": Subject(videos=10_000),
}
