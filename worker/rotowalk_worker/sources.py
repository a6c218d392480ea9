"""From the store's rows and blobs to the library's videos."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import update

from rotowalk.errors import BadInput, NotFound, SourceChanged
from rotowalk.store import blobs, places, videos
from rotowalk.store.tables import VideoRow
from rotowalk.video.hashing import files_of, source_hash
from rotowalk.video.index import VideoIndex
from rotowalk.video.reading import open_video
from rotowalk.video.source import Video
from rotowalk_worker.downloads import local_file
from rotowalk_worker.post import Post

type Alive = Callable[[], None]
"""Called all through anything slow."""


@contextmanager
def located(post: Post, video_id: str, alive: Alive) -> Iterator[Path]:
    """The video as a file or folder on this machine."""
    video = _row(post, video_id)
    if video.path:
        yield _in_place(post, video, alive)
    else:
        with local_file(post, blobs.video_key(video_id), alive) as path:
            yield path


def hash_of(post: Post, video_id: str, alive: Alive) -> str:
    """Worked out when it is first needed."""
    if known := _row(post, video_id).sha256:
        return known
    with located(post, video_id, alive) as path:
        found = source_hash(path, alive)
    _note(post, video_id, sha256=found)
    return found


def frame_index(post: Post, video_id: str) -> VideoIndex:
    """Of the frames that have been read so far."""
    with post.store.reading() as db:
        index = videos.usable(db, video_id).frame_index
    assert index is not None
    return VideoIndex.from_bytes(index)


@contextmanager
def opened(post: Post, video_id: str, alive: Alive) -> Iterator[Video]:
    index, limits = frame_index(post, video_id), post.store.settings.limits
    with located(post, video_id, alive) as path, closing(open_video(path, index, limits)) as video:
        yield video


def _row(post: Post, video_id: str) -> VideoRow:
    with post.store.reading() as db:
        return db.get_one(VideoRow, video_id)


def _note(post: Post, video_id: str, **values: str) -> None:
    with post.store.writing() as db:
        db.execute(update(VideoRow).filter_by(id=video_id).values(values))


def _in_place(post: Post, video: VideoRow, alive: Alive) -> Path:
    """A new time of change alone, as a copy or a restore leaves, is no change."""
    settings, size, changed = post.store.settings, 0, 0
    try:
        path = places.allowed(settings, str(video.path))
        for file in files_of(path):
            status = (places.allowed(settings, file) if file.is_symlink() else file).stat()
            size, changed = size + status.st_size, max(changed, status.st_mtime_ns)
            alive()
    except (NotFound, BadInput, OSError) as error:
        if video.stamp is None:
            raise
        raise SourceChanged(
            f"{video.path} has moved, or the worker may no longer read it: "
            "put it back, or give the video its new path"
        ) from error
    stamp = f"{size} {changed}"
    if video.stamp not in (None, stamp) and not (
        str(video.stamp).startswith(f"{size} ") and source_hash(path, alive) == video.sha256
    ):
        raise SourceChanged(
            f"{video.path} has changed since it was added, so its masks may no longer fit: "
            "put the original back, or add this as a new video"
        )
    if video.stamp != stamp:
        _note(post, video.id, stamp=stamp)
    return path
