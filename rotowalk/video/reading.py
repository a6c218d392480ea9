"""Opening a video file, or a folder or zip of images. Their content tells which it is."""

import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from rotowalk.errors import BadVideo
from rotowalk.video.file import FileVideo
from rotowalk.video.index import Scanned, VideoIndex
from rotowalk.video.limits import DEFAULT_LIMITS, Limits
from rotowalk.video.listing import Folder, Zip, is_zip
from rotowalk.video.scanning import scan_file
from rotowalk.video.sequence import SequenceVideo, scan_sequence
from rotowalk.video.source import Video

_REPORT_SECONDS = 0.25


def open_video(
    path: Path, index: VideoIndex | None = None, limits: Limits = DEFAULT_LIMITS
) -> Video:
    """The video at a path. Without the index from an earlier scan, it is scanned first."""
    if index is None:
        index = deque(scan(path, limits), maxlen=1)[0].index
    images = _images_at(path, limits)
    return FileVideo(path, index, limits) if images is None else SequenceVideo(images, index)


def scan(path: Path, limits: Limits = DEFAULT_LIMITS) -> Iterator[Scanned]:
    """Read a video once, in order, and report after the first frame and a few times a second.

    The last report is complete. Errors do not quote the path, which the caller may not want shown.
    """
    next_report = 0.0

    def due() -> bool:
        return time.monotonic() >= next_report

    images = _images_at(path, limits)
    reports = scan_file(path, limits, due) if images is None else scan_sequence(images, limits, due)
    for report in reports:
        yield report
        next_report = time.monotonic() + _REPORT_SECONDS


def _images_at(path: Path, limits: Limits) -> Folder | Zip | None:
    try:
        if path.is_dir():
            return Folder(path)
        limits.check_bytes(path.stat().st_size)
        if not path.is_file():
            raise BadVideo("a pipe or a device cannot be read twice: save the video to a file")
        zipped = is_zip(path)
    except FileNotFoundError as error:
        raise BadVideo("there is no such file or folder") from error
    except OSError as error:
        raise BadVideo(f"the file cannot be read: {error.strerror}") from error
    return Zip(path, limits) if zipped else None
