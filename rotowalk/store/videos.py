"""Uploaded videos, and what ingest has learned of them."""

import time

from sqlalchemy import ColumnElement, bindparam, select, update

from rotowalk.errors import FrameOutOfRange, NotFound, NotReady, VideoFailed
from rotowalk.store import blobs, jobs
from rotowalk.store.database import Database, Transaction, add
from rotowalk.store.folding import folded
from rotowalk.store.pages import Paging
from rotowalk.store.states import JobKind, VideoStatus
from rotowalk.store.tables import ExpiryRow, SessionRow, VideoRow
from rotowalk.video.index import VideoIndex
from rotowalk.video.source import DEFAULT_FPS, VideoInfo

_GLANCE = select(
    *(VideoRow.status, VideoRow.error, VideoRow.trashed_at),
    *(VideoRow.frames, VideoRow.width, VideoRow.height),
).filter_by(id=bindparam("id"))


def abandon_uploads(db: Transaction) -> None:
    """End every reservation, when it is known that no server is left to renew one."""
    reserved = ExpiryRow.key.startswith(blobs.video_key(""))
    db.execute(
        update(ExpiryRow)
        .where(reserved, ExpiryRow.due <= time.time() + blobs.RESERVED_SECONDS)
        .values(due=0)
    )


def create(
    db: Transaction, video_id: str, project_id: str, name: str, path: str | None = None
) -> VideoRow:
    """Make a video of a finished upload or of what lies at a path, and queue its ingest."""
    blobs.keep(db, blobs.video_key(video_id))
    video = VideoRow(id=video_id, project_id=project_id, path=path, status=VideoStatus.PROCESSING)
    rename(video, name)
    add(db, video)
    jobs.submit(db, JobKind.INGEST, video, id=video.job_id)
    return video


def get(db: Transaction, video_id: str) -> VideoRow:
    return _present(db.get(VideoRow, video_id), video_id)


def usable(db: Transaction, video_id: str) -> VideoRow:
    """A video that is ready, or may yet be."""
    return _unfailed(get(db, video_id))


def glance(database: Database, video_id: str) -> VideoRow:
    """What `frame_size` needs of a video, at a fraction of the cost of a transaction."""
    return _present(database.look_up(_GLANCE, {"id": video_id}), video_id)


def _present(video: VideoRow | None, video_id: str) -> VideoRow:
    if video is None or video.trashed_at is not None:
        raise NotFound(f"there is no video with the id {video_id!r}")
    return video


def _unfailed(video: VideoRow) -> VideoRow:
    if video.status == VideoStatus.FAILED:
        raise VideoFailed(f"the video could not be read: {video.error}")
    return video


def frame_size(video: VideoRow, frame: int) -> tuple[int, int]:
    """The width and height of a frame that can be read now."""
    _unfailed(video)
    if 0 <= frame < video.frames and video.width and video.height:
        return video.width, video.height
    if video.status == VideoStatus.READY:
        raise FrameOutOfRange(
            f"there is no frame {frame}: the video has frames 0 to {video.frames - 1}"
        )
    if frame < 0:
        raise FrameOutOfRange(f"there is no frame {frame}: frames count from 0")
    raise NotReady(
        f"the video is still being read, and has {video.frames} frames so far: "
        f"try frame {frame} again shortly"
    )


def info_of(video: VideoRow) -> VideoInfo:
    """Of one that is ready."""
    size = video.width or 0, video.height or 0
    return VideoInfo(video.frames, *size, video.fps or DEFAULT_FPS, video.ended_early)


def frames_of(session: SessionRow) -> range:
    """Those that a session covers, as far as its video has been read."""
    count = session.video.frames
    return range(session.start, min(session.stop or count, count), session.step)


def page(
    db: Transaction, paging: Paging, search: str = "", *conditions: ColumnElement[bool]
) -> tuple[list[VideoRow], str | None]:
    """Those whose names hold each word of the search, in any case."""
    words = (
        VideoRow.folded_name.contains(word, autoescape=True) for word in folded(search).split()
    )
    return paging.fetch(db, VideoRow, VideoRow.trashed_at.is_(None), *words, *conditions)


def rename(video: VideoRow, name: str) -> None:
    video.name, video.folded_name = name, folded(name)


def publish(db: Transaction, video_id: str, index: VideoIndex, status: VideoStatus) -> VideoRow:
    """Make the frames of an index readable. A video is read to its end even in the trash."""
    video, info = db.get_one(VideoRow, video_id), index.info
    # An ingest that starts again must not take back frames that people may have labelled.
    if status == VideoStatus.READY or info.frames > video.frames:
        video.status, video.frame_index = status, index.to_bytes()
        video.frames, video.width, video.height = info.frames, info.width, info.height
        video.fps, video.ended_early = info.fps, info.ended_early
    return video
