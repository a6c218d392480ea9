"""The processes that do jobs. There is one for each lane."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib import import_module

from rotowalk import logs
from rotowalk.engines import DEFAULT_ENGINE
from rotowalk.errors import RotowalkError, StorageFailed, Unavailable
from rotowalk.store import jobs
from rotowalk.store.chores import repeating
from rotowalk.store.database import Transaction
from rotowalk.store.states import JobKind, JobState
from rotowalk_worker.attempt import Attempt
from rotowalk_worker.post import Post
from rotowalk_worker.warming import warm_up

type Lane = tuple[tuple[JobKind, ...], ...]

LANES: dict[str, Lane] = {
    "files": ((JobKind.INGEST,), (JobKind.PREVIEW, JobKind.EXPORT), (JobKind.COPY,)),
    "tracking": ((JobKind.DOWNLOAD,), (JobKind.PROPAGATE, JobKind.IMPORT), (JobKind.GRAPH,)),
}
"""An upload or an export never waits behind tracking. Within a lane, earlier groups go first."""

POLL_SECONDS = 0.1

log, events = logging.getLogger(__name__), logging.getLogger(logs.EVENTS)


@contextmanager
def in_lane(post: Post, lane: Lane) -> Iterator[None]:
    """A runner delivers the lane's jobs within this."""
    import_module("rotowalk_worker.tasks")  # So that the first job does not wait for it.
    with ExitStack() as stack:
        if lane == LANES["tracking"]:
            warm_up(post, DEFAULT_ENGINE)
        else:
            # However long the first thread's job is, a new upload shows, and others can export.
            extra = (jobs.unseen_upload, POLL_SECONDS), (jobs.held_up_export, 1)
            for thread, (find, seconds) in enumerate(extra, 1):
                chore = partial(perform_next, replace(post, thread=thread), find)
                stack.enter_context(repeating(chore, seconds))
        yield


def perform_next(post: Post, find: Callable[[Transaction], str | None]) -> bool:
    """False if there was nothing to do."""
    if not jobs.any_queued(post.store):
        return False
    with post.store.reading() as db:
        job_id = find(db)
    if job_id:
        perform(post, job_id)
    return bool(job_id)


def perform(post: Post, job_id: str) -> None:
    """Do a job, if it is still there to be claimed."""
    from rotowalk_worker.tasks import TASKS  # Slow to import, and the server does no job.

    with post.store.reading() as db:
        engine = jobs.engine_of(db, job_id)
    if engine:
        warm_up(post, engine)
    lease = post.store.settings.lease_seconds
    with post.store.writing() as db:
        claimed = jobs.claim(db, job_id, post.name, lease)
    if claimed is None:
        return
    attempt, outcome = Attempt(post, claimed), None
    with post.limited(lease), suppress(jobs.Revoked):
        try:
            TASKS[JobKind(claimed.kind)](attempt)
        except jobs.Revoked:
            raise
        except Exception as error:
            outcome = getattr(error, "code", type(error).__name__)
            _give_up(attempt, error)
    said = {"job": job_id, "kind": claimed.kind, "attempt": claimed.attempt, "error": outcome}
    events.info("job", extra={"fields": said | {"seconds": round(attempt.age, 3)}})


def _give_up(attempt: Attempt, error: Exception) -> None:
    """If the video was deleted under the task, this raises Revoked and nothing is logged."""
    while True:
        with suppress(Unavailable, StorageFailed):
            with attempt.saving() as (db, job):
                if isinstance(error, Unavailable):
                    jobs.lose(db, job, "lost the database")
                else:
                    jobs.end(db, job, JobState.FAILED, explain(error))
            return
        time.sleep(1)


def explain(error: Exception) -> str:
    """A message for the person. What is not their doing is also logged in full."""
    if isinstance(error, RotowalkError):
        return str(error)
    log.error("unexpected error", exc_info=error)
    if isinstance(error, OSError) and error.strerror:
        return f"the worker could not read or write a file: {error.strerror}"
    return f"the worker met an unexpected {type(error).__name__}: its log has the details"
