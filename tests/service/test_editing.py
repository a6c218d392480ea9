from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tests.service.api import iou, ok, refused


def test_a_mask_makes_keyframes_for_the_objects_that_it_shows(api, clip, session):
    refused(api.get(f"{session}/masks/3"), 404, "not_found")
    assert api.read(f"{session}/masks", start=0, stop=24)["items"] == []

    response = api.draw(session, 3, clip.labels[3])
    assert response.headers["etag"] == '"1"'
    assert [(o["number"], o["keyframes"]) for o in ok(response)["objects"]] == [(1, [3]), (2, [3])]
    np.testing.assert_array_equal(api.mask(session, 3), clip.labels[3])

    ok(api.draw(session, 3, np.zeros((120, 160)), object=1))
    np.testing.assert_array_equal(api.mask(session, 3), 2 * (clip.labels[3] == 2))


def test_an_object_alone_is_not_covered_by_others(api, clip, session):
    shape = clip.labels[0] == 1
    for number in 7, 9:
        ok(api.draw(session, 0, shape, object=number))
    np.testing.assert_array_equal(api.mask(session, 0), 9 * shape)
    np.testing.assert_array_equal(api.mask(session, 0, object=7), 7 * shape)


def test_scribbles_are_completed_by_the_engine(api, clip, session):
    point = clip.click(0)["points"][0]
    scribbles = np.full((120, 160), 255)
    scribbles[point["y"], point["x"] - 8 : point["x"] + 8], scribbles[60, :] = 1, 0
    ok(api.draw(session, 0, scribbles))
    assert iou(api.mask(session, 0) == 1, clip.labels[0] == 1) > 0.7


def test_clicks_correct_the_mask_from_before_the_first_of_them(api, clip, session):
    first, second = (clip.labels[0] == k for k in (1, 2))
    ok(api.draw(session, 0, first))
    on_second = clip.click(0, 2) | {"object": 1}
    ok(api.post(f"{session}/prompts", json=on_second))
    assert iou(api.mask(session, 0) == 1, first | second) > 0.8
    assert api.read(f"{session}/keyframes/0")["items"] == [
        {"object": 1, "points": on_second["points"], "box": None}
    ]
    ok(api.post(f"{session}/prompts", json=clip.click(0, 1)))
    assert iou(api.mask(session, 0) == 1, first) > 0.9


def test_objects_are_named_removed_and_brought_back(api, clip, session):
    ok(api.draw(session, 0, clip.labels[0]))
    named = ok(api.put(f"{session}/objects/2", json={"name": "<b>Ünï</b> 鯉"}))
    assert named["objects"][1]["name"] == "<b>Ünï</b> 鯉"
    assert len(ok(api.delete(f"{session}/objects/2"))["objects"]) == 1
    undone = ok(api.post(f"{session}/undo"))
    assert (undone["objects"], undone["revision"], undone["can_redo"]) == (
        named["objects"],
        4,
        True,
    )
    ok(api.post(f"{session}/redo"))
    assert ok(api.delete(f"{session}/keyframes/0?object=1"))["objects"][0]["keyframes"] == []


def test_twenty_writers_at_once_lose_no_edit(api, clip, session):
    def write(frame):
        return ok(api.draw(session, frame, clip.labels[frame], {"If-Match": '"0"'}))

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(write, range(20)))
    after = api.read(session)
    assert (after["revision"], after["objects"][0]["keyframes"]) == (20, list(range(20)))


def test_of_rival_edits_to_one_frame_exactly_one_wins(api, clip, session):
    with ThreadPoolExecutor(8) as pool:
        responses = list(
            pool.map(lambda x: api.draw(session, 0, x, {"If-Match": '"0"'}), clip.labels[:8])
        )
    statuses = [response.status_code for response in responses]
    assert sorted(statuses) == [200] + [412] * 7
    np.testing.assert_array_equal(api.mask(session, 0), clip.labels[statuses.index(200)])


def test_a_write_that_is_sent_many_times_is_done_once(api, clip, session):
    headers = {"Idempotency-Key": session, "If-Match": '"0"'}
    with ThreadPoolExecutor(4) as pool:
        sent = pool.map(lambda _: api.draw(session, 0, clip.labels[0], headers), range(4))
        assert [ok(response)["revision"] for response in sent] == [1] * 4
    refused(api.draw(session, 0, clip.labels[1], headers), 422, "idempotency_key_reused")


def test_polling_what_has_not_changed_gets_304(api, clip, session):
    ok(api.draw(session, 0, clip.labels[0]))
    for frame, what in enumerate(["masks/0", "timeline", "suggestions"], 1):
        known = {"If-None-Match": api.get(f"{session}/{what}").headers["etag"]}
        assert api.get(f"{session}/{what}", headers=known).status_code == 304
        ok(api.draw(session, 0, clip.labels[frame]))
        assert api.get(f"{session}/{what}", headers=known).status_code == 200


def test_a_correction_recomputes_only_what_it_reaches(api, clip, video):
    session = api.session(video, engine="walkers", quality="fast")
    for frame in 0, 12:
        ok(api.draw(session, frame, clip.labels[frame]))
    api.succeeded(api.propagate(session))
    ok(api.post(f"{session}/prompts", json=clip.click(18)))
    lanes = api.lanes(session, bins=4)
    assert (lanes[1]["stale"], lanes[2]["stale"]) == ([[13, 18], [19, 24]], [])
    assert len(lanes[1]["doubt"]) == 4
    response = api.post(f"{session}/exports", json={"format": "davis"})
    assert "propagate" in refused(response, 409, "not_tracked")

    assert api.succeeded(api.propagate(session))["total"] == 10
    assert api.lanes(session)[1]["fresh"] == [[0, 24]]
    assert api.succeeded(api.propagate(session))["total"] == 0
