"""The three places in which the service keeps things."""

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from rotowalk.cache import Cache
from rotowalk.errors import CannotStart
from rotowalk.settings import Settings
from rotowalk.store import accounts
from rotowalk.store.blobs import Blobs
from rotowalk.store.database import Database, migrate


class Store(Database):
    """Rows, with the blobs and the cache beside them. Threads can share one."""

    def __init__(self, settings: Settings) -> None:
        data = settings.data
        try:
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise CannotStart(f"cannot use {data} as the data folder: {error.strerror}") from error
        embedded = URL.create("sqlite", database=str(data / "rotowalk.db"))
        try:
            super().__init__(make_url(settings.database or embedded))
        except (ArgumentError, ImportError, ValueError) as error:
            raise CannotStart(f"cannot use the database URL: {error}") from error
        self.settings = settings
        self.blobs = Blobs(settings.storage or (data / "blobs").as_uri())
        self.cache = Cache(data / "cache", settings.cache_quota)
        self.downloads = data / "cache" / "downloads"
        """Holds this machine's copies of blobs that are kept elsewhere."""
        self.scratch = data / "scratch"
        """Holds a folder for each worker process, which goes when that process does."""


def open_store(settings: Settings) -> Store:
    """A store with up-to-date tables and an owner. Several processes may call this at once."""
    store = Store(settings)
    try:
        with store.writing() as db:
            migrate(db)
            accounts.create_owner(db)
    except DBAPIError as error:
        raise CannotStart(f"cannot open the database: {error.orig}") from error
    return store
