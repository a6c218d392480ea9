"""From the store's rows and blobs to the library's videos."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rotowalk.store import blobs, videos
from rotowalk.video.index import VideoIndex
from rotowalk.video.reading import open_video
from rotowalk.video.source import Video
from rotowalk_worker.post import Post


@contextmanager
def upload(post: Post, video_id: str, alive: Callable[[], None]) -> Iterator[Path]:
    """The upload as a file on this machine. `alive` is called all through any download."""
    key = blobs.video_key(video_id)
    if path := post.store.blobs.path(key):
        yield path
        return
    with post.scratch() as folder:
        path = folder / "upload"
        with path.open("wb") as file:
            for piece in post.store.blobs.get(key)[1]:
                file.write(piece)
                alive()
        yield path


def frame_index(post: Post, video_id: str) -> VideoIndex:
    """Of the frames that have been read so far."""
    with post.store.reading() as db:
        index = videos.usable(db, video_id).frame_index
    assert index is not None
    return VideoIndex.from_bytes(index)


@contextmanager
def opened(post: Post, video_id: str, alive: Callable[[], None]) -> Iterator[Video]:
    index, limits = frame_index(post, video_id), post.store.settings.limits
    with upload(post, video_id, alive) as path, closing(open_video(path, index, limits)) as video:
        yield video
