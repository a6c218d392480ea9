"""A session on a video that exists only as a row, with masks that tell where they came from."""

import numpy as np
from sqlalchemy import func, select

from rotowalk import ranges
from rotowalk.engines.engine import Result, Step
from rotowalk.masks import Mask
from rotowalk.store import (
    accounts,
    chunks,
    edits,
    jobs,
    layers,
    projects,
    propagations,
    sessions,
    tracks,
    trash,
    videos,
)
from rotowalk.store.harvests import Harvest
from rotowalk.store.log import Author
from rotowalk.store.states import JobState, VideoStatus
from rotowalk.store.tables import DrawingRow, new_id

FRAMES = 200
SIZE = 256


def dot(x, y=0):
    return Mask.from_array(np.ones((1, 1), bool), x, y)


class Bench:
    def __init__(self, store, **setup):
        self.store = store
        with store.writing() as db:
            self.user = accounts.owner(db).id
            ((project, _),) = projects.of_user(db, self.user)
            video = videos.create(db, new_id(), project.id, "clip")
            video.status, video.frames = VideoStatus.READY, FRAMES
            video.width = video.height = SIZE
            jobs.end(db, jobs.get(db, video.job_id), JobState.SUCCEEDED)
            self.video = video.id
            self.session = sessions.create(
                db, video.id, sessions.Setup("harmonic", "fast", **setup)
            ).id

    def do(self, action, *args):
        with self.store.writing() as db:
            return action(db, sessions.get(db, self.session, lock=True), *args)

    def edit(self, action, *args, seen=None):
        self.do(action, Author(self.user, seen), *args)

    def mark(self, frame, number=1, mask=None, seen=None):
        drawing = edits.Drawing(mask or dot(frame, SIZE - number))
        self.edit(edits.mark, frame, {number: drawing}, seen=seen)

    def claim(self, job):
        with self.store.writing() as db:
            return jobs.claim(db, job.id, "worker", 60)

    def begin(self, scope=None):
        """A claimed propagation, and the frames that it has to do."""
        job = self.claim(self.do(propagations.request, scope))
        with self.store.writing() as db:
            start = propagations.start(db, jobs.renew(db, job, 60))
        return job, sorted(n for turn in start.plan.turns for each in turn for n in each.frames)

    def save(self, job, frames, row=0, number=1):
        """Frame n gets a dot at (n, row), and a doubt of n / 1000."""
        harvest = Harvest(self.store, self.session, 0)
        for n in frames:
            harvest.add(
                Step(n, (Result(number, dot(n, row), 1 - n / 1000, n, (n, row), wrong=n / 1000),))
            )
        with self.store.writing() as db:
            jobs.renew(db, job, 60)
            harvest.save(db)

    def finish(self, job):
        with self.store.writing() as db:
            jobs.end(db, jobs.renew(db, job, 60), JobState.SUCCEEDED)

    def propagate(self, row=0):
        """Every mask that is not settled becomes a dot: in that row for object 1, and on down."""
        job, _ = self.begin()
        for number, track in self.tracks().items():
            frames = [n for pair in track.untracked for n in ranges.among(track.frames, *pair)]
            self.save(job, frames, row + number - 1, number)
        self.finish(job)

    def tracks(self):
        with self.store.reading() as db:
            return {
                track.number: track
                for track in tracks.of_session(db, sessions.get(db, self.session))
            }

    def labels(self, frame):
        with self.store.reading() as db:
            return layers.on_frame(db, self.session, frame).compose(SIZE, SIZE)

    def masks(self, number):
        """By frame, those of one object that are not empty."""
        with self.store.reading() as db:
            blocks = (chunks.load(db, self.session, block, number) for block in range(4))
            packed = {n: each[number].mask for block in blocks for n, each in block.items()}
            for n, drawing in tracks.get(
                db, sessions.get(db, self.session), number
            ).drawings.items():
                packed[n] = db.get(DrawingRow, drawing).mask
        return {n: mask for n in sorted(packed) if (mask := Mask.from_bytes(packed[n]))}

    def delete(self, video=False):
        """The session or its video, for good."""
        with self.store.writing() as db:
            item = videos.get(db, self.video) if video else sessions.get(db, self.session)
            trash.put(db, item)
            trash.destroy(db, item)

    def blobs(self):
        return {each["path"] for batch in self.store.blobs._store.list() for each in batch}

    def count(self, table):
        with self.store.reading() as db:
            return db.scalar(select(func.count()).select_from(table))


def dots(labels):
    return [(int(x), int(y)) for y, x in np.argwhere(labels)]
