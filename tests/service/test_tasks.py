"""The tasks in this process, where the test decides what runs when."""

from dataclasses import replace

from rotowalk.masks import Mask
from rotowalk.store import accounts, chunks, edits, jobs, propagations, sessions, videos
from rotowalk.store.log import Author
from rotowalk_worker.batch import perform, perform_next
from rotowalk_worker.tasks import reading, tracking
from tests.service.api import Clip
from tests.service.works import ingested, uploaded


def test_propagations_take_turns_and_one_that_resumes_gives_the_same_masks(
    post, tmp_path, monkeypatch
):
    clip, store = Clip.make(tmp_path, frames=72), post.store
    video = ingested(post, clip.file)

    def request(db):
        session = sessions.create(db, video.id, sessions.Setup("harmonic", "fast"))
        drawing = edits.Drawing(Mask.from_array(clip.labels[0] == 1))
        edits.mark(db, session, Author(accounts.owner(db).id), 0, {1: drawing})
        return propagations.request(db, session)

    def run(job):
        perform(post, job.id)
        with store.reading() as db:
            return jobs.get(db, job.id)

    with store.writing() as db:
        sliced, whole = request(db), request(db)
    with monkeypatch.context() as patch:
        patch.setattr(tracking, "SLICE_SECONDS", 0)
        paused = run(sliced)
    assert paused.state == "queued"
    assert 0 < paused.done < paused.total
    assert [run(job).state for job in (whole, sliced)] == ["succeeded"] * 2

    with store.reading() as db:
        for frame in range(1, 72):
            one, other = (chunks.on_frame(db, j.session_id, frame)[1] for j in (whole, sliced))
            assert one == other
    assert not list(store.scratch.glob("*/*"))


def test_each_upload_behind_a_long_job_shows_a_frame_and_the_last_is_read_in_full(
    post, clip, monkeypatch
):
    def progress():
        with post.store.reading() as db:
            return [(row.status, row.frames) for row in (videos.get(db, v.id) for v in uploads)]

    monkeypatch.setattr(jobs, "PICK_UP_SECONDS", -1)
    monkeypatch.setattr(reading, "GLANCE_SECONDS", -1)
    uploads = [uploaded(post, clip.file) for _ in range(3)]
    for _ in range(4):
        perform_next(replace(post, thread=1), jobs.unseen_upload)
    assert progress() == [("processing", 1), ("processing", 1), ("ready", 24)]
    for video in uploads:
        perform(post, video.job_id)
    assert progress() == [("ready", 24)] * 3
