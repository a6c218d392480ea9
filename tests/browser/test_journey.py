import re
import zipfile

import av
import numpy as np
from playwright.sync_api import expect

from tests.browser.editor import Editor, download, iou, labels_of, middle
from tests.clips import write_video
from tests.processes import eventually


def test_an_uploaded_video_and_two_clicks_give_true_masks(library, api, shapes, tmp_path):
    images, truth = (each[:10] for each in shapes)
    page = library()
    page.evaluate("import('./static/store.js').then((s) => s.update({ newQuality: 'fast' }))")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a video").click()
    chooser.value.set_files(write_video(tmp_path / "two shapes.mp4", images))
    page.get_by_role("link", name="two shapes.mp4").click()

    editor = Editor(page, api)
    step = page.get_by_role("list", name="Steps").locator("[aria-current]")
    expect(step).to_have_text("Click")
    editor.click(*middle(truth[0] == 1))
    page.get_by_role("button", name="Add object").click()
    editor.click(*middle(truth[0] == 2))
    expect(step).to_have_text("Track")
    editor.track()
    expect(step).to_have_text("Fix")

    page.get_by_role("button", name="Export").click()
    with zipfile.ZipFile(download(page, "Export")) as archive:
        masks = [labels_of(archive.read(name)) for name in sorted(archive.namelist())]
    for mask, labels in zip(masks, truth, strict=True):
        assert min(iou(mask == number, labels == number) for number in (1, 2)) > 0.75


def test_exporting_before_tracking_offers_to_track_first(edit, shapes, truth):
    editor = edit(shapes[0], engine="walkers")
    editor.click(*middle(truth[0] == 1))
    editor.press("Control+e")
    dialog = editor.page.get_by_role("dialog")
    expect(dialog).to_contain_text("stale or missing on 23 frames")
    dialog.get_by_label("overlay").check()
    with av.open(str(download(editor.page, "Track, then export"))) as video:
        assert sum(1 for _ in video.decode(video=0)) == len(truth)


def test_masks_arrive_during_tracking_and_stay_when_it_is_stopped(edit, shapes):
    images, truth = shapes
    editor = edit((images + images[::-1]) * 15, engine="walkers")
    editor.click(*middle(truth[0] == 1))
    editor.press("f")
    objects = editor.page.get_by_role("list", name="Objects")
    expect(objects).to_contain_text("No mask")
    editor.press("t")
    expect(objects).to_contain_text("Tracked")
    editor.page.get_by_role("button", name="Stop tracking").click()
    expect(editor.page.get_by_role("progressbar", name="Tracking")).to_be_hidden()
    assert editor.get(editor.session)["job"]["state"] == "cancelled"
    assert iou(editor.saved_labels(1) == 1, truth[1] == 1) > 0.75


def test_one_key_zooms_to_a_suggestion_and_tracking_follows_a_click_there(edit, shapes):
    images, truth = shapes
    # Object 2 fades into the ground, which must leave the engine in doubt.
    faded = [image.copy() for image in images]
    for frame in range(12, 18):
        where = truth[frame] == 2
        faded[frame][where] = (images[frame][where] * 0.4 + images[0][0, 0] * 0.6).astype(np.uint8)
    editor = edit(faded, engine="harmonic")
    editor.click(*middle(truth[0] == 1))
    editor.press("n")
    editor.click(*middle(truth[0] == 2))
    editor.track()
    suggestions = editor.get(f"{editor.session}/suggestions")["items"]
    best = suggestions[0]
    rows = editor.page.get_by_role("list", name="Suggestions").get_by_role("listitem")
    expect(rows).to_have_count(len(suggestions))
    expect(rows.first).to_contain_text(f"Frame {best['frame']}")

    fitted = editor.page.locator(".zoom").inner_text()
    editor.press(str(3 - best["object"]), "s")
    editor.expect_frame(best["frame"])
    chosen = editor.page.get_by_role("list", name="Objects").get_by_role("button", pressed=True)
    expect(chosen).to_contain_text(f"Object {best['object']}")
    expect(editor.page.locator("rw-callout")).to_contain_text(best["reason"], ignore_case=True)
    expect(editor.page.locator(".zoom")).not_to_have_text(fitted)

    # The sight is the only pure white on the stage. A click on it lands on the spot.
    rows, columns = np.nonzero((editor.pixels() == 255).all(axis=2))
    first_job = editor.get(editor.session)["job"]["id"]
    editor.page.mouse.click(*editor.origin + np.array([columns.mean(), rows.mean()]))
    [point] = editor.saved_prompts(best["frame"])[0]["points"]
    assert max(abs(point[axis] - best[axis]) for axis in "xy") <= 1

    eventually(lambda: editor.get(editor.session)["job"]["id"] != first_job)
    eventually(lambda: editor.get(f"{editor.session}/quality")["untracked"] == 0)
    quality = editor.get(f"{editor.session}/quality")["quality"]
    expect(editor.page.get_by_role("progressbar", name="Expected quality")).to_have_js_property(
        "value", quality
    )


def test_one_key_confirms_a_suggestion_and_another_dismisses_one(edit, shapes, truth):
    editor = edit(shapes[0], engine="harmonic")
    editor.click(*middle(truth[0] == 1))
    editor.press("n")
    editor.click(*middle(truth[0] == 2))
    expect(editor.page.get_by_role("banner")).to_contain_text(re.compile(r"About \d+ s to track"))
    editor.track()
    expect(editor.page.locator("rw-suggestions")).to_contain_text(
        re.compile(r"quality[5-9]\d\.\d%")
    )
    first, second, *_ = editor.get(f"{editor.session}/suggestions")["items"]
    rows = editor.page.get_by_role("list", name="Suggestions").get_by_role("listitem")
    expect(rows.first).to_contain_text(f"Frame {first['frame']}")

    editor.press("s")
    editor.expect_frame(first["frame"])
    editor.press("y")
    editor.expect_frame(second["frame"])
    editor.press("i")

    assert editor.saved_objects()[first["object"] - 1]["keyframes"] == [0, first["frame"]]
    left = {(s["frame"], s["object"]) for s in editor.get(f"{editor.session}/suggestions")["items"]}
    assert not left & {(each["frame"], each["object"]) for each in (first, second)}
    assert not any(each["outdated"] for each in editor.saved_objects())
