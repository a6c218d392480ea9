"""Reading a video once, under a progress bar."""

from pathlib import Path

from rich.progress import Progress

from rotowalk.errors import BadVideo
from rotowalk.progress import bar
from rotowalk.video.index import VideoIndex
from rotowalk.video.reading import scan


def index_video(path: Path, bars: Progress) -> VideoIndex:
    show = bar(bars, "Reading")
    try:
        for scanned in scan(path):
            show(scanned.index.info.frames, scanned.expected)
    except BadVideo as error:
        raise BadVideo(f"{path}: {error}") from error
    info = scanned.index.info
    show(info.frames, info.frames)
    if info.ended_early:
        note = f"{path} ended early: its first {info.frames} frames can be read"
        bars.console.out(note, highlight=False)
    return scanned.index
