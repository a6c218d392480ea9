"""The three places in which the service keeps things."""

import sqlite3

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from rotowalk.cache import Cache
from rotowalk.errors import CannotStart, StorageFailed, Unavailable
from rotowalk.room import Room
from rotowalk.settings import Settings
from rotowalk.store import accounts, migrations
from rotowalk.store.blobs import Blobs
from rotowalk.store.database import Database, migrate

DATABASE_FILE = "rotowalk.db"


class Store(Database):
    """Rows, with the blobs and the cache beside them. Threads can share one."""

    def __init__(self, settings: Settings) -> None:
        data = settings.data
        try:
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise CannotStart(f"cannot use {data} as the data folder: {error.strerror}") from error
        embedded = URL.create("sqlite", database=str(data / DATABASE_FILE))
        try:
            url = make_url(settings.database or embedded)
            is_postgresql = url.get_backend_name() in ("postgres", "postgresql")
            if not (is_postgresql or url.get_backend_name() == "sqlite"):
                raise ValueError("it should be like postgresql://user@host/name or sqlite:///file")
            super().__init__(url.set(drivername="postgresql+psycopg") if is_postgresql else url)
        except (ArgumentError, ImportError, ValueError) as error:
            raise CannotStart(f"cannot use the database URL: {error}") from error
        self.settings = settings
        self.room = Room(data, settings.disk_reserve)
        self.blobs = Blobs(settings.storage or (data / "blobs").as_uri(), settings.disk_reserve)
        self.cache = Cache(data / "cache", settings.cache_quota, self.room)
        self.downloads = data / "cache" / "downloads"
        """Holds this machine's copies of blobs that are kept elsewhere."""
        self.scratch = data / "scratch"
        """Holds a folder for each worker process, which goes when that process does."""


def open_store(settings: Settings) -> Store:
    """A store with up-to-date tables and an owner. Several processes may call this at once."""
    store = Store(settings)
    try:
        store.set_journal()
        with store.writing() as db:
            if not migrations.are_applied(db):
                migrate(db)
            accounts.create_owner(db)
    except (DBAPIError, sqlite3.Error, Unavailable, StorageFailed) as error:
        cause = error.__cause__ or error
        raise CannotStart(f"cannot open the database: {getattr(cause, 'orig', cause)}") from error
    return store
