import numpy as np
import pytest

from tests.processes import eventually
from tests.service.api import ok, refused


def stored(service):
    return set(service.data.glob("blobs/videos/*"))


def test_a_file_that_is_no_video_fails_with_the_cause_and_is_not_kept(api, service):
    video = api.upload(b"Dear diary, " * 100)
    assert video["status"] == "failed"
    assert "video" in video["error"]
    response = api.post("/sessions", json={"video_id": video["id"]})
    assert video["error"] in refused(response, 409, "video_failed")
    eventually(lambda: video["id"] not in {path.name for path in stored(service)})


def test_an_upload_that_is_empty_or_too_large_leaves_nothing(api, service):
    before, listed = stored(service), api.read("/videos")
    refused(api.post("/videos", content=b""), 422, "bad_video")
    for content in bytes(21_000_000), (bytes(1_000_000) for _ in range(21)):
        assert "20,000,000" in refused(api.post("/videos", content=content), 413, "too_large")
    assert stored(service) <= before
    assert api.read("/videos") == listed


def test_an_upload_that_breaks_off_leaves_nothing(api, service):
    before, listed = stored(service), api.read("/videos")
    with api.uploading(service.data):
        pass
    eventually(lambda: stored(service) <= before)
    assert api.read("/videos") == listed


def test_an_upload_in_a_form_is_refused_with_the_right_way(api, clip):
    assert "-T FILE" in refused(api.post("/videos", files={"file": clip.file}), 422, "bad_video")


def test_bad_marks_are_refused_with_their_cause_and_change_nothing(api, clip, session):
    saved = ok(api.draw(session, 0, clip.labels[0]))

    def prompt(**fields):
        return api.post(f"{session}/prompts", json=clip.click(0) | fields)

    detail = refused(api.draw(session, 0, np.ones((30, 40))), 422, "bad_mask")
    assert "40x30" in detail
    assert "160x120" in detail
    refused(api.put(f"{session}/keyframes/0", content=b"no picture"), 422, "bad_mask")
    assert "?object=" in refused(api.draw(session, 0, np.zeros((120, 160))), 422, "bad_mask")
    assert "not 3" in refused(api.draw(session, 0, clip.labels[0], object=3), 422, "bad_mask")
    assert "0 to 23" in refused(api.draw(session, 24, clip.labels[0]), 422, "frame_out_of_range")
    refused(prompt(frame=-1), 422, "frame_out_of_range")
    assert "160,5" in refused(prompt(points=[{"x": 160, "y": 5}]), 422, "bad_prompt")
    refused(prompt(frame=1, points=[]), 422, "bad_prompt")
    refused(prompt(box=[9, 9, 3, 3]), 422, "bad_prompt")
    assert "object" in refused(prompt(object=255), 422, "invalid_request")
    assert api.read(session) == saved


@pytest.mark.parametrize("frame", [-1, 24, 10**30])
def test_a_frame_out_of_range_is_not_found(api, video, session, frame):
    for path in f"/videos/{video['id']}/frames", f"{session}/masks", f"{session}/keyframes":
        assert "0 to 23" in refused(api.get(f"{path}/{frame}"), 404, "frame_out_of_range")


def test_there_is_nothing_to_propagate_or_export_without_a_keyframe(api, session):
    ok(api.put(f"{session}/objects/1", json={"name": "fly"}))
    assert "keyframe" in refused(api.post(f"{session}/propagate", json={}), 422, "no_keyframe")
    refused(api.post(f"{session}/exports", json={"format": "davis"}), 409, "not_tracked")


def test_unknown_names_are_answered_with_the_known_ones(api, video, session):
    response = api.post("/sessions", json={"video_id": video["id"], "engine": "steam"})
    assert "harmonic" in refused(response, 422, "bad_input")
    assert "davis" in refused(
        api.post(f"{session}/exports", json={"format": "x"}), 422, "bad_input"
    )


def test_every_other_mistake_is_a_problem_too(api, video, session):
    as_json = {"Content-Type": "application/json"}
    for path in (
        "/nothing",
        "/videos/x",
        "/sessions/x",
        "/jobs/x",
        f"/jobs/{video['job_id']}/result",
    ):
        refused(api.get(path), 404, "not_found")
    assert "Content-Type" in refused(api.post("/sessions", content=b"{}"), 422, "invalid_request")
    refused(api.patch("/videos"), 405, "method_not_allowed")
    refused(api.post("/sessions", content=b"{", headers=as_json), 422, "invalid_request")
    refused(api.post("/sessions", content=bytes(2_000_000), headers=as_json), 413, "too_large")
    refused(api.post(f"{session}/undo", headers={"If-Match": "soon"}), 422, "invalid_request")
    refused(api.post(f"{session}/undo"), 409, "nothing_to_reverse")
    refused(api.put(f"{session}/objects/1", json={"name": "a\0b"}), 422, "invalid_request")
    half_a_character = rb'{"video_id": "\ud800"}'
    refused(
        api.post("/sessions", content=half_a_character, headers=as_json), 422, "invalid_request"
    )
