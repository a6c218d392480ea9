"""Annotations into and out of a session."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from rotowalk.errors import JobFailed, NotTracked
from rotowalk.masks import Mask
from tests import outside
from tests.service.api import iou, ok, refused


@pytest.fixture
def quick(client, video):
    return client.new_session(video["id"], engine="walkers")


def save_masks(folder, labels):
    for n, each in labels.items():
        Image.fromarray(each).save(folder / f"{n:05d}.png")
    return folder


def test_boxes_on_a_few_frames_become_masks_on_all(client, video, clip, tmp_path):
    session = client.new_session(video["id"], quality="fast", stop=12)
    boxes = [(n, k, Mask.from_array(clip.labels[n] == k).box) for n, k in [(0, 1), (9, 1), (20, 2)]]
    content = {
        "categories": [{"id": 1, "name": "鯉"}],
        "images": [{"id": n, "file_name": f"frame_{n:06d}.PNG"} for n in range(24)],
        "annotations": [
            {"image_id": n, "category_id": 1, "bbox": [*box[:2], *box.size], "segmentation": []}
            | {"attributes": {"track_id": k - 1, "sex": "f", "occluded": False}}
            for n, k, box in boxes
        ],
    }
    (path := tmp_path / "boxes.json").write_text(json.dumps(content))
    preview = session.import_annotations(path, preview=True)
    assert session.state.revision == 0
    assert "does not cover, dropped: 1" in preview["notes"][-1]
    assert session.import_annotations(path) == preview
    (found,) = session.state.objects
    assert (found.category, found.attributes, found.keyframes) == ("鯉", {"sex": "f"}, [0, 9])
    session.propagate()
    assert all(iou(mask == 1, clip.labels[n] == 1) > 0.7 for n, mask in session.masks())


def test_an_import_leaves_the_sessions_objects_alone_and_can_be_undone(quick, clip, tmp_path):
    quick.set_mask(0, clip.labels[0] == 2)
    report = quick.import_annotations(save_masks(tmp_path, {0: clip.labels[0], 5: clip.labels[5]}))
    assert "1 as 3" in report["notes"][-1]
    assert [each.keyframes for each in quick.state.objects] == [[0], [0, 5], [0, 5]]
    quick.edit("POST", "/undo")
    assert [each.number for each in quick.state.objects] == [1]


def test_proposals_stand_until_a_correction_has_them_tracked_again(quick, clip, tmp_path):
    shifted = {n: np.roll(each == 1, 12, axis=0) for n, each in enumerate(clip.labels)}
    quick.import_annotations(save_masks(tmp_path, shifted), "proposals")
    (anchor,) = quick.state.objects[0].keyframes
    np.testing.assert_equal({n: mask > 0 for n, mask in quick.masks()}, shifted)

    far, near = (23, 18) if anchor < 12 else (0, 5)
    quick.set_mask(far, clip.labels[far] == 1)
    quick.propagate()
    assert iou(quick.mask(near) == 1, clip.labels[near] == 1) > 0.7


def test_a_range_can_be_exported_once_it_is_tracked_but_never_what_is_stale(
    api, quick, clip, tmp_path
):
    quick.set_mask(0, clip.labels[0])
    api.succeeded(ok(api.post(f"/sessions/{quick.id}/propagate", json={"stop": 10}), 202))
    for read in lambda: quick.export(tmp_path / "all"), lambda: list(quick.masks()):
        with pytest.raises(NotTracked, match="stale"):
            read()
    path = quick.export(tmp_path / "part.json", "coco", start=2, stop=10, every=3, objects=[2])
    expected = {n: np.where(quick.mask(n) == 2, 2, 0) for n in (2, 5, 8)}
    np.testing.assert_equal(outside.coco(path)["clip"], expected)


def test_a_projects_export_names_the_unfinished_videos_or_leaves_them_out(client, clip, tmp_path):
    for name in "=done.mp4", "half.mp4":
        session = client.new_session(client.upload(clip.path, name), engine="walkers", stop=3)
        session.set_mask(0, clip.labels[0])
        if name == "=done.mp4":
            session.propagate()
    with pytest.raises(JobFailed, match=r"stale or missing in \d+ of the videos"):
        client.export_project(tmp_path, "csv")
    job = client.export_project(tmp_path, "csv", skip_unfinished=True)
    assert "stale" in job.report["left_out"]["half"]
    videos = set(pd.read_csv(tmp_path / "measurements.csv").video)
    assert {"'=done", "half"} & videos == {"'=done"}


def test_one_request_takes_a_video_and_prompts_and_gives_the_export(api, clip):
    (point,) = clip.click(3, 2)["points"]
    query = {"click": f"3:{point['x']},{point['y']}:2", "format": "csv", "engine": "walkers"}
    job = ok(api.post("/segment", params=query | {"every": 2}, content=clip.file), 202)
    assert api.succeeded(job)["done"] == 12
    table = pd.read_csv(io.BytesIO(api.get(f"/jobs/{job['id']}/result").content))
    truth = [np.nonzero(each == 2)[1].mean() for each in clip.labels[::2]]
    assert list(table.x) == pytest.approx(truth, abs=3)

    refused(api.post("/segment?format=csv", content=clip.file), 422, "no_keyframe")
    job = ok(api.post("/segment?click=0:500,5&engine=walkers", content=clip.file), 202)
    assert "outside the frame" in api.ended(job)["error"]
    job = ok(api.post("/segment?click=0:5,5", content=b"no video"), 202)
    assert "not a video" in api.ended(job)["error"]
