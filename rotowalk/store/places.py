"""The folders from which the operator allows videos to be added in place."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from natsort import natsorted, ns

from rotowalk.errors import BadInput, NotFound
from rotowalk.settings import Settings

MOST_ENTRIES = 2000

_UNDECODED = re.compile("[\ud800-\udfff]")
"""A name in another encoding than the system's, which neither JSON nor a database can hold."""


class Entry(NamedTuple):
    name: str
    path: str
    folder: bool
    size: int | None


def allowed(settings: Settings, given: str | Path) -> Path:
    """The real path. One outside the folders gets the same answer as one that is not there."""
    if not settings.folders:
        raise BadInput("this server allows no folder: start it with --folder DIR, or upload")
    if Path(given).is_absolute() and not is_foreign_share(Path(given), settings.folders):
        path = Path(os.path.realpath(given))
        if _is_open(settings, path):
            return path
    raise NotFound(f"there is no {str(given)!r} in the folders that this server allows")


def is_foreign_share(path: PurePath, folders: Iterable[PurePath]) -> bool:
    """Windows signs in to whichever machine a path names, just to resolve it."""
    share = path.drive.casefold()
    return share.startswith("\\") and all(share != each.drive.casefold() for each in folders)


def entries(settings: Settings, given: str | None) -> list[Entry]:
    """What a folder holds, with its folders first. Without one, the allowed folders."""
    if given is None:
        return [Entry(str(folder), str(folder), True, None) for folder in settings.folders]
    try:
        found = list(_entries(settings, allowed(settings, given)))
    except OSError as error:
        raise BadInput(f"{given} cannot be listed: {error.strerror}") from error
    ordered = natsorted(found, lambda each: (not each.folder, each.name), alg=ns.IGNORECASE)
    return ordered[:MOST_ENTRIES]


def _entries(settings: Settings, folder: Path) -> Iterator[Entry]:
    for each in os.scandir(folder):
        shown = not each.name.startswith(".") and not _UNDECODED.search(each.name)
        inside = each.is_file(follow_symlinks=False) or _is_open(settings, Path(each).resolve())
        if shown and inside and (each.is_dir() or each.is_file()):
            size = each.stat().st_size if each.is_file() else None
            yield Entry(each.name, each.path, each.is_dir(), size)


def _is_open(settings: Settings, path: Path) -> bool:
    """The data folder holds other people's projects, so it never is."""
    if not any(path.is_relative_to(folder) for folder in settings.folders):
        return False
    try:
        # Names cannot tell: on a Mac, a real path keeps whatever case it was typed in.
        return not any(place.samefile(settings.data) for place in (path, *path.parents))
    except OSError:
        return False
