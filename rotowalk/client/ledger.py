"""How far each video of a batch has come, so that another run goes on from there."""

import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from rotowalk.errors import BadDestination

FILE = ".rotowalk-batch.jsonl"


class Ledger:
    """Each change adds a line, so it costs the same however many videos there are."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE
        self.entries: dict[str, dict[str, Any]] = defaultdict(dict)
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with suppress(ValueError):  # A run that was killed may leave half a line.
                name, values = json.loads(line)
                self.entries[name] |= values

    def note(self, name: str, **values: object) -> None:
        self.entries[name] |= values
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab") as file:
                file.write(b"\n" + json.dumps([name, values]).encode())
        except OSError as error:
            raise BadDestination(f"cannot write {self._path}: {error.strerror}") from error
