import pytest

from rotowalk.planner.running import Checkpoint
from rotowalk.store import accounts, jobs, propagations, sessions, videos
from rotowalk.store.states import JobKind, JobState, VideoStatus
from rotowalk.store.sweeper import sweep
from rotowalk.store.tables import PlanRow


def let_lease_run_out(bench, job):
    with bench.store.writing() as db:
        jobs.renew(db, job, -1)
    sweep(bench.store)
    with bench.store.reading() as db:
        return jobs.get(db, job.id)


def test_a_job_that_is_delivered_twice_is_claimed_once(bench):
    bench.mark(0)
    job, _ = bench.begin()
    sweep(bench.store)
    assert bench.claim(job) is None


def test_the_next_attempt_gets_the_same_plan_and_the_last_one_can_write_no_more(bench):
    bench.mark(0)
    first, frames = bench.begin()
    bench.save(first, frames[:50])
    with bench.store.writing() as db:
        propagations.save_checkpoint(db, jobs.renew(db, first, 60), Checkpoint(b"state"), 50)
    assert let_lease_run_out(bench, first).state == JobState.QUEUED

    second = bench.claim(first)
    with bench.store.writing() as db:
        start = propagations.start(db, jobs.renew(db, second, 60))
    assert [list(each.frames) for (each,) in start.plan.turns] == [frames]
    assert (start.checkpoint, start.done) == (Checkpoint(b"state"), 50)
    with pytest.raises(jobs.Revoked):
        bench.save(first, frames)


def cancel_halfway(bench):
    bench.mark(0)
    job, frames = bench.begin()
    bench.save(job, frames[:60])
    with bench.store.writing() as db:
        running = jobs.renew(db, job, 60)
        propagations.save_checkpoint(db, running, Checkpoint(b"state"), 50)
        jobs.cancel(db, running)


@pytest.mark.parametrize(
    ("edited", "resumed"), [(False, (Checkpoint(b"state"), 50)), (True, (None, 0))]
)
def test_a_propagation_goes_on_from_a_cancelled_one_unless_a_keyframe_has_changed(
    bench, edited, resumed
):
    cancel_halfway(bench)
    if edited:
        bench.mark(0)
    job, frames = bench.begin()
    with bench.store.writing() as db:
        start = propagations.start(db, jobs.renew(db, job, 60))
    assert (start.checkpoint, start.done) == resumed
    bench.save(job, frames[start.done :])
    bench.finish(job)
    assert bench.tracks()[1].settled == [(0, 200)]
    assert not bench.count(PlanRow)


def test_a_cancelled_propagations_plan_goes_with_its_session(bench):
    cancel_halfway(bench)
    bench.delete()
    sweep(bench.store)
    assert not bench.count(PlanRow)


def test_a_job_that_keeps_losing_its_worker_is_given_up(bench):
    bench.mark(0)
    job = bench.do(propagations.request)
    ends = [let_lease_run_out(bench, bench.claim(job)) for _ in range(3)]
    assert [end.state for end in ends] == ["queued", "queued", "failed"]
    assert ends[-1].error == "gave up after 3 attempts: its worker stopped making progress"


def test_a_propagation_waits_for_its_video_and_fails_with_it(bench):
    bench.mark(0)
    with bench.store.writing() as db:
        video = videos.get(db, bench.video)
        video.status = VideoStatus.PROCESSING
    job = bench.do(propagations.request)
    with bench.store.writing() as db:
        assert not jobs.next_up(db, [JobKind.PROPAGATE])
        jobs.end(db, jobs.get(db, video.job_id), JobState.FAILED, "it is too long")
        assert jobs.get(db, job.id).error == "the video could not be read: it is too long"


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [((60, 70), range(51, 70)), ((20, 30), range(20, 50)), ((120, 140), range(120, 150))],
)
def test_a_range_is_tracked_from_the_nearer_keyframe_and_no_further(bench, wanted, expected):
    for frame, number in (50, 1), (150, 1), (0, 2):
        bench.mark(frame, number)
    assert bench.begin({1: [wanted]})[1] == list(expected)


def test_a_running_propagation_takes_in_a_further_range_and_then_everything(bench):
    bench.mark(0)
    job, _ = bench.begin({1: [(0, 10)]})
    for scope, last in ({1: [(15, 20)]}, 19), (None, 199):
        again, frames = bench.begin(scope)
        assert (again.id, frames) == (job.id, list(range(1, last + 1)))


def test_people_take_turns_however_many_jobs_each_has_queued(bench):
    with bench.store.writing() as db:
        people = {"many": bench.user, "one": accounts.create(db, "other", None).id}
    ids = {}
    for name in "many", "many", "many", "one":
        with bench.store.writing(people[name]) as db:
            ids[jobs.submit(db, JobKind.PROPAGATE, sessions.get(db, bench.session)).id] = name
    turns = []
    for _ in range(4):
        with bench.store.writing() as db:
            next_id = jobs.next_up(db, [JobKind.PROPAGATE])
            jobs.requeue(jobs.claim(db, next_id, "worker", 60))
        turns.append(ids[next_id])
    assert turns == ["many", "one", "many", "one"]
