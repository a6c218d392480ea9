"""What a worker process knows of its own situation."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import Array, c_double
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from rotowalk.store.store import Store

THREADS = 3

WARM_UP_SECONDS = 600
"""For Numba to compile an engine, which it does once for each installation."""


@dataclass(frozen=True)
class Post:
    """One thread's place in a worker process, under the eye of the supervisor."""

    store: Store
    name: str
    """Names the process, and is never used again after it."""
    deadlines: Array[c_double]
    """Shared with the supervisor, which kills the process when one passes. 0 is for none."""
    thread: int = 0
    """A process has up to THREADS that work, and each has its own deadline."""

    def allow(self, seconds: float) -> None:
        self.deadlines[self.thread] = time.monotonic() + seconds

    @contextmanager
    def limited(self, seconds: float) -> Iterator[None]:
        """Work that must end, or call `allow` again, within that long."""
        self.allow(seconds)
        try:
            yield
        finally:
            self.deadlines[self.thread] = 0

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder, which the supervisor removes if the process dies."""
        parent = self.store.scratch / self.name
        parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
            yield Path(folder)
