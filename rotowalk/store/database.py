"""Connections, transactions and migrations."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, orm, select

from rotowalk.errors import CannotStart
from rotowalk.store.tables import Row

type Transaction = orm.Session

ASKER = "asker"
"""In a transaction's `info`, the id of the user for whom it runs. Jobs made in it are theirs."""

BATCH = 500
"""Ids in one query. Databases limit the number of parameters."""

BUSY_SECONDS = 30
MIGRATION_LOCK = 0x726F746F


class Database:
    def __init__(self, url: URL) -> None:
        self._engine = create_engine(url, pool_size=10, max_overflow=50, pool_pre_ping=True)
        if self._engine.dialect.name == "sqlite":
            _tune_sqlite(self._engine)
        self._writer = self._engine.execution_options(writes=True)

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """Keep it short: on SQLite, a writer cannot commit until it ends."""
        with orm.Session(self._engine) as db:
            yield db

    @contextmanager
    def writing(self, asker: str | None = None) -> Iterator[Transaction]:
        """Commits on leaving, or keeps nothing if that is by an exception."""
        with (
            orm.Session(self._writer, expire_on_commit=False, info={ASKER: asker}) as db,
            db.begin(),
        ):
            yield db

    def close(self) -> None:
        self._engine.dispose()


def add[AnyRow: Row](db: Transaction, row: AnyRow) -> AnyRow:
    """Insert now, so that the row has its id and others can refer to it."""
    db.add(row)
    db.flush()
    return row


def migrate(db: Transaction) -> None:
    """Bring the tables up to date. Others that do the same wait until this transaction ends."""
    from alembic import command, config, util  # Slow to import, and workers never migrate.

    if db.get_bind().dialect.name == "postgresql":
        db.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    alembic = config.Config(attributes={"connection": db.connection()})
    alembic.set_main_option("script_location", "rotowalk.store:migrations")
    try:
        command.upgrade(alembic, "head")
    except util.CommandError as error:
        raise CannotStart(
            f"the database was written by a newer version of Rotowalk: upgrade this one ({error})"
        ) from error


def _tune_sqlite(engine: Engine) -> None:
    # The rollback journal stays. In WAL mode, SQLite before 3.51.3 can corrupt a file to which
    # several processes write (the "WAL-reset bug"), and Python uses whichever SQLite it finds.

    @event.listens_for(engine, "connect")
    def connect(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None
        connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
        connection.execute("PRAGMA foreign_keys = ON")
        if connection.execute("PRAGMA page_count").fetchone() == (0,):
            connection.execute("PRAGMA auto_vacuum = FULL")  # Deleting rows shrinks the file.

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer that took the lock only at its first write could act on rows changed by then.
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
