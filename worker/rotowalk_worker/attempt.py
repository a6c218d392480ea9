"""One worker's attempt at one job."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rotowalk.store import jobs
from rotowalk.store.database import Transaction
from rotowalk.store.states import JobState
from rotowalk.store.tables import JobRow, SessionRow
from rotowalk_worker.post import Post

REPORT_SECONDS = 0.25


class Attempt:
    """Each of its writes renews the lease, or raises Revoked if the job is no longer its own."""

    def __init__(self, post: Post, job: JobRow) -> None:
        self.post, self.store = post, post.store
        self.job = job
        """As it was when claimed."""
        self._lease = self.store.settings.lease_seconds
        self._began = self._saved = time.monotonic()

    @property
    def video_id(self) -> str:
        assert self.job.video_id
        return self.job.video_id

    @property
    def age(self) -> float:
        return time.monotonic() - self._began

    @property
    def due(self) -> bool:
        """It is time to show progress."""
        return time.monotonic() - self._saved >= REPORT_SECONDS

    @contextmanager
    def saving(self) -> Iterator[tuple[Transaction, JobRow]]:
        """A transaction, and the job's row in it."""
        self.post.allow(self._lease)
        with self.store.writing() as db:
            yield db, jobs.renew(db, self.job, self._lease)
        self._saved = time.monotonic()

    def session(self) -> SessionRow:
        with self.store.reading() as db:
            return db.get_one(SessionRow, self.job.session_id)

    def allow_longer(self, factor: int) -> None:
        """From now on, the lease is this many times the usual one."""
        self._lease *= factor
        with self.saving():
            pass

    def report(self, done: int = 0, total: int = 0) -> None:
        """Note progress. Call it as often as you like."""
        if self.due:
            with self.saving() as (_, job):
                job.done, job.total = max(job.done, done), total or job.total

    @contextmanager
    def finishing(self) -> Iterator[tuple[Transaction, JobRow]]:
        """As `saving`, and the job succeeds in the same transaction."""
        with self.saving() as (db, job):
            yield db, job
            jobs.end(db, job, JobState.SUCCEEDED)

    def give_way(self, rival: Callable[[Transaction], object]) -> bool:
        """Go back into the queue if `rival` finds anything. If so, the task must return."""
        with self.store.reading() as db:
            if not rival(db):
                return False
        with self.saving() as (_, job):
            jobs.requeue(job)
        return True
