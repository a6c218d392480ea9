"""Questions over Redis. Each interactive worker has its own lists, and says that it is alive."""

import hashlib
import secrets
import time
from contextlib import suppress
from typing import Any

from redis import Redis, RedisError

from rotowalk.errors import NoWorker
from rotowalk.store.questions import Question, Topic
from rotowalk_worker.interactive import read_reply

HEARTBEAT_SECONDS = 0.5
SILENCE_SECONDS = 3
"""A worker that has not been heard of for this long is taken for dead."""

_WORKERS = "rotowalk:workers"
_UNREAD_SECONDS = 600
_TICKET_LENGTH = 32


def announce(redis: Redis, worker: str) -> None:
    """The supervisor says this for its worker, which may be too busy to say it."""
    now = _clock(redis)
    redis.zadd(_WORKERS, {worker: now})
    redis.zremrangebyscore(_WORKERS, 0, now - SILENCE_SECONDS)


class RedisAsker:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def ask(self, question: Question) -> bytes:
        """Questions about one video go to one worker, which has its frames at hand."""

        def affinity(worker: str) -> bytes:
            return hashlib.sha256(f"{worker} {question.video_id}".encode()).digest()

        try:
            for _ in range(2):  # Once more if the first worker dies, but no further: it may be why.
                deadline = time.monotonic() + SILENCE_SECONDS
                while not self._alive() and time.monotonic() < deadline:
                    time.sleep(HEARTBEAT_SECONDS / 2)
                worker = max(self._alive(), key=affinity, default=None)
                if worker and (reply := self._exchange(worker, question)):
                    return read_reply(reply)
        except RedisError as error:
            raise NoWorker(f"the workers cannot be reached through Redis: {error}") from error
        raise NoWorker("no worker is running: start one with `rotowalk worker`")

    def workers(self) -> int:
        try:
            return len(self._alive())
        except RedisError as error:
            raise NoWorker("the workers cannot be reached through Redis") from error

    def _alive(self) -> list[str]:
        since = _clock(self._redis) - SILENCE_SECONDS
        names: Any = self._redis.zrangebyscore(_WORKERS, since, "+inf")
        return [name.decode() for name in names]

    def _exchange(self, worker: str, question: Question) -> bytes | None:
        ticket, key = secrets.token_hex(_TICKET_LENGTH // 2), _questions(worker, question.topic)
        # If this key vanishes, Redis has been flushed or restarted, and the question went with it.
        waiting = f"rotowalk:waiting:{ticket}"
        self._redis.set(waiting, "", ex=_UNREAD_SECONDS)
        _push(self._redis, key, (ticket + question.model_dump_json()).encode())
        while (reply := _pop(self._redis, _replies(ticket), HEARTBEAT_SECONDS)) is None:
            if worker not in self._alive() or not self._redis.exists(waiting):
                break
        self._redis.delete(waiting)
        return reply


class RedisLine:
    def __init__(self, redis: Redis, worker: str, topic: Topic) -> None:
        self._redis, self._key, self._ticket = redis, _questions(worker, topic), ""

    def receive(self, seconds: float) -> bytes | None:
        try:
            message = _pop(self._redis, self._key, seconds)
        except RedisError:
            time.sleep(seconds)
            return None
        if message is None:
            return None
        self._ticket = message[:_TICKET_LENGTH].decode()
        return message[_TICKET_LENGTH:]

    def reply(self, reply: bytes) -> None:
        with suppress(RedisError):  # The server has lost Redis too, and has said so.
            _push(self._redis, _replies(self._ticket), reply)


def _questions(worker: str, topic: Topic) -> str:
    return f"rotowalk:questions:{worker}:{topic}"


def _replies(ticket: str) -> str:
    return f"rotowalk:replies:{ticket}"


def _push(redis: Redis, key: str, message: bytes) -> None:
    both = redis.pipeline()
    both.rpush(key, message)
    both.expire(key, _UNREAD_SECONDS)
    both.execute()


def _pop(redis: Redis, key: str, seconds: float) -> bytes | None:
    popped: Any = redis.blpop([key], seconds)
    return popped[1] if popped else None


def _clock(redis: Redis) -> float:
    """Redis's own, since the clocks of the hosts may differ."""
    seconds, microseconds = redis.time()
    return seconds + microseconds / 1e6
