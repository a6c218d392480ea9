import pytest

from tests.processes import eventually
from tests.service.api import Clip, ok, refused


@pytest.fixture(scope="module")
def long_clip(tmp_path_factory):
    """Longer still, since no job here gets to its end."""
    return Clip.make(tmp_path_factory.mktemp("clip"), frames=300)


@pytest.fixture
def tracking(api, long_clip):
    """A session, and its propagation in full swing."""
    video = api.upload(long_clip.file)
    session = api.session(video)
    ok(api.draw(session, 0, long_clip.labels[0]))
    yield session, api.job_when(api.propagate(session), lambda job: job["done"])
    api.delete(f"/videos/{video['id']}")


def test_cancelling_keeps_the_masks_so_far(api, tracking):
    session, job = tracking
    job = ok(api.post(f"/jobs/{job['id']}/cancel"))
    assert job["state"] == "cancelled"
    assert api.lanes(session)[1]["fresh"] == [[0, job["done"] + 1]]
    assert api.mask(session, job["done"]).any()
    refused(api.get(f"{session}/masks/299"), 404, "not_found")
    assert api.propagate(session)["done"] == job["done"]


def test_a_running_propagation_takes_in_an_edit_and_does_its_frames_first(api, long_clip, tracking):
    session, job = tracking
    ok(api.draw(session, 280, long_clip.labels[280]))
    assert api.propagate(session)["id"] == job["id"]
    eventually(lambda: all(api.get(f"{session}/masks/{n}").is_success for n in (279, 281)))
    refused(api.get(f"{session}/masks/200"), 404, "not_found")


def test_clicks_and_uploads_do_not_wait_for_a_propagation(api, clip, tracking):
    session = api.session(api.upload(clip.file))
    ok(api.post(f"{session}/prompts", json=clip.click(0)))
    assert api.read(f"/jobs/{tracking[1]['id']}")["state"] == "running"


def test_a_second_propagation_reuses_the_graphs(api, service, clip):
    def cached():
        """An entry that is written again gets a new inode."""
        return {(path, path.stat().st_ino) for path in service.data.glob("cache/*/*")}

    session, before = api.session(api.upload(clip.file), engine="harmonic"), cached()
    built = []
    for _ in range(2):
        ok(api.draw(session, 0, clip.labels[0]))
        assert api.succeeded(api.propagate(session))["done"] == 23
        built.append(cached() - before)
    assert len(built[0]) > 1
    assert built[1] == built[0]
