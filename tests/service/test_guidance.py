"""Reviewing and correcting a session through the API, with the real engine."""

import io
import zipfile

import numpy as np
import pytest

from tests.service.api import iou, ok, refused


@pytest.fixture(scope="module")
def tracked_once(api, clip, video):
    session = api.session(video, quality="fast")
    ok(api.draw(session, 0, clip.labels[0]))
    api.succeeded(api.propagate(session))
    yield session
    api.delete(session)


@pytest.fixture
def tracked(api, tracked_once):
    yield tracked_once
    ok(api.post(f"{tracked_once}/restore", json={"revision": 1}))


def masks(api, session):
    return np.array([api.mask(session, frame) for frame in range(24)])


@pytest.mark.parametrize("answer", ["confirm", "dismiss"])
def test_an_answered_suggestion_does_not_come_back_until_that_is_undone(api, tracked, answer):
    before = api.read(f"{tracked}/suggestions")["items"]
    place = {key: before[0][key] for key in ("frame", "object")}
    after = ok(api.post(f"{tracked}/{answer}", json=place))
    assert (place["frame"] in after["objects"][place["object"] - 1]["keyframes"]) == (
        answer == "confirm"
    )
    assert after["estimate"]["most_seconds"] == 0
    for item in api.read(f"{tracked}/suggestions")["items"]:
        assert item["object"] != place["object"] or abs(item["frame"] - place["frame"]) > 3
    ok(api.post(f"{tracked}/undo"))
    assert api.read(f"{tracked}/suggestions")["items"] == before


def test_the_expected_quality_is_near_the_real_one(api, clip, tracked):
    whole, real = api.read(f"{tracked}/quality"), masks(api, tracked)
    assert (whole["masks"], whole["poor"], whole["untracked"]) == (48, 0, 0)
    each = api.read(f"{tracked}/objects/2/quality", start=5, stop=20)
    assert each["frames"] == list(range(5, 20))
    overlaps = [iou(real[n] == 2, clip.labels[n] == 2) for n in each["frames"]]
    assert each["quality"] == pytest.approx(overlaps, abs=0.1)
    refused(api.get(f"{tracked}/objects/9/quality"), 404, "not_found")


def test_a_correction_that_agrees_changes_only_its_neighbours_and_undo_takes_it_back(
    api, clip, tracked
):
    before = masks(api, tracked)
    ok(api.draw(tracked, 12, clip.labels[12] == 1, object=1))
    api.succeeded(api.propagate(tracked))
    changed = np.flatnonzero((masks(api, tracked) != before).any(axis=(1, 2)))
    assert 12 in changed
    assert set(changed) <= set(range(8, 17))

    assert ok(api.post(f"{tracked}/undo"))["estimate"]["most_seconds"] == 0
    np.testing.assert_array_equal(masks(api, tracked), before)


def test_one_correction_puts_right_a_mask_that_is_on_the_wrong_object(api, clip, session):
    ok(api.draw(session, 0, clip.labels[0] == 2, object=1))
    api.succeeded(api.propagate(session))
    ok(api.post(f"{session}/objects/1/lock", json={"start": 0, "stop": 6}))
    assert "unlock" in refused(api.draw(session, 3, clip.labels[3]), 409, "locked")
    ok(api.draw(session, 20, clip.labels[20] == 1, object=1))
    api.succeeded(api.propagate(session))
    found = masks(api, session) == 1
    assert min(iou(found[n], clip.labels[n] == 2) for n in range(6)) > 0.85
    assert min(iou(found[n], clip.labels[n] == 1) for n in range(12, 24)) > 0.85
    ok(api.post(f"{session}/objects/1/unlock", json={}))
    assert api.lanes(session)[1]["locked"] == []


def test_objects_are_swapped_split_merged_and_marked_absent(api, tracked):
    before = masks(api, tracked)
    ok(api.post(f"{tracked}/objects/1/swap", json={"other": 2, "start": 10}))
    ok(api.post(f"{tracked}/objects/2/split", json={"frame": 18, "other": 7}))
    ok(api.post(f"{tracked}/objects/1/absent", json={"start": 3, "stop": 6}))
    expected = before.copy()
    expected[10:] = np.array([0, 2, 1])[before[10:]]
    expected[18:][expected[18:] == 2] = 7
    expected[3:6][expected[3:6] == 1] = 0
    np.testing.assert_array_equal(masks(api, tracked), expected)
    assert not api.mask(tracked, 4, object=1).any()
    assert api.lanes(tracked)[1]["absent"] == [[3, 6]]

    ok(api.post(f"{tracked}/objects/2/merge", json={"other": 7}))
    assert ok(api.post(f"{tracked}/objects/1/present", json={}))["estimate"]["masks"] == 3
    api.succeeded(api.propagate(tracked))
    assert iou(api.mask(tracked, 4) == 1, before[4] == 1) > 0.85
    np.testing.assert_array_equal(api.mask(tracked, 20), np.array([0, 2, 1])[before[20]])


def test_a_session_covers_every_nth_frame_of_a_range_and_says_how_long_it_will_take(
    api, clip, video
):
    session = api.session(video, quality="fast", start=2, stop=20, step=4)
    estimate = ok(api.draw(session, 6, clip.labels[6]))["estimate"]
    assert estimate["masks"] == 8
    assert estimate["seconds"] > 0
    api.succeeded(api.propagate(session))
    assert "not among" in refused(api.get(f"{session}/masks/7"), 404, "not_found")
    download = api.get(f"/jobs/{api.succeeded(api.export(session))['id']}/result")
    with zipfile.ZipFile(io.BytesIO(download.content)) as archive:
        assert archive.namelist() == [f"{frame:05}.png" for frame in range(2, 20, 4)]
    assert ok(api.patch(session, json={"stop": None}))["estimate"]["masks"] == 2


@pytest.mark.parametrize(
    ("frames", "code"),
    [
        ({"start": 24}, "frame_out_of_range"),
        ({"start": 5, "stop": 5}, "bad_input"),
        ({"step": 0}, "invalid_request"),
    ],
)
def test_a_range_without_frames_is_refused(api, video, frames, code):
    refused(api.post("/sessions", json={"video_id": video["id"], **frames}), 422, code)
