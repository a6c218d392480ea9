"""Bytes on disk under one quota, for whatever can be computed again."""

import copy
import hashlib
import os
import re
import secrets
import shutil
import time
import zlib
from contextlib import suppress
from pathlib import Path

from rotowalk.room import Room

_BLOCK = 4096
"""The tally file grows by one byte for each block that any process writes."""

_HEADROOM = 0.1
"""The share of the quota that a sweep frees, and that may be written before the next one."""

_OWN_FILE = re.compile(r"[0-9a-f]{32}(\.[0-9a-f]{8})?")
"""An entry, or one that is being written. A sweep deletes nothing else."""


class Cache:
    """Least recently used entries go first. Threads and processes can share a folder.

    There are no locks and no state in memory, so the folder can be deleted at any time.
    """

    def __init__(self, folder: Path, quota: int, room: Room | None = None) -> None:
        self._root = self._folder = folder
        self._quota, self._room = quota, room

    def within(self, name: str) -> Cache:
        """A namespace under the same quota."""
        inner = copy.copy(self)
        inner._folder = self._folder / f"in-{_digest(name)[:16]}"
        return inner

    def get(self, key: str) -> bytes | None:
        path = self._folder / _digest(key)
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        data = stored[4:]
        whole = stored[:4] == _checksum(data)
        with suppress(OSError):
            if whole:
                _touch(path)
            else:
                path.unlink()
        return data if whole else None

    def size(self, key: str) -> int | None:
        """An entry's bytes on disk, without reading it. This too counts as using it."""
        path = self._folder / _digest(key)
        try:
            _touch(path)
            return path.stat().st_size
        except OSError:
            return None

    def put(self, key: str, data: bytes) -> None:
        """Store an entry whole or not at all. A full disk or a vanished folder is no error."""
        path = self._folder / _digest(key)
        draft = path.with_suffix(f".{secrets.token_hex(4)}")
        try:
            is_low = self._room and not self._room.has(len(data))
            if is_low or len(data) > self._quota * (1 - _HEADROOM):
                path.unlink(missing_ok=True)
                return
            self._folder.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                # Entries are not synced, so a power cut can leave one short.
                file.writelines([_checksum(data), data])
            _touch(draft)
            draft.replace(path)
            self._count(len(data))
        except OSError:
            with suppress(OSError):
                draft.unlink()

    def clear(self) -> None:
        """Delete this namespace, with those inside it."""
        shutil.rmtree(self._folder, ignore_errors=True)

    def _count(self, size: int) -> None:
        tally = self._root / "written"
        with tally.open("ab") as file:
            file.write(bytes(size // _BLOCK + 1))
            due = file.tell() * _BLOCK >= self._quota * _HEADROOM
            if due:
                file.truncate(0)
        if due:
            self._sweep()

    def _sweep(self) -> None:
        entries = []
        for folder, _, names in os.walk(self._root):
            for name in filter(_OWN_FILE.fullmatch, names):
                path = Path(folder, name)
                with suppress(OSError):
                    status = path.stat()
                    entries.append((status.st_mtime_ns, status.st_size, path))
        excess = sum(size for _, size, _ in entries) - self._quota * (1 - _HEADROOM)
        for _, size, path in sorted(entries):
            if excess <= 0:
                break
            with suppress(OSError):
                path.unlink(missing_ok=True)
                excess -= size


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "little")


def _touch(path: Path) -> None:
    """Mark a file as just used. The file system's own clock is too coarse to order entries."""
    now = time.time_ns()
    os.utime(path, ns=(now, now))
