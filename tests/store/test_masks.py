import pytest

from rotowalk.engines.engine import Result
from rotowalk.errors import Expired, NotTracked
from rotowalk.formats.options import Options
from rotowalk.planner.freshness import Freshness
from rotowalk.planner.stretches import End
from rotowalk.store import edits, estimates, exports, jobs, propagations, sessions, tracks
from rotowalk.store.chunks import StoredResult
from rotowalk.store.guidance import Guidance
from rotowalk.store.states import JobState
from rotowalk.store.sweeper import sweep
from rotowalk.store.tables import ChunkRow, Row
from tests.store.bench import FRAMES, SIZE, Bench, dot, dots


def test_saving_a_frame_at_a_time_leaves_one_row_for_each_block(bench):
    bench.mark(100)
    job, frames = bench.begin()
    for frame in reversed(frames):
        bench.save(job, [frame])
    assert bench.count(ChunkRow) == 4
    assert all(dots(bench.labels(frame)) == [(frame, 0)] for frame in frames)
    assert bench.tracks()[1].settled == [(0, FRAMES)]


def test_an_edit_makes_stale_only_its_own_object_up_to_its_next_keyframes(bench):
    for frame, number in (50, 1), (150, 1), (0, 2):
        bench.mark(frame, number)
    job, _ = bench.begin()
    bench.save(job, set(range(FRAMES)) - {50, 150})
    bench.save(job, range(1, FRAMES), row=1, number=2)
    bench.finish(job)

    bench.mark(100, 1)
    assert [track.stale for track in bench.tracks().values()] == [[(51, 100), (101, 150)], []]
    assert dots(bench.labels(70)) == [(70, 0), (70, 1)]
    assert bench.begin()[1] == [*range(51, 100), *range(101, 150)]


def test_after_an_edit_a_job_can_write_nothing_until_it_has_planned_again(bench):
    bench.mark(0)
    late, frames = bench.begin()
    bench.save(late, frames[:50], row=1)
    bench.mark(100)
    with pytest.raises(jobs.Revoked):
        bench.save(late, frames, row=1)
    again, frames = bench.begin()
    assert (again.id, frames) == (late.id, [*range(1, 100), *range(101, FRAMES)])
    with pytest.raises(jobs.Revoked):
        bench.save(late, frames, row=1)


def test_a_new_object_does_not_inherit_the_masks_of_one_that_had_its_number(bench):
    bench.mark(0)
    bench.propagate()
    bench.edit(edits.remove, 1)
    bench.mark(199)
    assert list(bench.masks(1)) == [199]
    assert bench.tracks()[1].stale == []


def test_confirming_makes_a_keyframe_and_neither_stale_masks_nor_a_new_plan(bench):
    bench.mark(0)
    job, frames = bench.begin()
    bench.save(job, frames[:100], row=1)
    bench.edit(edits.confirm, 50, 1)
    bench.save(job, frames[100:], row=1)
    bench.finish(job)
    assert (bench.tracks()[1].keyframes, bench.tracks()[1].untracked) == ([0, 50], [])
    bench.edit(sessions.configure, {"quality": "best"})
    bench.propagate(row=2)
    assert [bench.masks(1)[n] for n in (49, 50)] == [dot(49, 2), dot(50, 1)]


def test_agreeing_that_an_object_is_hidden_does_not_end_the_search_for_it(bench):
    bench.mark(0)
    job, _ = bench.begin()
    with bench.store.writing() as db:
        lost = {1: StoredResult.pack(1, Result.lost(1, dot(0)))}
        tracks.extend(db, sessions.get(db, bench.session), 1, lost, [])
    bench.edit(edits.confirm, 1, 1)
    bench.edit(sessions.configure, {"stop": 150})
    with bench.store.writing() as db:
        ((rest,),) = propagations.start(db, jobs.get(db, job.id)).plan.turns
    assert (bench.tracks()[1].keyframes, rest.low) == ([0, 1], End(1, absent=False))


def test_a_session_covers_only_its_own_frames_and_keeps_them_when_its_range_grows(store):
    bench = Bench(store, start=10, stop=100, step=7)
    bench.mark(24)
    assert bench.begin()[1] == [n for n in range(10, 100, 7) if n != 24]
    bench.edit(sessions.configure, {"stop": 101})
    bench.propagate()
    assert bench.tracks()[1].untracked == []
    export = bench.claim(bench.do(exports.request, Options()))
    assert [each.frame for each in layers_of(bench, export)] == list(range(10, 100, 7))

    bench.edit(sessions.configure, {"start": 3, "stop": 120})
    assert bench.begin()[1] == [3, 101, 108, 115]


def test_the_estimate_goes_by_a_typical_pace_until_a_job_has_been_timed(bench):
    def estimate():
        left = estimates.masks_to_track(bench.do(tracks.of_session))
        return bench.do(estimates.estimate, *left)

    bench.mark(0)
    typical = estimate()
    assert (typical.masks, typical.measured, typical.seconds > 0) == (199, False, True)
    job, frames = bench.begin()
    bench.save(job, frames[:99])
    with bench.store.writing() as db:
        running = jobs.renew(db, job, 60)
        running.masks, running.seconds = 99, 33
    assert estimate() == estimates.Estimate(100, 33.3, 33.3, True)
    bench.mark(50)
    assert estimate() == estimates.Estimate(102, 34.0, 66.0, True)


def test_the_guide_sees_only_fresh_masks(bench):
    bench.mark(99)
    bench.propagate()
    bench.mark(150)
    guidance = bench.do(Guidance.load)
    assert [doubt and doubt > 0 for doubt in guidance.doubts(1, 4, range(FRAMES))] == [
        True,
        True,
        None,
        0,
    ]
    assert max(suggestion.frame for suggestion in guidance.guide.suggestions()) < 99


def test_an_export_keeps_the_masks_it_began_with_and_then_lets_them_go(bench):
    bench.mark(0)
    with pytest.raises(NotTracked, match="199 of 200 frames, from frame 1: propagate"):
        bench.do(exports.request, Options())
    bench.propagate(row=1)
    export = bench.claim(bench.do(exports.request, Options()))
    bench.do(tracks.set_freshness, 1, Freshness())
    bench.propagate(row=2)
    sweep(bench.store)

    exported = [dots(frame.compose(SIZE, SIZE)) for frame in layers_of(bench, export)]
    assert exported == [[(0, SIZE - 1)], *([(n, 1)] for n in range(1, FRAMES))]
    assert dots(bench.labels(9)) == [(9, 2)]
    assert bench.count(ChunkRow) == 8
    bench.finish(export)
    sweep(bench.store)
    assert bench.count(ChunkRow) == 4


def layers_of(bench, job):
    with bench.store.reading() as db:
        return exports.layers(bench.store, exports.part(db, job.id, bench.session, Options()))


def finished_export(bench):
    job = bench.claim(bench.do(exports.request, Options()))
    bench.store.blobs.put(f"exports/{job.id}", [b"file"])
    with bench.store.writing() as db:
        job = jobs.renew(db, job, 60)
        exports.publish(db, job)
        jobs.end(db, job, JobState.SUCCEEDED)
    return job


def test_only_a_sessions_latest_exports_are_kept(bench):
    bench.mark(0)
    bench.propagate()
    done = [finished_export(bench) for _ in range(12)]
    sweep(bench.store)
    assert bench.blobs() == {f"exports/{job.id}" for job in done[2:]}
    with bench.store.reading() as db, pytest.raises(Expired, match="export again"):
        exports.result(db, done[1])


def test_deleting_a_session_and_then_its_video_leaves_nothing_of_them(bench):
    def tables_in_use():
        return {name for name, table in Row.metadata.tables.items() if bench.count(table)}

    bench.store.blobs.put(f"videos/{bench.video}", [b"file"])
    bench.store.cache.within(bench.video).put("graph", b"graph")
    bench.mark(0)
    bench.propagate()
    finished_export(bench)
    unfinished = bench.do(exports.request, Options())

    bench.delete()
    sweep(bench.store)
    assert tables_in_use() == {"users", "members", "projects", "videos", "jobs", "expiries"}

    bench.delete(video=True)
    sweep(bench.store)
    assert not bench.blobs()
    assert bench.store.cache.within(bench.video).get("graph") is None

    # Workers that have not heard yet.
    bench.store.blobs.put(f"exports/{unfinished.id}", [b"file"])
    bench.store.cache.within(bench.video).put("graph", b"graph")
    bench.store.settings = bench.store.settings.model_copy(update={"lease_seconds": 0})
    sweep(bench.store)
    assert tables_in_use() == {"users", "members", "projects"}
    assert not bench.blobs()
    assert bench.store.cache.within(bench.video).get("graph") is None
