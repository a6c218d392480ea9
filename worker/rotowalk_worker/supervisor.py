"""Keeps one process alive for each role, and holds it to its limits of memory and time."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rotowalk.store import jobs, sweeper
from rotowalk.store.chores import repeating
from rotowalk.store.store import Store
from rotowalk_worker import downloads
from rotowalk_worker.batch import LANES, Lane
from rotowalk_worker.post import Post
from rotowalk_worker.process import Work, WorkerProcess, clear_away

INTERACTIVE = "interactive"

CHECK_SECONDS = 0.2
RESTART_SECONDS = 1
"""The least time between two starts in one role, in case every start fails."""

log = logging.getLogger(__name__)


@contextmanager
def supervising(
    store: Store, interactive: Callable[[], Work], batch: Callable[[Lane, Post], None]
) -> Iterator[dict[str, WorkerProcess]]:
    """Run the workers, and give them by role. `interactive` is called anew for each start."""

    def start(role: str) -> WorkerProcess:
        if role == INTERACTIVE:
            return WorkerProcess(store.settings, role, interactive())
        worker = WorkerProcess(store.settings, role, partial(batch, LANES[role]))
        worker.yield_cpu()
        return worker

    def check() -> None:
        for role, worker in workers.items():
            if time.monotonic() - worker.started > RESTART_SECONDS and (fault := worker.fault()):
                log.warning("the %s worker %s: starting another", role, fault)
                worker.kill()
                workers[role] = start(role)
                clear_away(store, worker.name, fault)

    def keep_house() -> None:
        sweeper.tidy_disk(store)
        downloads.prune(store.downloads, sys.maxsize)
        jobs.vouch(store, [worker.name for worker in workers.values()])

    workers: dict[str, WorkerProcess] = {}
    try:
        for role in INTERACTIVE, *LANES:
            workers[role] = start(role)
        with repeating(check, CHECK_SECONDS), repeating(keep_house, jobs.HEARTBEAT_SECONDS):
            yield workers
    finally:
        for worker in workers.values():
            worker.kill()
        for worker in workers.values():
            clear_away(store, worker.name, None)
