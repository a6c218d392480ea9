"""The runner without Redis: the server's own child processes, which find their jobs in SQL."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection

from rotowalk.errors import NoWorker, StorageFailed, Unavailable
from rotowalk.store import jobs, videos
from rotowalk.store.database import Transaction
from rotowalk.store.questions import Question, Runner, Topic
from rotowalk.store.store import Store
from rotowalk_worker import batch, interactive
from rotowalk_worker.post import Post
from rotowalk_worker.process import Work, clear_away
from rotowalk_worker.supervisor import supervising

RESTART_PATIENCE = 3
"""Seconds that a question waits for a worker to take the place of one that died."""


@contextmanager
def running(store: Store) -> Iterator[Runner]:
    # No other server or worker shares this store, so what the last ones left need not time out.
    with store.writing() as db:
        videos.abandon_uploads(db)
        departed = {job.worker for job in jobs.unfinished(db) if job.worker}
    for name in departed:
        clear_away(store, name, "went down with the server")
    runner = _Pipes()
    with supervising(store, runner.connect, _poll):
        yield runner


class _Pipes:
    def __init__(self) -> None:
        self._ends: dict[Topic, Connection] = {}
        self._turns = {topic: threading.Lock() for topic in Topic}

    def connect(self) -> Work:
        """New pipes for a new worker. Only it keeps the far ends, so its death closes them."""
        pipes = {topic: Pipe() for topic in Topic}
        self._ends = {topic: near for topic, (near, _) in pipes.items()}
        lines = {topic: _PipeLine(far) for topic, (_, far) in pipes.items()}
        return partial(interactive.attend, lines=lines)

    def workers(self) -> int:
        return 1

    def ask(self, question: Question) -> bytes:
        end = self._ends[question.topic]
        reply = self._exchange(end, question)
        if reply is None:
            deadline = time.monotonic() + RESTART_PATIENCE
            while self._ends[question.topic] is end and time.monotonic() < deadline:
                time.sleep(batch.POLL_SECONDS)
            reply = self._exchange(self._ends[question.topic], question)
        if reply is None:
            raise NoWorker("the worker died before it answered: the server's log has the cause")
        return interactive.read_reply(reply)

    def _exchange(self, end: Connection, question: Question) -> bytes | None:
        with self._turns[question.topic]:
            try:
                end.send_bytes(question.model_dump_json().encode())
                return end.recv_bytes()
            except EOFError, OSError:
                return None


@dataclass(frozen=True)
class _PipeLine:
    end: Connection

    def receive(self, seconds: float) -> bytes | None:
        return self.end.recv_bytes() if self.end.poll(seconds) else None

    def reply(self, reply: bytes) -> None:
        self.end.send_bytes(reply)


def _poll(lane: batch.Lane, post: Post) -> None:
    def find(db: Transaction) -> str | None:
        return next(filter(None, (jobs.next_up(db, kinds) for kinds in lane)), None)

    with batch.in_lane(post, lane):
        while True:
            with suppress(Unavailable, StorageFailed):
                if batch.perform_next(post, find):
                    continue
            time.sleep(batch.POLL_SECONDS)
