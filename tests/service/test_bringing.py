"""Videos in parts and in place."""

import os
import shutil

import httpx
import pytest
from PIL import Image

from rotowalk import Client
from rotowalk.errors import Unreachable
from rotowalk.store.uploads import PART
from tests.clips import numbered_frames, read_number, write_video
from tests.processes import eventually
from tests.service.api import ok, pixels, refused


def test_an_upload_goes_on_after_a_break_and_parts_come_in_order(
    api, service, clip, tmp_path, monkeypatch
):
    content = clip.file + (2 * PART).to_bytes(4) + b"free" + os.urandom(2 * PART - 8)
    (path := tmp_path / "large.mp4").write_bytes(content)
    offsets, send = [], httpx.Client.send

    def lose_the_second_answer(self, request, **options):
        response = send(self, request, **options)
        if request.method == "PUT":
            offsets.append(int(request.url.params["offset"]))
            if len(offsets) == 2:
                raise httpx.ReadError("reset")
        return response

    monkeypatch.setattr(httpx.Client, "send", lose_the_second_answer)
    with pytest.raises(Unreachable, match="reset"):
        Client(service.url, service.token, patience=0, progress=False).upload(path)
    video = Client(service.url, service.token, progress=False).upload(path)
    assert offsets == [0, PART, 2 * PART]
    assert video.frames == 24
    assert (service.data / "blobs" / "videos" / video.id).read_bytes() == content
    assert ok(api.put(f"/uploads/{video.id}?offset=0", content=bytes(PART)))["received"] == len(
        content
    )
    assert (service.data / "blobs" / "videos" / video.id).read_bytes() == content


def test_wrong_parts_are_refused_and_an_abandoned_upload_frees_its_storage(api, service):
    refused(api.post("/uploads", json={"name": "a", "size": 10**9}), 413, "too_large")
    upload = ok(api.post("/uploads", json={"name": "a", "size": PART + 5}), 201)
    url, blob = f"/uploads/{upload['id']}", service.data / "blobs" / "videos" / upload["id"]
    assert "byte 0" in refused(api.put(f"{url}?offset={PART}", content=b"12345"), 409, "conflict")
    refused(api.put(f"{url}?offset=0", content=b"123"), 422, "bad_input")
    ok(api.put(f"{url}?offset=0", content=bytes(PART)))
    assert blob.exists()
    assert api.delete(url).status_code == 204
    eventually(lambda: not blob.exists())


def test_a_video_in_place_is_not_copied_or_deleted_and_may_move_but_not_change(
    api, client, service, shelf
):
    frames = numbered_frames(12)
    path = write_video(shelf / "é here.mp4", frames)
    video, original = client.add_in_place(str(path)), path.read_bytes()
    url = f"/videos/{video.id}"
    assert not list(service.data.glob(f"blobs/*/{video.id}*"))
    assert read_number(pixels(api.get(f"{url}/frames/1").content)) == 1

    moved = shutil.copy(path, shelf / "there.mp4")
    path.unlink()
    assert "here.mp4 has moved" in refused(api.get(f"{url}/frames/2"), 409, "source_changed")
    ok(api.patch(url, json={"path": str(moved)}))
    assert read_number(pixels(api.get(f"{url}/frames/2").content)) == 2
    moved.write_bytes(original[:-1] + b"!")
    assert "has changed" in refused(api.get(f"{url}/frames/11"), 409, "source_changed")
    moved.write_bytes(original)
    assert read_number(pixels(api.get(f"{url}/frames/11").content)) == 11

    api.delete(url)
    api.delete(f"/trash/{video.id}")
    eventually(lambda: api.get(f"/jobs/{video.job_id}").status_code == 404)
    assert moved.read_bytes() == original


def test_only_the_allowed_folders_can_be_seen_or_added(api, client, shelf, clip):
    (folder := shelf / "trial" / "images").mkdir(parents=True)
    for n, image in enumerate(numbered_frames(3)):
        Image.fromarray(image).save(folder / f"{n}.png")
    (shelf / "trial" / "link.mp4").symlink_to(clip.path)
    assert [each["path"] for each in api.read("/files")["items"]] == [str(shelf)]
    assert [each["name"] for each in api.read("/files", path=folder.parent)["items"]] == ["images"]
    assert client.add_in_place(str(folder)).frames == 3
    for path in clip.path, shelf / "trial" / "link.mp4", shelf / ".." / clip.path.parent.name:
        refused(api.post("/videos/in-place", json={"path": str(path)}), 404, "not_found")
        refused(api.get("/files", params={"path": str(path)}), 404, "not_found")
