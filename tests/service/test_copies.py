"""The seekable copy's job, and the frames that come from it."""

import pytest

from rotowalk.store import copies, jobs, sessions
from rotowalk.store.pages import Paging
from rotowalk.store.states import JobKind
from rotowalk.store.tables import JobRow
from rotowalk.video import seekable
from rotowalk.video.file import FileVideo
from rotowalk_worker.batch import perform
from rotowalk_worker.tasks import reading
from tests.clips import numbered_frames, read_number, write_video
from tests.service.works import ask_for_picture, ingested, uploaded

COUNT = 60


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path, options = tmp_path_factory.mktemp("clip") / "clip.mp4", {"x264-params": "scenecut=0"}
    return write_video(path, numbered_frames(COUNT), options=options).read_bytes()


@pytest.fixture
def video(post, file, monkeypatch):
    """It has one I-frame, and is taken for large."""
    monkeypatch.setattr(seekable, "SLOW_PIXELS", 0)
    return ingested(post, file)


def copy_jobs(post, video):
    with post.store.reading() as db:
        found, _ = jobs.page(db, Paging(None, 100), video.id, None)
    return [job for job in reversed(found) if job.kind == JobKind.COPY]


def states(post, video):
    return [job.state for job in copy_jobs(post, video)]


def make_copies(post):
    with post.store.reading() as db:
        job_id = jobs.next_up(db, [JobKind.COPY])
    if job_id:
        perform(post, job_id)


def test_a_video_that_is_quick_as_it_is_gets_no_copy(post, file):
    video = ingested(post, file)
    ask_for_picture(post, video.id, COUNT - 1)
    assert not copy_jobs(post, video)


def test_pictures_come_from_the_copy_once_it_is_made(post, video, monkeypatch):
    assert read_number(ask_for_picture(post, video.id, 41)) == 41
    make_copies(post)
    assert [(job.state, job.done) for job in copy_jobs(post, video)] == [("succeeded", COUNT)]
    monkeypatch.delattr(FileVideo, "frame")
    for n in 59, 0, 41:
        assert read_number(ask_for_picture(post, video.id, n)) == n


def test_a_lost_copy_is_made_again_after_a_rest_and_not_for_a_thumbnail(post, video, monkeypatch):
    make_copies(post)
    post.store.cache.clear()
    assert read_number(ask_for_picture(post, video.id, 41)) == 41
    monkeypatch.setattr(copies, "REST_SECONDS", -1)
    ask_for_picture(post, video.id, 0, max_side=80)
    assert states(post, video) == ["succeeded"]
    for n in 41, 42:
        ask_for_picture(post, video.id, n)
    assert states(post, video) == ["succeeded", "queued"]

    latest = copy_jobs(post, video)[-1]
    with post.store.writing() as db:
        jobs.cancel(db, jobs.get(db, latest.id))
    ask_for_picture(post, video.id, 41)
    assert states(post, video) == ["succeeded", "cancelled"]


@pytest.mark.parametrize("rival", ["upload", "session"])
def test_a_copy_gives_way_to_other_work_and_waits_for_its_end(post, video, file, rival):
    if rival == "upload":
        uploaded(post, file)
    else:
        with post.store.writing() as db:
            sessions.create(db, video.id, sessions.Setup("harmonic", "fast"))
    perform(post, copy_jobs(post, video)[0].id)
    make_copies(post)
    assert [(job.state, job.attempt) for job in copy_jobs(post, video)] == [("queued", 1)]
    with post.store.writing() as db:
        for job in jobs.unfinished(db, JobRow.kind != JobKind.COPY):
            jobs.cancel(db, job)
    make_copies(post)
    assert states(post, video) == ["succeeded"]


def test_copies_take_turns(post, video, file, monkeypatch):
    later = ingested(post, file)
    monkeypatch.setattr(reading, "SLICE_SECONDS", -1)
    perform(post, copy_jobs(post, video)[0].id)
    with post.store.reading() as db:
        assert jobs.get(db, jobs.next_up(db, [JobKind.COPY])).video_id == later.id
    assert states(post, video) == ["queued"]
