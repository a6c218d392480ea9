"""The jobs that run an engine, and those that get it ready."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from rotowalk.engines import create_engine, fetching
from rotowalk.engines.engine import Engine, Step
from rotowalk.planner.running import Checkpoint, run
from rotowalk.store import appraisals, edits, exports, jobs, propagations, videos
from rotowalk.store.database import Transaction
from rotowalk.store.harvests import Harvest
from rotowalk.store.jobs import SLICE_SECONDS
from rotowalk.store.log import Author
from rotowalk.store.prompts import load_prompt
from rotowalk.store.states import JobKind, JobState
from rotowalk.store.tables import JobRow, SessionRow
from rotowalk_worker import sources
from rotowalk_worker.attempt import Attempt

EAGER_FRAMES = 4
"""A propagation saves each of this many first frames at once."""

OBJECTS_PER_LEASE = 4
"""A step waits for all its objects, so with more of them a worker may be silent for longer."""

log = logging.getLogger(__name__)


def download(attempt: Attempt) -> None:
    total, logged = 0, -1
    for done, total in fetching(attempt.session().engine):
        attempt.report(done, total)
        if (tenths := 10 * done // total) > logged:
            log.info("downloading the model: %d of %d MB", done // 10**6, total // 10**6)
            logged = tenths
    with attempt.finishing() as (_, job):
        job.total = total


def graph(attempt: Attempt) -> None:
    """Only a head start, so it gives way to any propagation. What it has built stays cached."""
    total = 0
    with engine_for(attempt) as engine:
        for done, total in engine.prepare():
            if attempt.due and attempt.give_way(rivals):
                return
            attempt.report(done, total)
    with attempt.finishing() as (_, job):
        job.total = total


def propagate(attempt: Attempt) -> None:
    assert attempt.job.session_id
    if attempt.job.prompts:
        _outline(attempt, attempt.job)
    with attempt.saving() as (db, job):
        start = propagations.start(db, job)
    objects = max((len(each.objects) for turn in start.plan.turns for each in turn), default=1)
    attempt.allow_longer(math.ceil(objects / OBJECTS_PER_LEASE))
    harvest = Harvest(attempt.store, attempt.job.session_id, start.epoch)
    done, checkpoint, saved_at = start.done, None, 0.0

    def save(db: Transaction, job: JobRow) -> None:
        nonlocal checkpoint, saved_at
        if attempt.store.is_embedded:
            attempt.store.room.check(-attempt.store.room.reserve // 2)
        job.masks += harvest.save(db)
        job.seconds += time.monotonic() - saved_at
        job.done, saved_at = max(job.done, done), time.monotonic()
        if checkpoint:
            propagations.save_checkpoint(db, job, *checkpoint)
        checkpoint = None

    with (
        engine_for(attempt) as engine,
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
            if turn_is_over and done < job.total and attempt.give_way(rivals):
                return
    with attempt.saving() as (db, job):
        save(db, job)
        if job.format:
            exports.follow_on(db, job)
        else:
            jobs.end(db, job, JobState.SUCCEEDED)
    appraisals.refresh(attempt.store, SessionRow.id == attempt.job.session_id)


def rivals(db: Transaction) -> bool:
    return bool(jobs.next_up(db, (JobKind.PROPAGATE, JobKind.IMPORT)))


@contextmanager
def engine_for(attempt: Attempt) -> Iterator[Engine]:
    session = attempt.session()
    for _ in fetching(session.engine):
        attempt.report()
    with sources.opened(attempt.post, session.video_id, attempt.report) as video:
        cache = attempt.store.cache.within(session.video_id)
        yield create_engine(session.engine, session.quality, video, cache, session.refine)


def _outline(attempt: Attempt, job: JobRow) -> None:
    """Make keyframes of the prompts that came with the video."""
    drawn: dict[int, dict[int, edits.Drawing]] = {}
    with engine_for(attempt) as engine:
        for frame, number, stored in job.prompts or ():
            prompt = load_prompt(stored)
            with attempt.store.reading() as db:
                prompt.check(*videos.frame_size(videos.get(db, attempt.video_id), frame))
            drawn.setdefault(frame, {})[number] = edits.Drawing(
                engine.outline(frame, prompt), prompt
            )
            attempt.report()
    with attempt.saving() as (db, job):
        session, job.prompts = db.get_one(SessionRow, job.session_id), None
        for frame, drawings in drawn.items():
            edits.mark(db, session, Author(str(job.user_id)), frame, drawings)
