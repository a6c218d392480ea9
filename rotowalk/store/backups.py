"""Copying an installation. A backup is itself a data folder, with SQLite and a folder of blobs."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import delete, func, insert, make_url, select

from rotowalk.errors import BadDestination, BadInput, NotFound
from rotowalk.formats.destination import drafted
from rotowalk.settings import Settings
from rotowalk.store import blobs, trash
from rotowalk.store.database import Transaction, is_migrated
from rotowalk.store.states import VideoStatus
from rotowalk.store.store import DATABASE_FILE, Store, open_store
from rotowalk.store.tables import Row, UserRow, VideoRow

type Report = Callable[[int, int], None]
"""Is told of videos done, and in all."""

_PASSING = {"attempts", "expiries", "uploads"}
"""With them go unfinished uploads, and exports, which can be made again."""

_ROWS_AT_ONCE = 200


def back_up(settings: Settings, folder: Path, report: Report) -> None:
    """As of one moment, while the service may go on."""
    if folder.is_file() or any(folder.glob("*")):
        raise BadDestination(f"{folder} is not empty: give each backup a folder of its own")
    with drafted(folder) as draft:
        _copy(settings, _embedded(settings, draft), report)
        (draft / f"{DATABASE_FILE}.lock").unlink(missing_ok=True)  # Windows keeps none.
    folder.chmod(0o700)


def restore(folder: Path, settings: Settings, report: Report) -> None:
    """From a backup or any data folder, of this version or an earlier, which stays as it is."""
    _copy(_embedded(settings, folder), settings, report)


def _embedded(settings: Settings, folder: Path) -> Settings:
    return settings.model_copy(update={"data": folder.resolve(), "database": None, "storage": None})


@contextmanager
def _snapshot(settings: Settings, scratch: Path) -> Iterator[Store]:
    """SQLite's file is copied first, so reading it holds up nobody and migrating it is safe."""
    url = make_url(settings.database) if settings.database else None
    if url and url.get_backend_name() != "sqlite":
        with closing(Store(settings)) as store:
            with store.reading() as db:
                if not is_migrated(db):
                    raise BadInput(
                        "the database is not Rotowalk's, or is another version's: check its URL, "
                        "and back up with the version that runs on it"
                    )
            yield store
        return
    file = Path(url.database or "") if url else settings.data / DATABASE_FILE
    if not file.is_file():
        raise BadInput(f"there is no {file}: is that a backup or a data folder of Rotowalk's?")
    try:
        with (
            closing(sqlite3.connect(file)) as old,
            closing(sqlite3.connect(scratch / DATABASE_FILE)) as new,
        ):
            old.backup(new)
    except sqlite3.Error as error:
        raise BadInput(f"{file} cannot be copied: {error}") from error
    storage = settings.storage or (settings.data / "blobs").as_uri()
    copy = settings.model_copy(update={"data": scratch, "storage": storage, "database": None})
    with closing(open_store(copy)) as store:
        yield store


def _copy(old: Settings, new: Settings, report: Report) -> None:
    """The rows are committed last, so a copy that fails leaves the target empty, to try again."""
    with ExitStack() as stack:
        target = stack.enter_context(closing(open_store(new)))
        scratch = stack.enter_context(TemporaryDirectory(dir=new.data))
        source = stack.enter_context(_snapshot(old, Path(scratch)))
        db = stack.enter_context(target.writing())
        if db.scalar(select(VideoRow.id).limit(1)) or db.scalar(
            select(UserRow.id).offset(1).limit(1)
        ):
            raise BadDestination(
                "there are videos or people here already: restore into a new folder and database"
            )
        with source.reading() as snapshot:
            _copy_rows(snapshot, db)
        stored = select(VideoRow.id).where(
            ~VideoRow.deleted, VideoRow.path.is_(None), VideoRow.status != VideoStatus.FAILED
        )
        for done, video_id in enumerate(ids := db.scalars(stored).all(), 1):
            try:
                target.blobs.copy_from(source.blobs, key := blobs.video_key(video_id))
            except NotFound as error:
                video = db.get_one(VideoRow, video_id)
                with closing(Store(old)) as live:
                    if live.look_up(stored.filter_by(id=video_id, trashed_at=None), {}):
                        raise NotFound(f"the storage lacks {video.name!r}, as {key}") from error
                trash.put(db, video)  # It was deleted for good meanwhile, or could not be read.
                trash.destroy(db, video)
            report(done, len(ids))


def _copy_rows(source: Transaction, target: Transaction) -> None:
    tables = Row.metadata.sorted_tables
    for table in reversed(tables):
        target.execute(delete(table))
    for table in (table for table in tables if table.name not in _PASSING):
        rows = source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE))
        for some in rows.mappings().partitions():
            target.execute(insert(table), [*map(dict, some)])
        key = table.autoincrement_column
        if key is not None and target.get_bind().dialect.name == "postgresql":
            sequence = func.pg_get_serial_sequence(table.name, key.name)
            target.execute(
                select(func.setval(sequence, func.coalesce(func.max(key), 0) + 1, False))
            )
