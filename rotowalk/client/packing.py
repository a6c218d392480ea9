"""Folders travel as zips."""

import hashlib
import zipfile
from pathlib import Path

from rotowalk.errors import BadDestination, BadInput
from rotowalk.formats import manifest
from rotowalk.formats.dataset import SIGNATURE
from rotowalk.formats.destination import clear_beside
from rotowalk.formats.mask_png import is_own_mask
from rotowalk.formats.writers import check_file
from rotowalk.video.hashing import files_of
from rotowalk.video.listing import is_hidden, is_zip


def fingerprint(files: list[Path]) -> str:
    """Differs once any of them has been changed, added or renamed."""
    try:
        facts = [(file.name, (s := file.stat()).st_size, s.st_mtime_ns) for file in files]
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}") from error
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def as_file(source: Path, scratch: Path, images_only: bool = True) -> tuple[Path, str]:
    """The file itself or a zip of the folder, and its fingerprint."""
    if images_only or not source.is_dir():
        files = files_of(source)
    else:
        found = (f for f in source.rglob("*") if f.is_file())
        files = sorted(f for f in found if not is_hidden(f.relative_to(source)))
    stamp = fingerprint(files)
    if not source.is_dir():
        return source, stamp
    with zipfile.ZipFile(path := scratch / "folder.zip", "w", strict_timestamps=False) as archive:
        for file in files:
            archive.write(file, source.resolve().name / file.relative_to(source))
    return path, stamp


def unpack(draft: Path, target: Path) -> None:
    """Turn a downloaded zip into a folder, which may replace only an earlier export."""
    if target.is_file() or not all(map(is_own_mask, manifest.files_in(target, draft.parent))):
        manifest.check_replaceable(target, draft.parent)
    packed = draft.rename(draft.with_suffix(".zip"))
    with zipfile.ZipFile(packed) as archive:
        # The manifest goes last, as it does when it is written.
        archive.extractall(draft, sorted(archive.namelist(), key=manifest.NAME.__eq__))
    clear_beside(draft, target)


def check_replaceable(target: Path, format_name: str | None) -> None:
    if target.suffix.lower() != ".zip":
        check_file(target, str(format_name))
    elif target.is_dir() or (target.exists() and not _is_export(target)):
        raise BadDestination(f"{target} already exists, and is no export: choose another name")


def _is_export(path: Path) -> bool:
    if not is_zip(path):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            if manifest.NAME in names:
                return SIGNATURE.encode() in archive.read(manifest.NAME)[:100]
            return all(is_own_mask(archive.read(name)) for name in names)
    except zipfile.BadZipFile:
        return False
