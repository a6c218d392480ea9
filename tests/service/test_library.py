"""Many videos at once: finding them, tracking them all, and one queue for their suggestions."""

import unicodedata

import pytest

from tests.service.api import ok, refused


@pytest.mark.parametrize(
    ("search", "found"), [("ZOË 50%", True), ("trial_ zoë", True), ("5_%", False), ("z%l", False)]
)
def test_a_search_takes_its_words_as_text_in_any_case(api, video, search, found):
    name = unicodedata.normalize("NFD", "Zoë, trial_2, 50%.mp4")
    assert ok(api.patch(f"/videos/{video['id']}", json={"name": name}))["name"] == name
    assert (video["id"] in [each["id"] for each in api.read("/videos", q=search)["items"]]) == found


def test_marked_videos_are_tracked_together_and_share_one_queue(api, clip):
    for old in api.read("/sessions")["items"]:
        api.delete(f"/sessions/{old['id']}")
    videos = [api.upload(clip.file, f"{n}.mp4") for n in range(3)]
    sessions = [api.session(video, engine="walkers", quality="fast") for video in videos]

    def stages():
        return [api.read(f"/videos/{video['id']}")["work"]["stage"] for video in videos]

    for session in sessions[:2]:
        ok(api.draw(session, 0, clip.labels[0] == 1))
    assert stages() == ["marked", "marked", "empty"]
    for job in ok(api.post("/propagate"), 202)["items"]:
        api.succeeded(job)
    assert stages() == ["tracked", "tracked", "empty"]
    assert ok(api.post("/propagate"), 202)["items"] == []

    first, *rest = queue = api.read("/suggestions")["items"]
    assert {each["video_name"] for each in queue} == {"0.mp4", "1.mp4"}
    assert first["score"] == max(each["score"] for each in queue)
    place = {"frame": first["frame"], "object": first["object"]}
    ok(api.post(f"/sessions/{first['session_id']}/dismiss", json=place))
    assert first not in api.read("/suggestions")["items"]

    api.delete(f"/videos/{first['video_id']}")
    assert api.read("/suggestions")["items"] == [
        e for e in rest if e["video_id"] != first["video_id"]
    ]
    assert api.read("/trash")["items"][0]["id"] == first["video_id"]
    assert api.post(f"/trash/{first['video_id']}/restore").status_code == 204
    assert stages() == ["tracked", "tracked", "empty"]
    refused(api.delete(f"/trash/{first['video_id']}"), 404, "not_found")
