"""Videos and exports: in a folder, or wherever obstore's URLs reach."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from obstore.exceptions import BaseError
from obstore.store import LocalStore, from_url
from sqlalchemy import delete

from rotowalk.errors import CannotStart, NotFound, StorageFailed
from rotowalk.room import Room
from rotowalk.store.database import Transaction
from rotowalk.store.tables import ExpiryRow

if TYPE_CHECKING:
    from obstore.store import RetryConfig

PIECE = 1 << 20
"""Bytes read at a time."""

RESERVED_SECONDS = 60
"""A file on its way in that has not been reserved again for this long has lost its server."""

_RETRIES: RetryConfig = {"max_retries": 6, "retry_timeout": timedelta(seconds=20)}
"""By itself it would go on for longer than a lease."""


class Blobs:
    def __init__(self, url: str, reserve: int) -> None:
        try:
            # Python's reading of the URL knows drive letters and network shares.
            self._folder = Path.from_uri(url) if url.startswith("file:") else None
            self._store = (
                LocalStore(self._folder, mkdir=True)
                if self._folder
                else from_url(url, retry_config=_RETRIES)
            )
        except (BaseError, OSError, ValueError) as error:
            raise CannotStart(
                f"cannot use the storage URL, which should be like file:///folder or s3://bucket: "
                f"{_cause(error)}"
            ) from error
        self._room = self._folder and Room(self._folder, reserve)

    def check_room(self, size: int = 0) -> None:
        if self._room:
            self._room.check(size)

    def check(self) -> None:
        """Raise unless the storage answers."""
        with _explained("listed"):
            self._store.list_with_delimiter("nothing")

    def put(self, key: str, pieces: Iterable[bytes]) -> None:
        """All or nothing, as is `receive`."""
        with _explained():
            self._store.put(key, map(self._fitting, pieces), max_concurrency=2)

    def _fitting(self, piece: bytes) -> bytes:
        self.check_room(len(piece))
        return piece

    async def receive(self, key: str, pieces: AsyncIterator[bytes]) -> None:
        with _explained():
            await self._store.put_async(
                key, (self._fitting(each) async for each in pieces), max_concurrency=2
            )

    def copy_from(self, other: Blobs, key: str) -> None:
        _, pieces = other.get(key)

        async def pulled() -> AsyncIterator[bytes]:
            # obstore cannot read on the thread on which it is writing.
            while piece := await asyncio.to_thread(next, pieces, b""):
                yield piece

        asyncio.run(self.receive(key, pulled()))

    def put_part(self, key: str, offset: int, part: bytes) -> None:
        """In a folder it goes into the one file. Elsewhere the parts stay objects of their own."""
        with _explained():
            if not (path := self.path(key)):
                self._store.put(f"{_parts_of(key)}/{offset:016d}", part, use_multipart=False)
                return
            self.check_room(len(part))
            path.parent.mkdir(exist_ok=True)
            path.touch()
            with path.open("r+b") as file:
                file.seek(offset)
                file.write(part)
                file.flush()
                os.fsync(file.fileno())

    def get(self, key: str) -> tuple[int, Iterator[bytes]]:
        """The size and the content."""
        with _explained("read"):
            try:
                sizes = {key: self._store.head(key)["size"]}
            except FileNotFoundError:
                sizes = self._parts(key)
        if not sizes:
            raise NotFound("the file has been deleted from storage")
        return sum(sizes.values()), self._pieces(sizes)

    def _pieces(self, keys: Iterable[str]) -> Iterator[bytes]:
        with _explained("read"):
            for key in keys:
                yield from map(bytes, self._store.get(key).stream(min_chunk_size=PIECE))

    def _parts(self, key: str) -> dict[str, int]:
        listed = [] if self._folder else self._store.list(_parts_of(key)).collect()
        return dict(sorted((each["path"], each["size"]) for each in listed))

    def path(self, key: str) -> Path | None:
        """Where the blob lies, if blobs are files on this machine."""
        return self._folder / key if self._folder else None

    def delete(self, key: str) -> None:
        for each in key, *self._parts(key):
            with _explained("deleted"), suppress(FileNotFoundError):
                self._store.delete(each)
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


def import_key(job_id: str) -> str:
    return f"imports/{job_id}"


def _parts_of(key: str) -> str:
    return f"{key}.parts"


@contextmanager
def _explained(done: str = "stored") -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        raise StorageFailed(f"the file could not be {done}: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    """obstore follows its message with a dump for debugging."""
    return getattr(error, "strerror", None) or str(error).partition("\n")[0]
