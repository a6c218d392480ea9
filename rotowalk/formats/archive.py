"""A folder as one file to download."""

import zipfile
from collections.abc import Generator
from pathlib import Path

from rotowalk.formats.destination import drafted


def zip_folder(folder: Path, path: Path) -> Generator[None]:
    """Zip what is in the folder, in order of name, with no folder on top. Yields for each file."""
    with drafted(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, file.relative_to(folder))
            yield
