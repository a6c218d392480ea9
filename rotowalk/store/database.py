"""Connections, transactions and migrations.

Building a statement takes longer than running it, so those that the editor needs many times a
second are built once, with `bindparam`.
"""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from filelock import FileLock
from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Executable,
    create_engine,
    event,
    exc,
    func,
    orm,
    select,
)

from rotowalk.errors import BadInput, CannotStart, Conflict, StorageFailed, Unavailable
from rotowalk.store.tables import Row, SessionRow

if TYPE_CHECKING:
    from alembic.config import Config

type Transaction = orm.Session

ASKER = "asker"
"""In a transaction's `info`, the id of the user for whom it runs. Jobs made in it are theirs."""

BATCH = 500
"""Ids in one query. Databases limit the number of parameters."""

BUSY_SECONDS = 30
CONNECT_SECONDS = 5
MIGRATION_LOCK = 0x726F746F

CONNECTIONS = 16
"""The most that one process holds. PostgreSQL allows 100 in all by default."""

_KEEPALIVES = {"idle": 5, "interval": 3, "count": 3}
"""In seconds. Without them, a machine that lost its power would keep its row locks for hours."""

_SAFE_WAL = 3, 51, 3
"""Before it, SQLite can corrupt a file in WAL mode to which several processes write."""

_FULL = {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "53100"}


class Database:
    def __init__(self, url: URL) -> None:
        self.is_embedded = url.get_backend_name() == "sqlite"
        beyond = -1 if self.is_embedded else 0  # SQLite has no limit, so nobody waits for one.
        pool = {"pool_size": CONNECTIONS, "max_overflow": beyond, "pool_use_lifo": True}
        engine = self._engine = create_engine(url, hide_parameters=True, **pool)
        self.reads_at_once = self.is_embedded and sqlite3.sqlite_version_info >= _SAFE_WAL
        """A read waits for no network and no writer."""
        self._writer: Engine
        self._turn: AbstractContextManager[object] = nullcontext()
        if self.is_embedded:
            _tune_sqlite(engine)
            self._reader, self._writer = engine, engine.execution_options(writes=True)
            self._single = engine.execution_options(single=True)
            # SQLite's writers do not queue but sleep and try again, so an unlucky one waits long.
            self._turn = threading.Lock()
        else:
            _tune_postgresql(engine)
            self._reader = engine.execution_options(isolation_level="REPEATABLE READ")
            self._writer, self._single = (
                engine,
                engine.execution_options(isolation_level="AUTOCOMMIT"),
            )

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """It sees one moment. Keep it short: with an older SQLite, writers wait for it."""
        with _explained(), orm.Session(self._reader) as db:
            yield db

    @contextmanager
    def writing(self, asker: str | None = None) -> Iterator[Transaction]:
        """Commits on leaving, or keeps nothing if that is by an exception."""
        with (
            _explained(),
            self._turn,
            orm.Session(self._writer, expire_on_commit=False, info={ASKER: asker}) as db,
            db.begin(),
        ):
            yield db

    def look_up(self, statement: Executable, values: Mapping[str, object]) -> Any:
        """The first row, if any, without the cost of a transaction."""
        with _explained(), self._single.connect() as connection:
            return connection.execute(statement, values).first()

    def set_journal(self) -> None:
        """In WAL mode, SQLite's readers and its writer never wait for each other."""
        if self.is_embedded and (file := self._engine.url.database):
            mode = "WAL" if self.reads_at_once else "DELETE"
            with FileLock(f"{file}.lock"), closing(self._engine.raw_connection()) as connection:
                connection.cursor().execute(f"PRAGMA journal_mode = {mode}")

    def close(self) -> None:
        self._engine.dispose()


def add[AnyRow: Row](db: Transaction, row: AnyRow) -> AnyRow:
    """Insert now, so that the row has its id and others can refer to it."""
    db.add(row)
    db.flush()
    return row


def lock_sessions(db: Transaction, *which: ColumnElement[bool]) -> Sequence[str]:
    """Gives their ids. All take them in that order, so no two wait for each other."""
    return db.scalars(
        select(SessionRow.id).where(*which).order_by(SessionRow.id).with_for_update()
    ).all()


def migrate(db: Transaction) -> None:
    """Bring the tables up to date. Others that do the same wait until this transaction ends."""
    from alembic import command, util  # Slow to import, and workers never migrate.

    if db.get_bind().dialect.name == "postgresql":
        db.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    try:
        command.upgrade(_alembic(db), "head")
    except util.CommandError as error:
        raise CannotStart(
            f"the database was written by a newer version of Rotowalk: upgrade this one ({error})"
        ) from error


def is_migrated(db: Transaction) -> bool:
    """Its tables are exactly this version's."""
    from alembic import migration, script

    latest = script.ScriptDirectory.from_config(_alembic(db)).get_current_head()
    return migration.MigrationContext.configure(db.connection()).get_current_revision() == latest


def _alembic(db: Transaction) -> Config:
    from alembic.config import Config

    config = Config(attributes={"connection": db.connection()})
    config.set_main_option("script_location", "rotowalk.store:migrations")
    return config


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except exc.DataError as error:
        raise BadInput("a number is too large, or a text holds a null character") from error
    except exc.IntegrityError as error:
        raise Conflict("somebody else changed the same thing at that moment: try again") from error
    except exc.TimeoutError as error:
        raise Unavailable("the database is too busy: try again shortly") from error
    except (exc.OperationalError, exc.InterfaceError) as error:
        if {getattr(error.orig, name, None) for name in ("sqlite_errorname", "sqlstate")} & _FULL:
            raise StorageFailed("the database's disk is full, so nothing was saved") from error
        raise Unavailable("the database did not answer: try again shortly") from error


def _tune_postgresql(engine: Engine) -> None:
    @event.listens_for(engine, "do_connect")
    def connect(_: object, __: object, ___: object, options: dict[str, Any]) -> None:
        options.setdefault("connect_timeout", CONNECT_SECONDS)
        options |= {f"keepalives_{name}": value for name, value in _KEEPALIVES.items()} | options

    @event.listens_for(engine, "connect")
    def watch_us(connection: Any, _: object) -> None:
        for name, value in _KEEPALIVES.items():
            connection.execute(f"SET tcp_keepalives_{name} = {value}")
        connection.execute("SET tcp_user_timeout = '15s'")
        connection.commit()

    @event.listens_for(engine, "checkout")
    def check_out(connection: Any, _: object, __: object) -> None:
        # A server that restarts says goodbye, which shows without the round trip of a ping.
        try:
            for _ in range(2):
                connection.pgconn.consume_input()
        except engine.dialect.loaded_dbapi.Error as error:
            raise exc.DisconnectionError from error


def _tune_sqlite(engine: Engine) -> None:
    @event.listens_for(engine, "connect")
    def connect(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None
        connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA journal_size_limit = 16000000")
        if connection.execute("PRAGMA page_count").fetchone() == (0,):
            connection.execute("PRAGMA auto_vacuum = FULL")  # Deleting rows shrinks the file.

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer that took the lock only at its first write could act on rows changed by then.
        options = connection.get_execution_options()
        if not options.get("single"):
            connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")
