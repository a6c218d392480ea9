import io
import zipfile
from urllib.parse import unquote

from PIL import Image

from tests.clips import numbered_frames, read_number, write_video
from tests.processes import eventually
from tests.service.api import ok, pixels, png, refused


def test_frames_can_be_viewed_and_marked_while_the_rest_is_read(api, tmp_path):
    frames = numbered_frames(100, 640, 480) * 15
    path = write_video(tmp_path / "long.mp4", frames, options={"preset": "ultrafast", "crf": "35"})
    url = f"/videos/{ok(api.post('/videos', content=path.read_bytes()), 201)['id']}"
    video = eventually(lambda: (now := api.read(url))["frames"] and now)
    assert video["status"] == "processing"
    assert "still being read" in refused(api.get(f"{url}/frames/1499"), 409, "not_ready")
    assert read_number(pixels(api.get(f"{url}/frames/0").content)) == 0
    session = api.session(video)
    ok(api.draw(session, 0, frames[1][..., 0] > 127))

    api.succeeded({"id": video["job_id"]})
    assert read_number(pixels(api.get(f"{url}/frames/1499").content)) == 99
    api.delete(url)


def test_a_zip_of_images_is_a_video_with_thumbnails(api):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for n, image in enumerate(numbered_frames(12)):
            with archive.open(f"img{n}.png", "w") as member:
                Image.fromarray(image).save(member, "PNG")
    response = api.get(f"/videos/{api.upload(file.getvalue())['id']}/frames/10?size=80")
    assert "immutable" in response.headers["cache-control"]
    assert pixels(response.content).shape == (60, 80, 3)
    assert read_number(pixels(response.content)) == 10


def test_an_upload_that_is_sent_twice_is_stored_once(api, service):
    before = set(service.data.glob("blobs/videos/*"))
    sent = [ok(api.post("/videos/demo", headers={"Idempotency-Key": "demo"}), 201) for _ in "ab"]
    assert sent[0]["id"] == sent[1]["id"]
    assert len(set(service.data.glob("blobs/videos/*")) - before) == 1
    api.succeeded({"id": sent[0]["job_id"]})


def test_lists_come_newest_first_a_page_at_a_time(api, clip):
    video = api.upload(clip.file)
    made = [api.session(video).rpartition("/")[2] for _ in range(3)]
    first = api.read("/sessions", video_id=video["id"], limit=2)
    second = api.read("/sessions", video_id=video["id"], limit=2, cursor=first["next_cursor"])
    assert [item["id"] for item in first["items"] + second["items"]] == made[::-1]
    assert second["next_cursor"] is None
    assert api.read("/videos", limit=1)["items"] == [api.read(f"/videos/{video['id']}")]
    assert [job["kind"] for job in api.read("/jobs", session_id=made[0])["items"]] == ["download"]


def test_a_name_stays_text_in_a_download_and_deleting_frees_the_files(api, service, clip):
    video = api.upload(clip.file, 'Zoë "1"; x=y.mp4')
    session = api.session(video, engine="walkers", stop=2)
    ok(api.draw(session, 0, clip.labels[0]))
    api.succeeded(api.propagate(session))
    export = api.succeeded(api.export(session))
    _, plain, full = (
        api.get(f"/jobs/{export['id']}/result").headers["content-disposition"].split(";")
    )
    assert plain == ' filename="Zo__1___x_y-davis.zip"'
    assert unquote(full) == " filename*=UTF-8''Zoë_1_;_x=y-davis.zip"

    assert api.delete(f"/videos/{video['id']}").status_code == 204
    for path in session, f"/videos/{video['id']}", f"/jobs/{export['id']}/result":
        refused(api.get(path), 404, "not_found")
    assert api.delete(f"/trash/{video['id']}").status_code == 204
    gone = {video["id"], export["id"]}
    eventually(lambda: not gone & {path.name for path in service.data.glob("blobs/*/*")})


def test_several_frames_in_one_answer_are_those_of_their_own_answers(api, video):
    url = f"/videos/{video['id']}/frames"
    together = api.get(url, params={"frame": [7, 2, 7], "size": 80})
    alone = [api.get(f"{url}/{n}?size=80").content for n in (7, 2, 7)]
    assert together.content == b"".join(alone)
    assert together.headers["frame-lengths"] == ",".join(str(len(each)) for each in alone)
    refused(api.get(url, params={"frame": [3, 24]}), 404, "frame_out_of_range")


def test_stepping_towards_a_damaged_image_shows_those_before_it(api, clip):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as images:
        for n, labels in enumerate(clip.labels[:4]):
            images.writestr(f"{n}.png", png(labels)[: -60 if n == 3 else None])
    frames = f"/videos/{api.upload(archive.getvalue())['id']}/frames"
    assert [api.get(f"{frames}/{n}").status_code for n in range(4)] == [200, 200, 200, 422]
