"""A worker process, seen from its parent and from within.

A worker is only ever stopped by being killed. All that it saves is in transactions, so stopping and
crashing take the same path, and that path is used every day.
"""

import multiprocessing
import os
import secrets
import shutil
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from ctypes import Array, c_double

import psutil

from rotowalk import logs
from rotowalk.errors import StorageFailed, Unavailable
from rotowalk.settings import Settings
from rotowalk.store import jobs
from rotowalk.store.store import Store
from rotowalk.store.tables import JobRow
from rotowalk_worker.post import THREADS, Post

Work = Callable[[Post], None]
"""What a process does all its life. It is pickled on the way there."""

_SPAWN = multiprocessing.get_context("spawn")


class WorkerProcess:
    def __init__(self, settings: Settings, role: str, work: Work) -> None:
        self.name = f"{role}-{socket.gethostname()}-{secrets.token_hex(4)}"
        self.started = time.monotonic()
        self._memory = settings.worker_memory
        self._deadlines = _SPAWN.RawArray(c_double, THREADS)
        self._process = _SPAWN.Process(
            target=_live, args=(settings, self.name, self._deadlines, work), name=role, daemon=True
        )
        self._process.start()

    def yield_cpu(self) -> None:
        """Call it at once, as on Linux only the threads that start later inherit it."""
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self._process.pid)
            if sys.platform == "win32":
                process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
            else:
                process.nice(min(process.nice() + 10, 19))

    def fault(self) -> str | None:
        """Why the process cannot go on, as words that complete "the worker ..."."""
        if not self._process.is_alive():
            return f"died with exit code {self._process.exitcode}"
        if any(0 < deadline < time.monotonic() for deadline in self._deadlines):
            return "stopped making progress"
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(self._process.pid).memory_info().rss > self._memory:
                return f"needed more than {self._memory.human_readable(decimal=True)} of memory"
        return None

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


def clear_away(store: Store, name: str, fault: str | None) -> None:
    """Queue again what a process that has ended was doing. A fault counts against the job."""
    shutil.rmtree(store.scratch / name, ignore_errors=True)
    # Without the database, the sweeper does this later.
    with suppress(Unavailable, StorageFailed), store.writing() as db:
        for job in jobs.unfinished(db, JobRow.worker == name):
            if fault:
                jobs.lose(db, job, fault)
            else:
                jobs.requeue(job)


def _live(settings: Settings, name: str, deadlines: Array[c_double], work: Work) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    logs.set_up(name, settings.log_level)
    store = Store(settings)
    threading.Thread(target=_follow_parent, args=(store, name), daemon=True).start()
    work(Post(store, name, deadlines))


def _follow_parent(store: Store, name: str) -> None:
    """Leave no orphan, even when the parent is killed outright."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    try:
        clear_away(store, name, None)
    finally:
        os._exit(0)
