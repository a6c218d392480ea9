"""The images in a folder or a zip."""

import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePath, PurePosixPath
from typing import IO

from natsort import natsort_keygen, ns

from rotowalk.errors import BadVideo
from rotowalk.video.limits import Limits

_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp", ".webp", ".pgm", ".ppm")
_KINDS = "JPEG, PNG, TIFF, BMP, WebP or PNM"


def is_hidden(path: PurePath) -> bool:
    """So is what macOS adds to a zip."""
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)


def is_image_name(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES) and not name.startswith(".")


def is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def names(self) -> list[str]:
        try:
            names = [path.name for path in self._path.iterdir() if is_image_name(path.name)]
        except OSError as error:
            raise BadVideo(f"the folder cannot be read: {error.strerror}") from error
        if not names:
            raise BadVideo(f"the folder has no images ({_KINDS}) directly in it")
        return _in_natural_order(names)

    def open(self, name: str) -> IO[bytes]:
        return (self._path / name).open("rb")

    def close(self) -> None:
        """There is nothing to release."""


class Zip:
    """Members are read where they are, and never unpacked to disk."""

    def __init__(self, path: Path, limits: Limits) -> None:
        self._size, self._limits = path.stat().st_size, limits
        try:
            self._zip = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
            raise BadVideo("the zip is damaged, or it was cut off") from error

    def files(self) -> dict[str, PurePosixPath]:
        """By name, the path of each that is not hidden, once the whole has been found harmless."""
        members = self._zip.infolist()
        self._limits.check_zip(self._size, sum(member.file_size for member in members))
        found = {}
        for member in members:
            path = PurePosixPath(member.filename.replace("\\", "/"))
            if path.is_absolute() or ".." in path.parts:
                raise BadVideo(f"the zip has a path that leads outside it: {member.filename}")
            if not (is_hidden(path) or member.is_dir()):
                if member.flag_bits & 1:
                    raise BadVideo("the zip needs a password: make one without")
                found[member.filename] = path
        return found

    def names(self) -> list[str]:
        names = {name: path for name, path in self.files().items() if is_image_name(path.name)}
        folders = {f"{path.parent}/" for path in names.values()}
        if not names:
            raise BadVideo(f"the zip has no images ({_KINDS}) in it")
        if len(folders) > 1:
            first, second, *_ = sorted(folders)
            raise BadVideo(
                f"the zip has images in several folders, such as {first} and {second}:"
                " zip only the one with the video's frames"
            )
        return _in_natural_order(names)

    def open(self, name: str) -> IO[bytes]:
        return self._zip.open(name)

    def close(self) -> None:
        self._zip.close()


def _in_natural_order(names: Iterable[str]) -> list[str]:
    """img2 comes before img10, and img before img1, whatever their case."""
    key = natsort_keygen(alg=ns.IGNORECASE)
    return sorted(names, key=lambda name: (key(name.rpartition(".")[0]), name))
