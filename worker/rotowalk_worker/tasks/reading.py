"""Reading a new video, and making its seekable copy."""

from rotowalk.store import blobs, copies, jobs, videos
from rotowalk.store.database import Transaction
from rotowalk.store.jobs import SLICE_SECONDS
from rotowalk.store.states import VideoStatus
from rotowalk.video.reading import scan
from rotowalk.video.seekable import jumps_are_slow, make_copy
from rotowalk_worker import sources
from rotowalk_worker.attempt import Attempt

GLANCE_SECONDS = 0.5
"""How long an upload keeps a worker's second thread while another has yet to show a frame."""

INDEX_GROWTH = 1.2
"""A partial index is stored again once it has grown by this factor, so the total is linear."""


def ingest(attempt: Attempt) -> None:
    video_id, published = attempt.video_id, 0
    with sources.located(attempt.post, video_id, attempt.report) as path:
        for scanned in scan(path, attempt.store.settings.limits):
            frames = scanned.index.info.frames
            with attempt.saving() as (db, job):
                job.done, job.total = frames, max(frames, scanned.expected or 0)
                if frames > published * INDEX_GROWTH:
                    videos.publish(db, video_id, scanned.index, VideoStatus.PROCESSING)
                    published = frames
            glanced = attempt.post.thread and attempt.age > GLANCE_SECONDS
            if glanced and frames != scanned.expected and attempt.give_way(jobs.unseen_upload):
                return
    if path != attempt.store.blobs.path(blobs.video_key(video_id)):
        # One that lies in place is known by this from now on. A download is at hand anyway.
        sources.hash_of(attempt.post, video_id, attempt.report)
    with attempt.finishing() as (db, job):
        job.total = frames
        video = videos.publish(db, video_id, scanned.index, VideoStatus.READY)
        if jumps_are_slow(scanned.index) and video.trashed_at is None:
            copies.submit(db, video_id)


def copy(attempt: Attempt) -> None:
    """What it has made stays cached, so it can give way after any frame."""

    def must_pause(db: Transaction) -> bool:
        return copies.must_pause(db, attempt.job, attempt.age > SLICE_SECONDS)

    store, video_id = attempt.store, attempt.video_id
    room = int(store.settings.cache_quota * copies.QUOTA_SHARE)
    with sources.opened(attempt.post, video_id, attempt.report) as video:
        for done in make_copy(video, store.cache.within(video_id), room):
            attempt.report(done, video.info.frames)
            if attempt.give_way(must_pause):
                return
    with attempt.finishing() as (_, job):
        job.total = done
