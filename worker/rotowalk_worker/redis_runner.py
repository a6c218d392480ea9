"""The runner with Redis: RQ carries the ids of jobs to any number of `rotowalk worker`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry
from rq import Queue, SimpleWorker

from rotowalk.errors import CannotStart, StorageFailed, Unavailable
from rotowalk.store import jobs
from rotowalk.store.chores import repeating
from rotowalk.store.questions import Runner, Topic
from rotowalk.store.states import JobKind
from rotowalk.store.store import Store
from rotowalk_worker import batch, interactive, redis_lines
from rotowalk_worker.post import Post
from rotowalk_worker.supervisor import INTERACTIVE, supervising

DELIVER_SECONDS = 0.1
TIMEOUT_SECONDS = 2

_post: ContextVar[Post] = ContextVar("post")


@contextmanager
def running(store: Store) -> Iterator[Runner]:
    """The server's side."""
    redis = _reach(store)
    with repeating(partial(_deliver, store, redis), DELIVER_SECONDS):
        yield redis_lines.RedisAsker(redis)


@contextmanager
def working(store: Store) -> Iterator[None]:
    """The side of `rotowalk worker`."""
    redis = _reach(store)
    with supervising(store, lambda: _attend, _consume) as workers:

        def heartbeat() -> None:
            redis_lines.announce(redis, workers[INTERACTIVE].name)

        heartbeat()
        with repeating(heartbeat, redis_lines.HEARTBEAT_SECONDS):
            yield


def perform(job_id: str) -> None:
    """What RQ calls. A job that could not be claimed is delivered again."""
    with suppress(Unavailable, StorageFailed):
        batch.perform(_post.get(), job_id)


def _deliver(store: Store, redis: Redis) -> None:
    """Put the job whose turn is next in each empty queue. So Redis may forget at any time."""
    if not jobs.any_queued(store):
        return
    for kinds in (kinds for lane in batch.LANES.values() for kinds in lane):
        if (queue := _queue(redis, kinds)).count:
            continue
        with store.reading() as db:
            job_id = jobs.next_up(db, kinds)
        if job_id:
            queue.enqueue_call(
                perform,
                (job_id,),
                timeout=-1,  # The lease limits a job's silence. Nothing limits its length.
                result_ttl=0,
                failure_ttl=3600,
            )


class _Consumer(SimpleWorker):
    """Does not fork, so the engine stays warm from job to job."""

    def _install_signal_handlers(self) -> None:
        """Stopping is the supervisor's business."""

    def subscribe(self) -> None:
        """RQ's commands are not used: a job is cancelled through its row."""


def _consume(lane: batch.Lane, post: Post) -> None:
    _post.set(post)
    redis = _connect(post.store, timeout=None)  # RQ sets one that suits its blocking reads.
    queues = [_queue(redis, kinds) for kinds in lane]
    with batch.in_lane(post, lane):
        consumer = _Consumer(queues, post.name, connection=redis, serializer="json")
        consumer.work(logging_level="WARNING")


def _attend(post: Post) -> None:
    redis = _connect(post.store, TIMEOUT_SECONDS)
    interactive.attend(post, {t: redis_lines.RedisLine(redis, post.name, t) for t in Topic})


def _queue(redis: Redis, kinds: Sequence[JobKind]) -> Queue:
    return Queue(f"rotowalk-{kinds[0]}", redis, serializer="json")


def _connect(store: Store, timeout: float | None) -> Redis:
    assert store.settings.redis
    return Redis.from_url(
        store.settings.redis,
        socket_timeout=timeout,
        socket_connect_timeout=TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 1),  # For a connection from before Redis restarted.
    )


def _reach(store: Store) -> Redis:
    try:
        redis = _connect(store, TIMEOUT_SECONDS)
        redis.ping()
    except (RedisError, ValueError) as error:
        raise CannotStart(f"cannot reach Redis: {error}") from error
    return redis
