"""Masks as run lengths, and what is drawn from them."""

import io

import av
import numpy as np
import pytest

from tests.service.api import ok, refused


@pytest.fixture(scope="module")
def tracked(api, video, clip):
    session = api.session(video, quality="fast")
    ok(api.draw(session, 0, clip.labels[0]))
    api.succeeded(api.propagate(session))
    yield session
    api.delete(session)


def test_run_lengths_give_the_same_pixels_as_the_pngs_and_heat_lies_on_the_mask(api, tracked):
    frames = api.read(f"{tracked}/masks", start=0, stop=500, heat=True)["items"]
    assert [each["frame"] for each in frames] == list(range(24))
    for each in frames:
        labels = np.zeros((120, 160), np.uint8)
        for mask in each["masks"]:
            (x0, y0, x1, y1), runs, heat = mask["box"], mask["runs"], mask["heat"]
            inside = np.repeat(np.arange(len(runs)) % 2, runs)
            inside = np.pad(inside, (0, (x1 - x0) * (y1 - y0) - len(inside)))
            labels[y0:y1, x0:x1] += np.uint8(mask["object"]) * inside.reshape(y1 - y0, -1).astype(
                "u1"
            )
            assert (heat is None) == (each["frame"] == 0)
            assert not heat or (
                heat["box"][0] <= x0 < x1 <= heat["box"][2] and np.any(heat["levels"])
            )
        assert np.array_equal(labels, api.mask(tracked, each["frame"]))


def test_a_path_follows_the_object_and_keeps_its_top_speed_when_thinned(api, tracked, clip):
    whole, thinned = (api.read(f"{tracked}/objects/1/path", points=n) for n in (100, 4))
    truth = [np.argwhere(labels == 1).mean(axis=0) + 0.5 for labels in clip.labels]
    assert np.abs(np.transpose([whole["y"], whole["x"]]) - truth).max() < 3
    assert thinned["frames"] == [0, 8, 15, 23]
    assert max(thinned["speed"][1:]) == max(whole["speed"][1:]) > 0


def test_the_timeline_of_a_part_has_that_parts_doubts(api, tracked):
    whole, part = api.lanes(tracked), api.lanes(tracked, start=5, stop=9)
    assert part[1]["doubt"] == whole[1]["doubt"][5:9]


def test_the_overlay_has_an_objects_chosen_colour(api, tracked, clip):
    refused(api.put(f"{tracked}/objects/1", json={"colour": "red"}), 422, "invalid_request")
    changed = ok(api.put(f"{tracked}/objects/1", json={"colour": "#0000FF"}))["objects"]
    assert [(each["name"], each["colour"]) for each in changed] == [
        ("Object 1", "#0000FF"),
        ("Object 2", "#56B4E9"),
    ]
    job = api.succeeded(api.export(tracked, "overlay"))
    with av.open(io.BytesIO(api.get(f"/jobs/{job['id']}/result").content)) as film:
        picture = next(film.decode(video=0)).to_ndarray(format="rgb24")
    before, after = (each[clip.labels[0] == 1].mean(axis=0) for each in (clip.images[0], picture))
    assert after[2] > before[2] + 60


def test_no_superpixel_lies_across_an_objects_edge(api, video, clip):
    answer = api.get(f"/videos/{video['id']}/frames/3/superpixels?side=10")
    numbers = np.frombuffer(answer.content, "<u2").astype(np.intp)
    inside, areas = np.bincount(numbers, clip.labels[3].ravel() > 0), np.bincount(numbers)
    assert np.minimum(inside, areas - inside).sum() < 0.06 * inside.sum()


def test_keyframes_are_listed_even_on_frames_that_the_session_does_not_cover(api, video, clip):
    session = api.session(video, step=5)
    for frame in 1, 6:
        ok(api.draw(session, frame, clip.labels[frame]))
    listed = api.read(f"{session}/masks", start=0, stop=9)["items"]
    assert [each["frame"] for each in listed] == [1, 6]
