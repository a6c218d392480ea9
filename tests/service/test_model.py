"""A service that starts without the model."""

from concurrent.futures import ThreadPoolExecutor

from tests.processes import eventually, serving
from tests.service.api import Api, iou, ok, refused


def test_a_click_says_why_there_is_no_model_and_later_waits_for_its_download(hub, tmp_path, clip):
    hub.available = False
    with (
        serving(tmp_path / "data", log_level="info") as service,
        Api(service) as api,
        ThreadPoolExecutor() as pool,
    ):
        session = api.session(api.upload(clip.file))
        assert "rotowalk fetch" in api.ended(api.read(session)["download"])["error"]
        response = api.post(f"{session}/prompts", json=clip.click(0))
        assert "`harmonic`" in refused(response, 424, "no_model")
        assert (api.read(session)["engine"], api.read(session)["objects"]) == ("focus", [])
        failed = api.ended(api.read(session)["download"])

        hub.available = True
        hub.flowing.clear()
        click = pool.submit(api.post, f"{session}/prompts", json=clip.click(0))
        job = eventually(lambda: (now := api.read(session)["download"])["done"] and now)
        assert job["id"] != failed["id"]
        assert job["done"] < job["total"] == len(hub.content)
        assert not click.done()
        hub.flowing.set()

        ok(click.result())
        assert iou(api.mask(session, 0) == 1, clip.labels[0] == 1) > 0.9
        assert hub.starts == [0]
        assert "downloading the model" in service.server.output


def test_anticipating_a_click_changes_nothing(api, session):
    before = api.read(session)["revision"]
    assert api.post(f"{session}/anticipate", json={"frame": 3}).status_code == 204
    refused(api.post(f"{session}/anticipate", json={"frame": 24}), 422, "frame_out_of_range")
    assert api.read(session)["revision"] == before
    refused(api.get(f"{session}/masks/3"), 404, "not_found")
