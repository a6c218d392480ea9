"""What is particular to each runner."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
from redis import Redis

from rotowalk.store.chores import repeating
from rotowalk.store.questions import PictureQuestion
from rotowalk_worker.redis_lines import RedisAsker, RedisLine, announce
from tests.backends import redis_server
from tests.processes import NO_MODEL, eventually, serving, working
from tests.service.api import Api, iou, ok, refused
from tests.service.deployments import workers


@contextmanager
def deployed(data):
    with serving(data, **NO_MODEL) as service, Api(service) as api:
        yield api, service.server


def ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def start_tracking(api, clip):
    session = api.session(api.upload(clip.file), engine="walkers", quality="fast")
    ok(api.draw(session, 0, clip.labels[0]))
    return session, api.propagate(session)


def assert_tracked(api, clip, session, job):
    assert api.succeeded(job)["done"] == len(clip.labels) - 1
    assert api.lanes(session)[1]["fresh"] == [[0, len(clip.labels)]]
    assert iou(api.mask(session, len(clip.labels) - 1) == 1, clip.labels[-1] == 1) > 0.7


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM to send")
def test_a_job_outlives_a_server_that_is_stopped_or_killed_and_no_worker_or_upload_does(
    tmp_path, long_clip
):
    job = None
    for stop, status in (signal.SIGTERM, 0), (signal.SIGKILL, -signal.SIGKILL):
        with deployed(tmp_path) as (api, server):
            if job is None:
                session, job = start_tracking(api, long_clip)
            job = api.job_when(job, lambda now: now["state"] == "running" and now["done"])
            children = server.children()
            with ExitStack() as stack:
                if stop == signal.SIGKILL:
                    part = stack.enter_context(api.uploading(tmp_path))
                server.popen.send_signal(stop)
                assert server.popen.wait() == status
            eventually(lambda children=children: all(map(ended, children)))
            assert "Traceback" not in server.output
    assert part.exists()
    with deployed(tmp_path) as (api, _):
        assert_tracked(api, long_clip, session, job)
        eventually(lambda: not part.exists())


def test_without_a_worker_clicks_get_503_and_jobs_wait_even_if_redis_forgets(tmp_path, clip):
    with redis_server() as url, serving(tmp_path, redis=url) as service, Api(service) as api:
        assert not workers(service.server)
        with working(tmp_path, url, **NO_MODEL):
            session = api.session(api.upload(clip.file), engine="walkers", quality="fast")
        response = api.post(f"{session}/prompts", json=clip.click(0))
        assert "rotowalk worker" in refused(response, 503, "no_worker")

        ok(api.draw(session, 0, clip.labels[0]))
        job, redis = api.propagate(session), Redis.from_url(url)
        eventually(lambda: redis.llen("rq:queue:rotowalk-propagate"))
        redis.flushall()
        with working(tmp_path, url, **NO_MODEL):
            assert_tracked(api, clip, session, job)


def test_a_question_that_redis_forgets_is_asked_again():
    question = PictureQuestion(video_id="clip", frame=0, max_side=None)
    with redis_server() as url, ThreadPoolExecutor(1) as pool:
        redis = Redis.from_url(url)
        line = RedisLine(redis, "worker", question.topic)
        with repeating(lambda: announce(redis, "worker"), 0.02):
            answer = pool.submit(RedisAsker(redis).ask, question)
            eventually(lambda: line.receive(1))
            redis.flushall()
            eventually(lambda: line.receive(1))
            line.reply(b"=picture")
            assert answer.result() == b"picture"
