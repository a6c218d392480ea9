"""A folder as one file to download."""

import zipfile
from collections.abc import Generator
from pathlib import Path

from rotowalk.formats.destination import drafted

_COMPRESSED = ".jpg", ".mov", ".mp4"


def zip_folder(folder: Path, path: Path) -> Generator[None]:
    """Zip what is in the folder, in order of name, with no folder on top. Yields for each file."""
    with (
        drafted(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, True, 1, strict_timestamps=False) as out,
    ):
        for parent, folders, names in folder.walk():
            folders.sort()
            prefix = parent.relative_to(folder)
            for name in sorted(names):
                method = zipfile.ZIP_STORED if name.endswith(_COMPRESSED) else None
                out.write(parent / name, prefix / name, method)
                yield
