"""Opening the INPUT of a command."""

from collections.abc import Iterator
from pathlib import Path

from rich.progress import Progress

from rotowalk.cli.progress import follow
from rotowalk.errors import BadVideo
from rotowalk.video.reading import open_video, scan
from rotowalk.video.source import Video


def open_input(path: Path, bars: Progress) -> Video:
    index = None

    def counting() -> Iterator[tuple[int, int | None]]:
        nonlocal index
        for scanned in scan(path):
            index = scanned.index
            yield index.info.frames, scanned.expected
        if index is not None:
            yield index.info.frames, index.info.frames

    try:
        follow(bars, "Reading", counting())
        video = open_video(path, index)
    except BadVideo as error:
        raise BadVideo(f"{path}: {error}") from error
    if video.info.ended_early:
        note = f"{path} ended early: its first {video.info.frames} frames can be read"
        bars.console.out(note, highlight=False)
    return video
