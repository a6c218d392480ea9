"""Videos and annotations in and out."""

import zipfile

import pandas as pd
from PIL import Image
from playwright.sync_api import expect

from rotowalk.store.uploads import PART
from tests.browser.editor import download
from tests.clips import numbered_frames, read_number, write_video
from tests.service.api import pixels


def test_an_upload_goes_on_after_a_break_and_chosen_images_are_one_video(
    library, api, expected_errors, tmp_path
):
    expected_errors.append("ERR_CONNECTION_RESET")
    page, frames, offsets = library(), numbered_frames(12), []
    with write_video(tmp_path / "large.mp4", frames).open("ab") as file:
        file.write(PART.to_bytes(4) + b"free" + bytes(PART - 8))
    for n, image in enumerate(frames):
        Image.fromarray(image).save(tmp_path / f"é{n}.png")

    def break_once(route):
        offsets.append(int(route.request.url.rpartition("=")[2]))
        route.abort("connectionreset") if len(offsets) == 3 else route.continue_()

    page.route("**/uploads/*?offset=*", break_once)
    page.locator("input[type=file]").set_input_files(sorted(tmp_path.iterdir()))
    expect(page.get_by_text("12 frames")).to_have_count(2)
    assert offsets == [0, 0, PART, PART]
    for video in api.get("/videos").json()["items"]:
        assert read_number(pixels(api.get(f"/videos/{video['id']}/frames/10").content)) == 10


def test_an_import_is_previewed_and_then_exported_as_a_table(edit, shapes, truth, tmp_path):
    editor = edit(shapes[0], engine="walkers")
    page = editor.page
    with zipfile.ZipFile(tmp_path / "masks.zip", "w") as archive:
        for n in 0, 9:
            with archive.open(f"clip/{n:05d}.png", "w") as member:
                Image.fromarray(truth[n]).save(member, "PNG")
    editor.press("Control+i")
    page.get_by_label("File", exact=True).set_input_files(tmp_path / "masks.zip")
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_role("list", name="What it brings")).to_contain_text("Object 2 2 masks")
    assert editor.saved_objects() == []
    page.get_by_role("dialog").get_by_role("button", name="Import").click()
    editor.expect_lane("2 keyframes", 2)

    editor.press("Control+e")
    page.get_by_role("radio", name="csv").check()
    for label, value in {"Last": "9", "Every": "9", "One pixel is": "0.5", "Unit": "mm"}.items():
        page.get_by_role("dialog").get_by_label(label).fill(value)
    table = pd.read_csv(download(page, "Track, then export"))
    assert list(table.area) == [(truth[n] == k).sum() / 4 for n in (0, 9) for k in (1, 2)]

    page.get_by_role("link", name="Videos").click()
    page.get_by_role("button", name="Export all").click()
    page.get_by_role("radio", name="coco").check()
    page.get_by_role("dialog").get_by_label("Last").fill("5")
    with zipfile.ZipFile(download(page, "Export")) as archive:
        assert archive.namelist() == ["manifest.json", "annotations/instances_train.json"]
