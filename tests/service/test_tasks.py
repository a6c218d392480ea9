"""The tasks in this process, where the test decides what runs when."""

from contextlib import closing

import pytest

from rotowalk.masks import Mask
from rotowalk.settings import Settings
from rotowalk.store import accounts, blobs, chunks, edits, jobs, propagations, sessions, videos
from rotowalk.store.log import Author
from rotowalk.store.store import open_store
from rotowalk_worker import tasks
from rotowalk_worker.batch import perform
from rotowalk_worker.post import Post
from tests.service.api import Clip


@pytest.fixture
def post(tmp_path):
    """Its blobs are not files, so the worker has to fetch them."""
    with closing(open_store(Settings(data=tmp_path, storage="memory:///"))) as store:
        yield Post(store, "test", [0])


def test_propagations_take_turns_and_one_that_resumes_gives_the_same_masks(
    post, tmp_path, monkeypatch
):
    clip, store = Clip.make(tmp_path, frames=140), post.store
    with store.writing() as db:
        user = accounts.owner(db).id
        video = videos.create(db, "clip", accounts.project(db, user, None).id, "clip")
    store.blobs.put(blobs.video_key("clip"), [clip.file])
    perform(post, video.job_id)

    def request(db):
        session = sessions.create(db, "clip", "harmonic", "fast")
        drawing = edits.Drawing(Mask.from_array(clip.labels[0] == 1))
        edits.mark(db, session, Author(user), 0, {1: drawing})
        return propagations.request(db, session)

    def run(job):
        perform(post, job.id)
        with store.reading() as db:
            return jobs.get(db, job.id)

    with store.writing() as db:
        sliced, whole = request(db), request(db)
    with monkeypatch.context() as patch:
        patch.setattr(tasks, "SLICE_SECONDS", 0)
        paused = run(sliced)
    assert paused.state == "queued"
    assert 0 < paused.done < paused.total
    assert [run(job).state for job in (whole, sliced)] == ["succeeded"] * 2

    with store.reading() as db:
        for frame in range(1, 140):
            (one,), (other,) = (chunks.on_frame(db, j.session_id, frame) for j in (whole, sliced))
            assert one == other
    assert not list(store.scratch.glob("*/*"))
