"""The commands that run the service. The server and the worker are found by module name."""

import gc
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from pkgutil import resolve_name
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from rotowalk.errors import BadInput, CannotStart

if TYPE_CHECKING:
    import socket

    from rotowalk.settings import Settings
    from rotowalk.store.store import Store

Data = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The data folder. By default, the user's own for Rotowalk."),
]
Redis = Annotated[
    str | None, typer.Option(metavar="URL", help="Pass work to `rotowalk worker` through Redis.")
]
Database = Annotated[
    str | None,
    typer.Option(metavar="URL", help="An SQLAlchemy URL. By default, SQLite in the data folder."),
]
Storage = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Where videos and exports go. By default, the data folder."),
]
Folders = Annotated[
    list[Path] | None,
    typer.Option(
        "--folder",
        metavar="DIR",
        exists=True,
        file_okay=False,
        help="Allow videos to be added in place from this folder. Can be repeated.",
    ),
]


def serve(
    data: Data = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on. By default, 127.0.0.1.")
    ] = None,
    port: Annotated[int | None, typer.Option(help="By default, 8470. 0 picks a free one.")] = None,
    redis: Redis = None,
    database: Database = None,
    storage: Storage = None,
    folders: Folders = None,
) -> None:
    """Serve the editor and the REST API. Without --redis, also run the workers."""
    from rotowalk import logs

    with suppress(KeyboardInterrupt), ExitStack() as stack:
        with _uncollected():
            settings = settings_from(
                data=data,
                host=host,
                port=port,
                redis=redis,
                database=database,
                storage=storage,
                folders=folders or None,
            )
            logs.set_up("server", settings.log_level)
            listener = stack.enter_context(_listen(settings))
            store = stack.enter_context(opened(settings))
            # Before the workers start, whose own imports would take the cores from these.
            run = resolve_name("rotowalk_server.app:run")
            runner = "redis_runner" if settings.redis else "local_runner"
            running = resolve_name(f"rotowalk_worker.{runner}:running")
        workers = stack.enter_context(running(store))
        _greet(store, settings.url(listener.getsockname()[1]))
        run(store, workers, listener)


def worker(
    data: Data = None,
    redis: Redis = None,
    database: Database = None,
    storage: Storage = None,
    folders: Folders = None,
) -> None:
    """Do the work of a server that was started with the same --redis."""
    from rotowalk import logs

    with suppress(KeyboardInterrupt):
        settings = settings_from(
            data=data, redis=redis, database=database, storage=storage, folders=folders or None
        )
        logs.set_up("worker", settings.log_level)
        if not settings.redis:
            raise BadInput("a worker needs the server's Redis: give --redis or set ROTOWALK_REDIS")
        with opened(settings) as store, resolve_name("rotowalk_worker.redis_runner:working")(store):
            typer.echo("The worker is running. Press Ctrl-C to stop it.")
            while True:
                time.sleep(1)  # On Windows, Ctrl-Break does not end a sleep.


def settings_from(**options: object) -> Settings:
    from rotowalk.settings import load_settings

    return load_settings(**options)


def opened(settings: Settings) -> closing[Store]:
    from rotowalk.store.store import open_store

    return closing(open_store(settings))


@contextmanager
def _uncollected() -> Iterator[None]:
    """What imports make lasts as long as the process, so the collector need never go through it."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()


def _listen(settings: Settings) -> socket.socket:
    """Take the port before anything else starts. Connections wait until the server is up."""
    import socket

    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise CannotStart(
            f"cannot listen on {settings.host} port {settings.port}: {cause}. "
            "Choose another with --port or --host"
        ) from error
    # asyncio turns Nagle's 40 ms delay off only on sockets that it made itself.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _greet(store: Store, url: str) -> None:
    """A log may be read by others, so it gets a sign-in link only while the owner has no way in."""
    import webbrowser

    from rotowalk.store import accounts

    in_terminal = sys.stdout.isatty()
    with store.writing() as db:
        owner = accounts.owner(db)
        wanted = in_terminal or not (owner.signed_in_at or accounts.tokens(db, owner.id))
        link = accounts.sign_in_link(db, url) if wanted else None
    typer.echo(f"Rotowalk is at {url} with its data in {store.settings.data}")
    if link is None:
        typer.echo("For a sign-in link, run `rotowalk token --link`.")
        return
    minutes = accounts.LIFETIMES[accounts.Credential.CODE] // 60
    typer.echo(f"Sign in with this link, which works once and for {minutes} minutes:\n{link}")
    if in_terminal:
        Thread(target=webbrowser.open, args=(link,), daemon=True).start()
