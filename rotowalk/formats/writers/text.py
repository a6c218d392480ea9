"""Text files that are written a piece at a time."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from rotowalk.formats.dataset import SIGNATURE


def created(path: Path, encoding: str = "utf-8") -> IO[str]:
    """The same bytes on every system. A file's name can hold what is not text, which is lost."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w", encoding=encoding, errors="replace", newline="")


def write_json(path: Path, content: object) -> None:
    with created(path) as file:
        file.write(json.dumps(content, indent=1) + "\n")


def is_signed(path: Path) -> bool:
    with path.open("rb") as file:
        return SIGNATURE.encode() in file.read(100)


def opened_object(**members: object) -> str:
    """The beginning of a JSON object, to which more members can be added."""
    return json.dumps(members).removesuffix("}")


@contextmanager
def json_list(file: IO[str], name: str) -> Iterator[Callable[[str], None]]:
    """A further member of an object. It gives a function that begins the next item."""
    separator = ""

    def add(item: str) -> None:
        nonlocal separator
        file.write(separator + item)
        separator = ",\n"

    file.write(f',\n"{name}": [')
    yield add
    file.write("]")
