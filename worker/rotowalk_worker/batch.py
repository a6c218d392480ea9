"""The processes that do jobs. There is one for each lane."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial

from rotowalk.engines import DEFAULT_ENGINE
from rotowalk.errors import RotowalkError
from rotowalk.store import jobs
from rotowalk.store.chores import repeating
from rotowalk.store.states import JobKind, JobState
from rotowalk_worker.attempt import Attempt
from rotowalk_worker.post import Post
from rotowalk_worker.tasks import TASKS
from rotowalk_worker.warming import warm_up

Lane = tuple[JobKind, ...]

LANES: dict[str, Lane] = {
    "files": (JobKind.INGEST, JobKind.PREVIEW, JobKind.EXPORT, JobKind.COPY),
    "tracking": (JobKind.DOWNLOAD, JobKind.IMPORT, JobKind.PROPAGATE, JobKind.GRAPH),
}
"""An upload or an export never waits behind tracking. Within a lane, earlier kinds go first."""

POLL_SECONDS = 0.1

log = logging.getLogger(__name__)


@contextmanager
def in_lane(post: Post, lane: Lane) -> Iterator[None]:
    """A runner delivers the lane's jobs within this."""
    with ExitStack() as stack:
        if JobKind.PROPAGATE in lane:
            warm_up(post, DEFAULT_ENGINE)
        if JobKind.INGEST in lane:
            chore = partial(read_unseen_upload, replace(post, second=True))
            stack.enter_context(repeating(chore, POLL_SECONDS))
        yield


def read_unseen_upload(post: Post) -> None:
    """On a second thread, so that a new upload shows however long the first thread's job is."""
    with post.store.reading() as db:
        job_id = jobs.unseen_upload(db) if jobs.any_queued(db) else None
    if job_id:
        perform(post, job_id)


def perform(post: Post, job_id: str) -> None:
    """Do a job, if it is still there to be claimed."""
    with post.store.reading() as db:
        engine = jobs.engine_of(db, job_id)
    if engine:
        warm_up(post, engine)
    lease = post.store.settings.lease_seconds
    with post.store.writing() as db:
        claimed = jobs.claim(db, job_id, post.name, lease)
    if claimed is None:
        return
    attempt = Attempt(post, claimed)
    with post.limited(lease), suppress(jobs.Revoked):
        try:
            TASKS[JobKind(claimed.kind)](attempt)
        except jobs.Revoked:
            raise
        except Exception as error:
            # If the video was deleted under the task, this raises Revoked and nothing is logged.
            with attempt.saving() as (db, job):
                jobs.end(db, job, JobState.FAILED, explain(error))


def explain(error: Exception) -> str:
    """A message for the person. What is not their doing is also logged in full."""
    if isinstance(error, RotowalkError):
        return str(error)
    log.error("unexpected error", exc_info=error)
    if isinstance(error, OSError) and error.strerror:
        return f"the worker could not read or write a file: {error.strerror}"
    return f"the worker met an unexpected {type(error).__name__}: its log has the details"
