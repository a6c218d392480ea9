"""For whoever runs the service."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response
from prometheus_client import generate_latest

from rotowalk.errors import StorageFailed, Unavailable
from rotowalk.store import jobs
from rotowalk_server.context import TheRunner, TheStore
from rotowalk_server.routes import binary
from rotowalk_server.schemas.base import Health

open_router, router = APIRouter(tags=["operations"]), APIRouter(tags=["operations"])


@open_router.get("/healthz")
async def get_health(
    store: TheStore,
    runner: TheRunner,
    ready: Annotated[bool, Query(description="Also ask the database, storage and Redis.")] = False,
) -> Health:
    def ask_all() -> None:
        jobs.any_queued(store)
        runner.workers()
        try:
            store.blobs.check()
        except StorageFailed as error:
            raise Unavailable("the storage did not answer") from error

    if ready:
        await to_thread.run_sync(ask_all)
    return Health(status="ok")


@router.get("/metrics", response_class=Response, responses={200: binary("text/plain")})
def get_metrics(request: Request) -> Response:
    """For Prometheus."""
    text = generate_latest(request.app.state.metrics)
    return Response(text, media_type="text/plain; version=0.0.4")
