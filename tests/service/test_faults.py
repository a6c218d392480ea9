"""Both set-ups, with things going right and going wrong. Nobody steps in but to start a process."""

import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress

import httpx
import numpy as np
import pytest
from redis import Redis

from rotowalk import Client
from rotowalk.store.uploads import PART
from tests.backends import small_disk
from tests.processes import eventually, serving
from tests.service.api import Api, iou, ok, refused
from tests.service.deployments import Deployment, workers
from tests.service.journey import upload_to_download


@pytest.fixture(scope="module", params=["embedded", "scaled"])
def places(request):
    """A context manager that gives the settings of a new installation."""
    if request.param == "embedded":
        return lambda folder=None: nullcontext({})
    postgres, new_bucket = map(request.getfixturevalue, ("postgres", "new_bucket"))

    @contextmanager
    def scaled(folder=None):
        yield {"database": (url := postgres.new_database(folder)), "storage": new_bucket()}
        postgres.drop(url)

    return scaled


@pytest.fixture(scope="module")
def site(places, tmp_path_factory):
    with places() as settings, Deployment(tmp_path_factory.mktemp("site"), **settings) as site:
        yield site


@pytest.fixture(scope="module")
def long_video(site, long_clip):
    return site.api.upload(long_clip.file)


@contextmanager
def tracking(api, video, clip):
    """A job that is under way in the block, and must come out right after it."""
    session = api.session(video, engine="walkers", quality="fast")
    ok(api.draw(session, 0, clip.labels[0]))
    job = api.job_when(api.propagate(session), lambda now: now["done"] > 4)
    assert job["state"] == "running"
    yield job
    assert api.succeeded(job)["done"] == len(clip.labels) - 1
    assert api.lanes(session)[1]["fresh"] == [[0, len(clip.labels)]]
    assert iou(api.mask(session, len(clip.labels) - 1) == 1, clip.labels[-1] == 1) > 0.7


def dot(n):
    labels = np.zeros((120, 160), np.uint8)
    labels[n // 160, n % 160] = 1
    return labels


@contextmanager
def editing(site, video):
    """A client edits all through the block. Each edit is acknowledged in the end, and made once."""
    client = Client(site.service.url, site.service.token, progress=False)
    session, stop, made = client.new_session(video["id"], engine="walkers"), threading.Event(), []
    frames = video["frames"]

    def edit():
        while not stop.wait(0.1):
            session.set_mask(len(made) % frames, dot(len(made)))
            made.append(len(made))

    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(edit)
        try:
            eventually(lambda: len(made) > 3 or done.done())
            yield
            before = len(made)
            eventually(lambda: len(made) > before + 3 or done.done())
        finally:
            stop.set()
        done.result()
    assert site.api.read(f"/sessions/{session.id}")["revision"] == len(made)
    for n in made[-frames:]:
        np.testing.assert_array_equal(site.api.mask(f"/sessions/{session.id}", n % frames), dot(n))


def test_the_main_job(site, clip):
    upload_to_download(site.api, clip)


def test_twenty_clients_that_write_to_one_session_at_once_lose_no_update(site, long_video):
    session, each = site.api.session(long_video, engine="walkers"), 3
    with (
        serving(site.folder / "second", **site.settings)
        if site.is_scaled
        else nullcontext(site.service) as second
    ):

        def write(client):
            with Api(second if client % 2 else site.service) as api:
                for turn in range(each):
                    frame, seen = client * each + turn, {"If-Match": "0"}
                    ok(api.draw(session, frame, dot(frame), seen, object=1 + client % 3))
                    said = {"name": f"a{client}", "value": "v", "start": frame, "stop": frame + 1}
                    ok(api.post(f"{session}/objects/{1 + client % 3}/attributes", json=said))

        for k in 1, 2, 3:
            ok(site.api.put(f"{session}/objects/{k}", json={}))
        with ThreadPoolExecutor(20) as pool:
            list(pool.map(write, range(20)))
    found = site.api.read(session)
    assert found["revision"] == 3 + 2 * 20 * each
    assert sorted(n for one in found["objects"] for n in one["keyframes"]) == list(range(20 * each))
    spans = {
        a["name"]: (a["start"], a["stop"])
        for one in found["objects"]
        for a in one["frame_attributes"]
    }
    assert spans == {f"a{n}": (n * each, n * each + each) for n in range(20)}


def test_a_job_outlives_its_worker_and_its_workers_machine(site, long_video, long_clip):
    with tracking(site.api, long_video, long_clip) as job:
        interactive, *others = sorted(worker.nice() for worker in workers(site.worker.process))
        assert interactive < min(others)
        site.kill_workers()
        assert site.api.get(f"/videos/{job['video_id']}/frames/5").status_code == 200
        before = site.api.read(f"/jobs/{job['id']}")["done"]
        assert site.api.job_when(job, lambda now: now["done"] > before)["state"] == "running"
        site.pull_the_plug(site.worker)
        site.worker.start()


def test_a_server_that_is_killed_in_an_upload_and_an_edit_loses_nothing(site, long_video, clip):
    content = clip.file + PART.to_bytes(4) + b"free" + bytes(PART - 8)
    begun = ok(site.api.post("/uploads", json={"name": "a", "size": len(content)}), 201)
    upload = f"/uploads/{begun['id']}"
    ok(site.api.put(f"{upload}?offset=0", content=content[:PART]))

    def broken_off():
        yield content[PART : PART + 100]
        site.pull_the_plug(site.server)
        yield content[PART + 100 :]

    with editing(site, long_video):
        with pytest.raises(httpx.TransportError):
            site.api.put(f"{upload}?offset={PART}", content=broken_off())
        site.server.start()
    assert site.api.read(upload)["received"] == PART
    video = f"/videos/{ok(site.api.put(f'{upload}?offset={PART}', content=content[PART:]))['id']}"
    assert site.api.succeeded({"id": site.api.read(video)["job_id"]})["total"] == 24


@pytest.mark.parametrize("places", ["scaled"], indirect=True)
def test_work_goes_on_through_restarts_of_redis_and_postgresql(
    site, postgres, long_video, long_clip
):
    def is_ready():
        return (
            httpx.get(f"{site.service.url}/healthz?ready=true", trust_env=False).status_code == 200
        )

    with editing(site, long_video), tracking(site.api, long_video, long_clip):
        for part, how in (postgres, signal.SIGQUIT), (site.redis, signal.SIGKILL):
            part.stop(how)
            assert not is_ready()
            assert httpx.get(f"{site.service.url}/healthz", trust_env=False).status_code == 200
            part.start()
            eventually(is_ready)
        Redis.from_url(site.settings["redis"]).flushall()
    ok(
        site.api.post(
            f"{site.api.session(long_video, engine='walkers')}/prompts", json=long_clip.click(0)
        )
    )


def test_a_job_that_kills_its_worker_every_time_is_given_up(site, long_video, long_clip):
    session = site.api.session(long_video, engine="walkers", quality="best")
    ok(site.api.draw(session, 0, long_clip.labels[0]))
    job = site.api.propagate(session)
    while site.api.job_when(job, lambda now: now["state"] != "queued")["state"] == "running":
        site.kill_workers()
        site.api.job_when(job, lambda now: now["state"] != "running")
    assert "gave up after 3 attempts: its worker died" in site.api.ended(job)["error"]


def fill(path, leaving):
    with path.open("ab", buffering=0) as file, suppress(OSError):
        file.write(bytes(shutil.disk_usage(path.parent).free - leaving))


def test_on_a_filling_disk_uploads_and_caches_stop_first_and_no_edit_is_lost(places, clip):
    with (
        small_disk(80) as disk,
        places(disk / "tables") as settings,
        Deployment(disk, disk_reserve="16MB", **settings) as site,
    ):
        api, video = site.api, site.api.upload(clip.file)
        session = api.session(video, engine="walkers", quality="fast", stop=4)
        assert api.get(f"/videos/{video['id']}/frames/1").status_code == 200

        fill(disk / "other", 6 * 10**6)
        if site.is_scaled:  # The storage has room, but the worker has none for its copy.
            assert "nearly full" in api.upload(clip.file)["error"]
        else:
            assert "nearly full" in refused(
                api.post("/videos", content=clip.file), 507, "storage_failed"
            )
        eventually(lambda: not list(disk.glob("*/cache/in-*/*")))
        ok(api.draw(session, 0, clip.labels[0]))

        fill(disk / "other", 0)
        saved, noise = 1, np.random.default_rng(0).integers(0, 2, (120, 160))
        while (answer := api.draw(session, 3, noise)).status_code == 200:
            saved += 1
        assert "disk is full" in refused(answer, 507, "storage_failed")
        (disk / "other").unlink()
        assert ok(api.draw(session, 3, clip.labels[3]))["revision"] == saved + 1
        api.succeeded(api.propagate(session))
        api.succeeded(api.export(session))
