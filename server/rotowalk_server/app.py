"""The application, and serving it."""

import gc
import mimetypes
import socket
from functools import partial
from importlib.metadata import version

import uvicorn
from fastapi import Depends, FastAPI
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from rotowalk.store.chores import repeating
from rotowalk.store.questions import Runner
from rotowalk.store.store import Store
from rotowalk.store.sweeper import forget_expired, sweep
from rotowalk_server import access, monitoring, problems
from rotowalk_server.gate import API, Gate
from rotowalk_server.routes import (
    accounts,
    edits,
    formats,
    frames,
    guidance,
    jobs,
    masks,
    objects,
    operations,
    projects,
    reviews,
    sessions,
    trash,
    uploads,
    videos,
)
from rotowalk_web import STATIC_DIR

SWEEP_SECONDS, FORGETTING_SECONDS = 1, 60
GRACE_SECONDS = 5
"""How long requests in flight get to finish when the server is stopped."""


def create_app(store: Store, runner: Runner) -> FastAPI:
    app = FastAPI(
        title="Rotowalk",
        summary="A mask for every object on every frame of a video, from a few clicks.",
        version=version("rotowalk"),
        docs_url=None,  # Both viewers load their scripts from a CDN.
        redoc_url=None,
        responses=problems.DOCUMENTED,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.store, app.state.runner = store, runner
    app.state.metrics = monitoring.registry_for(store, runner)
    app.add_middleware(Gate, store=store)
    app.add_middleware(monitoring.Monitor, registry=app.state.metrics)
    problems.handle_errors(app)

    bearer = HTTPBearer(auto_error=False)  # For OpenAPI. The gate does the checking.
    # Routes are tried in order, so those that the editor calls most come first.
    modules = (
        frames,
        masks,
        sessions,
        edits,
        guidance,
        jobs,
        videos,
        objects,
        reviews,
        uploads,
        formats,
        trash,
        projects,
        accounts,
        operations,
    )
    for router in *(module.router for module in modules), guidance.queue_router:
        assert all(getattr(route, "name", "") in access.RULES for route in router.routes)
        guards = [Depends(bearer), Depends(access.check_access)]
        app.include_router(router, prefix=API, dependencies=guards)
    app.include_router(accounts.open_router, prefix=API)
    app.include_router(operations.open_router)

    @app.get("/", include_in_schema=False)
    async def get_editor() -> FileResponse:
        return FileResponse(STATIC_DIR / "index.html")

    # Windows' registry may call it text/plain, which browsers refuse to run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=STATIC_DIR))
    return app


def run(store: Store, runner: Runner, listener: socket.socket) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    config = uvicorn.Config(
        create_app(store, runner),
        log_config=None,
        access_log=False,
        forwarded_allow_ips=store.settings.proxies,
        server_header=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=GRACE_SECONDS,
        timeout_keep_alive=60,
    )
    gc.freeze()  # Or each full collection would walk all that was imported, while requests wait.
    with (
        repeating(partial(sweep, store), SWEEP_SECONDS),
        repeating(partial(forget_expired, store), FORGETTING_SECONDS),
    ):
        uvicorn.Server(config).run([listener])
