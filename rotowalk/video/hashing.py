"""Telling whether a source is still the same."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from rotowalk.video.listing import Folder

_PIECE = 1 << 20


def files_of(path: Path) -> list[Path]:
    return [path / name for name in Folder(path).names()] if path.is_dir() else [path]


def source_hash(path: Path, alive: Callable[[], None] = lambda: None) -> str:
    """SHA-256 of the file, or of a folder's images one after another."""
    digest = hashlib.sha256()
    for each in files_of(path):
        with each.open("rb") as file:
            while piece := file.read(_PIECE):
                digest.update(piece)
                alive()
    return digest.hexdigest()
