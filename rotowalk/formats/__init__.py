"""The export formats. A format is one module with a `write` function, and one entry here."""

from collections.abc import Generator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from rotowalk.errors import BadInput

if TYPE_CHECKING:
    from rotowalk.formats.annotation import Annotation


@dataclass(frozen=True)
class Format:
    name: str
    description: str
    suffix: str | None
    """The file's extension, or None where the export is a folder."""
    media_type: str
    """The type of the download, which for a folder is a zip."""
    module: str
    """Imported on first use, so that listing the formats is quick."""

    def write(self, annotation: Annotation, path: Path) -> Generator[int]:
        """Export, yielding the number of frames done.

        The destination is checked before any labels are asked for. An error, or closing the
        generator early, leaves it as it was.
        """
        yield from import_module(self.module).write(annotation, path)


FORMATS = {
    entry.name: entry
    for entry in (
        Format(
            "davis",
            "One indexed PNG per frame, whose pixels are object numbers",
            None,
            "application/zip",
            "rotowalk.formats.davis",
        ),
        Format(
            "overlay",
            "An MP4 video with the masks drawn on it in colour",
            ".mp4",
            "video/mp4",
            "rotowalk.formats.overlay",
        ),
    )
}


def find_format(name: str) -> Format:
    if name not in FORMATS:
        raise BadInput(f"there is no format {name!r}: choose one of {', '.join(FORMATS)}")
    return FORMATS[name]
