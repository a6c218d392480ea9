"""Blobs as files on this machine. Its worker processes share one copy of each."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rotowalk_worker.post import Post

KEPT_SECONDS = 24 * 3600
"""After its last use. This also ends the copies of videos that have been deleted."""


@contextmanager
def local_file(post: Post, key: str, alive: Callable[[], None]) -> Iterator[Path]:
    if path := post.store.blobs.path(key):
        yield path
        return
    folder = post.store.downloads
    folder.mkdir(parents=True, exist_ok=True)
    copy = folder / key.replace("/", "-")
    with post.scratch() as scratch:
        # Its own link to the file lasts even if the copy is pruned.
        path, lock = scratch / "blob", FileLock(copy.with_suffix(".lock"), timeout=0.2)
        while not lock.is_locked:
            with suppress(Timeout):
                lock.acquire()
            alive()
        try:
            _fetch(post, key, copy, path, alive)
        finally:
            lock.release()
        yield path


def prune(folder: Path, room: int) -> None:
    """Keep those that were used last, as far as they fit."""
    found = []
    for file in folder.glob("*"):
        with suppress(OSError):
            status = file.stat()
            found.append((max(status.st_atime, status.st_mtime), status.st_size, file))
    for used, size, file in sorted(found, reverse=True):
        room -= size
        if (size and room < 0) or used < time.time() - KEPT_SECONDS:
            with suppress(OSError):
                file.unlink()


def _fetch(post: Post, key: str, copy: Path, path: Path, alive: Callable[[], None]) -> None:
    with suppress(FileNotFoundError):
        path.hardlink_to(copy)
        os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
        return
    size, pieces = post.store.blobs.get(key)
    prune(copy.parent, post.store.settings.cache_quota - size)
    post.store.room.check(size)
    with path.open("wb") as file:
        for piece in pieces:
            file.write(piece)
            alive()
    with suppress(OSError):  # Some file systems have no links, and then each use downloads.
        copy.hardlink_to(path)
