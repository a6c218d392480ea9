"""Doing something again and again in the background."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)


@contextmanager
def repeating(chore: Callable[[], object], seconds: float) -> Iterator[None]:
    """A chore that fails is tried again as usual, and logged once until it has worked again."""
    stop = threading.Event()

    def repeat() -> None:
        failing = False
        while not stop.wait(seconds):
            try:
                chore()
                failing = False
            except Exception:
                if not failing:
                    log.exception("a background chore failed, and will be tried again")
                failing = True

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
