"""What can be said of an object, and done to a range of its frames."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.browser.editor import iou, middle


def select(editor, first, last):
    editor.go_to(first)
    editor.press("a")
    editor.go_to(last)
    editor.press("a")


def test_class_colour_and_attributes_are_saved_shown_and_undone(editor):
    page = editor.page
    editor.press("b")
    editor.click(20, 100)
    editor.open_tab("Details")
    page.get_by_label("Class").fill("fly")
    page.get_by_role("radio", name="Blue", exact=True).click()
    page.get_by_label("Attribute", exact=True).fill("sex")
    page.get_by_label("Value").fill("f")
    editor.press("Enter")
    red, _, blue = editor.colour_at(20, 100)
    assert blue > red + 60
    select(editor, 4, 9)
    page.get_by_label("Attribute", exact=True).fill("occluded")
    editor.press("Enter")

    [saved] = editor.saved_objects()
    assert (saved["category"], saved["colour"], saved["attributes"]) == (
        "fly",
        "#0072B2",
        {"sex": "f"},
    )
    assert saved["frame_attributes"] == [
        {"name": "occluded", "value": "true", "start": 4, "stop": 10}
    ]
    editor.button("Remove sex: f").click()
    rows = page.get_by_role("list", name="Attributes").get_by_role("listitem")
    expect(rows).to_have_text(["occludedframes 4\u20139"])
    editor.press("Control+z", "Control+z")
    expect(rows).to_have_text(["sex: f"])


def test_a_selected_range_is_tracked_locked_marked_absent_and_cleared(edit, shapes, truth):
    editor = edit(shapes[0], engine="walkers")
    page = editor.page
    editor.click(*middle(truth[0] == 1))
    ruler = page.get_by_role("slider", name="Timeline").bounding_box()
    page.keyboard.down("Shift")
    page.mouse.move(ruler["x"] + 2, ruler["y"] + 9)
    page.mouse.down()
    page.mouse.move(ruler["x"] + ruler["width"] * 15.5 / 24, ruler["y"] + 9)
    page.mouse.up()
    page.keyboard.up("Shift")
    editor.track()
    editor.expect_lane("16 up to date$")

    select(editor, 3, 5)
    editor.press("l")
    editor.expect_lane("3 locked")
    editor.click(50, 50)
    expect(page.get_by_role("alert")).to_contain_text("Press L to unlock")
    select(editor, 8, 9)
    editor.press("o")
    editor.expect_lane("2 absent")
    select(editor, 12, 23)
    page.get_by_role("group", name="Selection").get_by_role("button", name="Clear").click()
    editor.expect_lane("1 keyframe, 12 up to date, 2 absent, 3 locked")

    editor.press("Escape", "l")
    editor.go_to(8)
    editor.press("o")
    editor.expect_lane("1 keyframe, 10 up to date$")


def test_objects_are_swapped_split_and_merged(tracked, truth):
    editor = tracked
    editor.open_tab("Details")
    editor.go_to(12)
    editor.button("Swap").click()
    assert iou(editor.saved_labels(20) == 1, truth[20] == 2) > 0.8
    editor.button("Split").click()
    assert iou(editor.saved_labels(20) == 3, truth[20] == 2) > 0.8
    editor.page.get_by_role("combobox", name="Other object").select_option(label="Object 2")
    editor.button("Merge").click()
    assert set(np.unique(editor.saved_labels(20))) == {0, 3}
    assert iou(editor.saved_labels(20) == 3, truth[20] > 0) > 0.8


def test_the_plot_of_speed_leads_to_the_fastest_frame(tracked):
    path = tracked.get(f"{tracked.session}/objects/1/path")
    top = max(path["speed"][1:])
    tracked.open_tab("Path")
    expect(tracked.page.get_by_role("img", name="The path of Object 1")).to_be_visible()
    tracked.button(f"top {round(top * tracked.video['fps'])} px/s").click()
    tracked.expect_frame(path["frames"][path["speed"].index(top)])


def test_the_timeline_zooms_and_follows_the_frame(edit, shapes):
    editor = edit(shapes[0] * 10)
    ticks = editor.page.locator(".tick")
    editor.go_to(100)
    editor.press(*["ArrowUp"] * 4)
    expect(ticks).to_have_count(16)
    first = int(ticks.first.inner_text())
    ruler = editor.page.get_by_role("slider", name="Timeline")
    ruler.click(position={"x": ruler.bounding_box()["width"] * 2.5 / 16, "y": 9})
    editor.expect_frame(first + 2)
    editor.press("End")
    expect(ticks.last).to_have_text(re.compile("^239$"))
