"""A line in the log for each request, and what Prometheus reads."""

import logging
import time
from collections.abc import Iterator
from contextlib import suppress

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rotowalk import logs
from rotowalk.errors import Unavailable
from rotowalk.store.questions import Runner
from rotowalk.store.store import Store
from rotowalk.store.tables import JobRow

events = logging.getLogger(logs.EVENTS)

_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}


def registry_for(store: Store, runner: Runner) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(_Service(store, runner))
    ProcessCollector(registry=registry)
    return registry


class _Service(Collector):
    """The jobs and the workers are those of the whole installation, whichever server is asked."""

    def __init__(self, store: Store, runner: Runner) -> None:
        self._store, self._runner = store, runner

    def collect(self) -> Iterator[Metric]:
        free = self._store.room.free
        yield GaugeMetricFamily("rotowalk_disk_free_bytes", "On the data folder's disk.", free)
        workers = 0
        with suppress(Unavailable):
            workers = self._runner.workers()
        yield GaugeMetricFamily("rotowalk_workers", "That are alive and can be reached.", workers)
        jobs = GaugeMetricFamily("rotowalk_jobs", "By kind and state.", labels=["kind", "state"])
        query = select(JobRow.kind, JobRow.state, func.count(), func.min(JobRow.queued_at))
        longest = 0.0
        with self._store.reading() as db:
            for kind, state, count, since in db.execute(query.group_by(JobRow.kind, JobRow.state)):
                jobs.add_metric([kind, state], count)
                longest = max(longest, time.time() - since) if state == "queued" else longest
        yield jobs
        yield GaugeMetricFamily("rotowalk_queue_wait_seconds", "Of the oldest queued job.", longest)


class Monitor:
    """It notes a route by its name, so no id, query or header is ever written."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        labels = "route", "method", "status"
        self._seconds = Histogram(
            "rotowalk_request_seconds", "Until the answer ends.", labels, registry=registry
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.perf_counter(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, noting)
        finally:
            seconds, route = (
                time.perf_counter() - started,
                getattr(scope.get("route"), "name", None) or "other",
            )
            method = scope["method"] if scope["method"] in _METHODS else "other"
            self._seconds.labels(route, method, status).observe(seconds)
            if events.isEnabledFor(logging.INFO):
                caller = scope.get("state", {}).get("caller")
                said = {
                    "route": route,
                    "method": method,
                    "status": status,
                    "user": caller and caller.id,
                }
                events.info("request", extra={"fields": said | {"seconds": round(seconds, 4)}})
