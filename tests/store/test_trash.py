import pytest
from sqlalchemy import true

from rotowalk.errors import NotFound
from rotowalk.store import jobs, propagations, sessions, trash, videos
from rotowalk.store.sweeper import sweep
from rotowalk.store.tables import ChunkRow, VideoRow


def test_a_video_comes_back_with_its_masks_but_not_with_a_session_deleted_before(bench):
    bench.mark(0)
    bench.propagate()
    masks = bench.masks(1)
    with bench.store.writing() as db:
        trash.put(db, other := sessions.create(db, bench.video, sessions.Setup()))
        job = propagations.request(db, sessions.get(db, bench.session))
        trash.put(db, videos.get(db, bench.video))
    sweep(bench.store)
    with bench.store.writing() as db:
        assert [(each.kind, each.name) for each in trash.contents(db, 9, true())] == [
            ("video", "clip")
        ]
        assert jobs.get(db, job.id).state == "cancelled"
        for lookup in sessions.get, trash.get:
            with pytest.raises(NotFound):
                lookup(db, bench.session)

        trash.restore(db, trash.get(db, bench.video))
        assert [each.id for each in trash.contents(db, 9, true())] == [other.id]
    assert bench.masks(1) == masks


@pytest.mark.parametrize(("days", "kept"), [(29.9, True), (30.1, False)])
def test_the_trash_keeps_things_for_30_days(bench, days, kept):
    bench.mark(0)
    bench.propagate()
    with bench.store.writing() as db:
        trash.put(db, video := videos.get(db, bench.video))
        video.trashed_at -= days * 24 * 3600
    sweep(bench.store)
    assert [bool(bench.count(table)) for table in (VideoRow, ChunkRow)] == [kept, kept]
