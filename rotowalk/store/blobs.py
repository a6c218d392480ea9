"""Videos and exports: in a folder, or wherever obstore's URLs reach."""

import time
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from obstore.exceptions import BaseError
from obstore.store import LocalStore, from_url
from sqlalchemy import delete

from rotowalk.store.database import Transaction
from rotowalk.store.errors import CannotStart, NotFound, StorageFailed
from rotowalk.store.tables import ExpiryRow

PIECE = 1 << 20
"""Bytes read at a time."""


class Blobs:
    def __init__(self, url: str) -> None:
        try:
            is_folder = url.startswith("file:")
            self._store = LocalStore.from_url(url, mkdir=True) if is_folder else from_url(url)
        except (BaseError, OSError, ValueError) as error:
            raise CannotStart(
                f"cannot use the storage URL, which should be like file:///folder or s3://bucket: "
                f"{_cause(error)}"
            ) from error
        self._folder = self._store.prefix if isinstance(self._store, LocalStore) else None

    def put(self, key: str, pieces: Iterable[bytes]) -> None:
        """All or nothing, as is `receive`."""
        with _explained():
            self._store.put(key, pieces, max_concurrency=2)

    async def receive(self, key: str, pieces: AsyncIterator[bytes]) -> None:
        with _explained():
            await self._store.put_async(key, pieces, max_concurrency=2)

    def get(self, key: str) -> tuple[int, Iterator[bytes]]:
        """The size and the content."""
        try:
            result = self._store.get(key)
        except FileNotFoundError as error:
            raise NotFound("the file has been deleted from storage") from error
        return result.meta["size"], map(bytes, result.stream(min_chunk_size=PIECE))

    def path(self, key: str) -> Path | None:
        """Where the blob lies, if blobs are files on this machine."""
        return self._folder / key if self._folder else None

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError):
            self._store.delete(key)
        if path := self.path(key):
            # A writer that was killed leaves KEY#1, which obstore neither lists nor deletes.
            for unfinished in path.parent.glob(f"{path.name}#*"):
                unfinished.unlink(missing_ok=True)


def expire(db: Transaction, key: str, seconds: float = 0) -> None:
    """Have the sweeper delete a blob after that long."""
    db.merge(ExpiryRow(key=key, due=time.time() + seconds, swept=False))


def keep(db: Transaction, key: str) -> None:
    db.execute(delete(ExpiryRow).where(ExpiryRow.key == key))


def video_key(video_id: str) -> str:
    return f"videos/{video_id}"


def export_key(job_id: str) -> str:
    return f"exports/{job_id}"


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except BaseError as error:
        raise StorageFailed(f"the file could not be stored: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    """obstore follows its message with a dump for debugging."""
    return str(error).partition("\n")[0]
