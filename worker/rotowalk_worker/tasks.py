"""What each kind of job does. Any of them can be killed at any point and started again."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from rotowalk.arrays import Labels
from rotowalk.engines import create_engine, fetching
from rotowalk.engines.engine import Engine, Step
from rotowalk.formats import find_format
from rotowalk.formats.annotation import Annotation
from rotowalk.formats.archive import zip_folder
from rotowalk.planner.running import Checkpoint, run
from rotowalk.store import appraisals, blobs, copies, exports, jobs, propagations, videos
from rotowalk.store.database import Transaction
from rotowalk.store.harvests import Harvest
from rotowalk.store.states import JobKind, VideoStatus
from rotowalk.store.tables import JobRow, SessionRow
from rotowalk.video.reading import scan
from rotowalk.video.seekable import jumps_are_slow, make_copy
from rotowalk_worker import sources
from rotowalk_worker.attempt import Attempt

SLICE_SECONDS = 10
"""How long a propagation or a copy keeps its worker while another waits."""

EAGER_FRAMES = 4
"""A propagation saves each of this many first frames at once."""

GLANCE_SECONDS = 0.5
"""How long an upload keeps a worker's second thread while another has yet to show a frame."""

OBJECTS_PER_LEASE = 4
"""A step waits for all its objects, so with more of them a worker may be silent for longer."""

INDEX_GROWTH = 1.2
"""A partial index is stored again once it has grown by this factor, so the total is linear."""

_PROPAGATIONS = partial(jobs.waiting, kind=JobKind.PROPAGATE, limit=1)

log = logging.getLogger(__name__)


def ingest(attempt: Attempt) -> None:
    video_id, published = attempt.job.video_id, 0
    with sources.upload(attempt.post, video_id, attempt.report) as path:
        for scanned in scan(path, attempt.store.settings.limits):
            frames = scanned.index.info.frames
            with attempt.saving() as (db, job):
                job.done, job.total = frames, max(frames, scanned.expected or 0)
                if frames > published * INDEX_GROWTH:
                    videos.publish(db, video_id, scanned.index, VideoStatus.PROCESSING)
                    published = frames
            glanced = attempt.post.second and attempt.age > GLANCE_SECONDS
            if glanced and frames != scanned.expected and attempt.give_way(jobs.unseen_upload):
                return
    with attempt.finishing() as (db, job):
        job.total = frames
        video = videos.publish(db, video_id, scanned.index, VideoStatus.READY)
        if jumps_are_slow(scanned.index) and video.trashed_at is None:
            copies.submit(db, video_id)


def copy(attempt: Attempt) -> None:
    """What it has made stays cached, so it can give way after any frame."""

    def must_pause(db: Transaction) -> bool:
        return copies.must_pause(db, attempt.job, attempt.age > SLICE_SECONDS)

    store, video_id = attempt.store, attempt.job.video_id
    room = int(store.settings.cache_quota * copies.QUOTA_SHARE)
    with sources.opened(attempt.post, video_id, attempt.report) as video:
        for done in make_copy(video, store.cache.within(video_id), room):
            attempt.report(done, video.info.frames)
            if attempt.give_way(must_pause):
                return
    with attempt.finishing() as (_, job):
        job.total = done


def download(attempt: Attempt) -> None:
    total, logged = 0, -1
    for done, total in fetching(_session(attempt).engine):
        attempt.report(done, total)
        if (tenths := 10 * done // total) > logged:
            log.info("downloading the model: %d of %d MB", done // 10**6, total // 10**6)
            logged = tenths
    with attempt.finishing() as (_, job):
        job.total = total


def graph(attempt: Attempt) -> None:
    """Only a head start, so it gives way to any propagation. What it has built stays cached."""
    total = 0
    with _engine(attempt) as engine:
        for done, total in engine.prepare():
            if attempt.due and attempt.give_way(_PROPAGATIONS):
                return
            attempt.report(done, total)
    with attempt.finishing() as (_, job):
        job.total = total


def propagate(attempt: Attempt) -> None:
    assert attempt.job.session_id
    with attempt.saving() as (db, job):
        start = propagations.start(db, job)
    objects = max((len(each.objects) for turn in start.plan.turns for each in turn), default=1)
    attempt.allow_longer(math.ceil(objects / OBJECTS_PER_LEASE))
    harvest = Harvest(attempt.store, attempt.job.session_id, start.epoch)
    done, checkpoint, saved_at = start.done, None, 0.0

    def save(db: Transaction, job: JobRow) -> None:
        nonlocal checkpoint, saved_at
        job.masks += harvest.save(db)
        job.seconds += time.monotonic() - saved_at
        job.done, saved_at = max(job.done, done), time.monotonic()
        if checkpoint:
            propagations.save_checkpoint(db, job, *checkpoint)
        checkpoint = None

    with (
        _engine(attempt) as engine,
        closing(run(engine, start.plan, harvest, start.checkpoint)) as events,
    ):
        for _ in engine.prepare():  # Tracking would do it too, but without renewing the lease.
            attempt.report()
        saved_at = time.monotonic()
        for event in events:
            if isinstance(event, Checkpoint):
                checkpoint = event, done
            else:
                harvest.add(event)
                done += 1 if isinstance(event, Step) else len(event.frames)
            turn_is_over = isinstance(event, Checkpoint) and attempt.age > SLICE_SECONDS
            # The first frames are those beside a correction, where the person is looking.
            if attempt.due or turn_is_over or done - start.done <= EAGER_FRAMES:
                with attempt.saving() as (db, job):
                    save(db, job)
            if turn_is_over and done < job.total and attempt.give_way(_PROPAGATIONS):
                return
    with attempt.finishing() as (db, job):
        save(db, job)
    appraisals.refresh(attempt.store, SessionRow.id == attempt.job.session_id)


def export(attempt: Attempt) -> None:
    assert attempt.job.format
    form = find_format(attempt.job.format)
    with (
        sources.opened(attempt.post, attempt.job.video_id, attempt.report) as video,
        attempt.post.scratch() as folder,
    ):
        info, frames = video.info, exports.frames(attempt.store, attempt.job)

        def labels() -> Iterator[Labels]:
            for layers in exports.layers(attempt.store, attempt.job):
                yield layers.compose(info.width, info.height)

        path = folder / f"export{form.suffix or ''}"
        annotation = Annotation(video, frames, labels, exports.colours(attempt.store, attempt.job))
        with closing(form.write(annotation, path)) as progress:
            for done in progress:
                attempt.report(done)
        if form.suffix is None:
            with closing(zip_folder(path, path := folder / "export.zip")) as files:
                for _ in files:
                    attempt.report()
        attempt.store.blobs.put(blobs.export_key(attempt.job.id), _pieces(path, attempt))
    with attempt.finishing() as (db, job):
        exports.publish(db, job)


TASKS = {
    JobKind.INGEST: ingest,
    JobKind.GRAPH: graph,
    JobKind.PROPAGATE: propagate,
    JobKind.EXPORT: export,
    JobKind.COPY: copy,
    JobKind.DOWNLOAD: download,
}


def _session(attempt: Attempt) -> SessionRow:
    with attempt.store.reading() as db:
        return db.get_one(SessionRow, attempt.job.session_id)


@contextmanager
def _engine(attempt: Attempt) -> Iterator[Engine]:
    session = _session(attempt)
    for _ in fetching(session.engine):
        attempt.report()
    with sources.opened(attempt.post, session.video_id, attempt.report) as video:
        cache = attempt.store.cache.within(session.video_id)
        yield create_engine(session.engine, session.quality, video, cache, session.refine)


def _pieces(path: Path, attempt: Attempt) -> Iterator[bytes]:
    with path.open("rb") as file:
        while piece := file.read(blobs.PIECE):
            attempt.report()
            yield piece
