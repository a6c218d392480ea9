"""The formats. An export is one module in `writers` and one entry here.

Imports are in `readers`, which tells them apart by their content.
"""

from dataclasses import dataclass

from rotowalk.errors import BadInput


@dataclass(frozen=True)
class Format:
    name: str
    description: str
    suffix: str | None = None
    """The extension of one video's export, or None where that is a folder."""
    media_type: str = "application/zip"
    trains: bool = False
    """It can include the frames as images."""

    @property
    def module(self) -> str:
        """Imported on first use, so that listing the formats is quick."""
        return f"rotowalk.formats.writers.{self.name.replace('-', '_')}"


_JSON = ".json", "application/json"

FORMATS = {
    entry.name: entry
    for entry in (
        Format("davis", "An indexed PNG for each frame", trains=True),
        Format("coco", "JSON with run lengths and track ids", *_JSON, trains=True),
        Format("youtube-vis", "JSON with one entry for each object", *_JSON, trains=True),
        Format("mots", "Run lengths as text, as in KITTI MOTS", trains=True),
        Format("cvat", "XML in CVAT for video 1.1", ".xml", "application/xml", trains=True),
        Format("yolo", "One polygon for each object and frame", trains=True),
        Format("csv", "A table of position, size and speed", ".csv", "text/csv"),
        Format("overlay", "An MP4 with the masks drawn on it", ".mp4", "video/mp4"),
        Format("matte", "The objects cut out, as RGBA PNGs"),
        Format("matte-video", "The objects cut out, as ProRes 4444", ".mov", "video/quicktime"),
    )
}
DEFAULT_FORMAT = "davis"


def find_format(name: str) -> Format:
    if name not in FORMATS:
        raise BadInput(f"there is no format {name!r}: choose one of {', '.join(FORMATS)}")
    return FORMATS[name]
