"""The files that were brought: one alone, or those in a folder or a zip."""

import zipfile
import zlib
from pathlib import Path, PurePosixPath

from rotowalk.errors import BadAnnotations, TooLarge
from rotowalk.video.limits import Limits
from rotowalk.video.listing import Zip, is_hidden, is_zip

MAX_FILE_BYTES = 400 * 10**6
"""Parsed, a text file takes several times its size in memory."""


class Bundle:
    def __init__(self, path: Path, limits: Limits) -> None:
        if not path.exists():
            raise BadAnnotations("there is no such file or folder")
        self._path, self._zip = path, None
        self.paths: dict[str, PurePosixPath]
        """By the name to read it with."""
        if path.is_dir():
            files = (file.relative_to(path) for file in path.rglob("*") if file.is_file())
            self.paths = {str(f): PurePosixPath(*f.parts) for f in files if not is_hidden(f)}
        elif is_zip(path):
            self._zip = Zip(path, limits)
            self.paths = self._zip.files()
        else:
            self.paths = {"": PurePosixPath()}

    def named(self, suffix: str) -> list[str]:
        """A file that came alone may be of any kind."""
        return sorted(n for n, path in self.paths.items() if not n or path.suffix.lower() == suffix)

    def read(self, name: str) -> bytes:
        try:
            with self._zip.open(name) if self._zip else (self._path / name).open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
        except (OSError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error) as error:
            raise BadAnnotations(f"{name or 'the file'} cannot be read, or is damaged") from error
        if len(content) > MAX_FILE_BYTES:
            raise TooLarge(f"{name or 'the file'} is over {MAX_FILE_BYTES // 10**6} MB: split it")
        return content

    def close(self) -> None:
        if self._zip:
            self._zip.close()
