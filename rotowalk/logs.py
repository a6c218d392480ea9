"""The service's log: plain lines in a terminal, and elsewhere one JSON object on each line."""

import json
import logging
import re
import sys
from datetime import UTC, datetime

EVENTS = "rotowalk.events"
"""Takes a line for each request and job, which would flood a terminal."""

_SECRETS = re.compile(r"rw_[\w-]{20,}|(?<=://)[^/\s]*(?=@)|(?<=password=)[^&\s]+")
"""Rotowalk's own, and the password in a URL that an error may quote."""


class _Formatter(logging.Formatter):
    def __init__(self, process: str) -> None:
        super().__init__()
        self._process, self._plain = process, sys.stderr.isatty()

    def format(self, record: logging.LogRecord) -> str:
        text = _SECRETS.sub("***", super().format(record))
        if self._plain:
            return f"{self.formatTime(record)} {record.levelname} {self._process}: {text}"
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": self._process,
            "message": text,
        }
        return json.dumps(entry | getattr(record, "fields", {}))


def set_up(process: str, level: str) -> None:
    """A record's `extra={"fields": {...}}` become members of its object."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(process))
    logging.basicConfig(
        handlers=[handler],
        level=max(logging.WARNING, logging.getLevelNamesMapping()[level.upper()]),
    )
    logging.captureWarnings(True)
    for package in "rotowalk", "rotowalk_server", "rotowalk_worker":
        logging.getLogger(package).setLevel(level.upper())
    if sys.stderr.isatty() and level != "debug":
        logging.getLogger(EVENTS).setLevel(logging.WARNING)
