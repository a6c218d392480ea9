import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from rotowalk.formats.mask_png import write_labels
from tests.browser.editor import iou, middle
from tests.processes import eventually

ROWS, COLUMNS = np.mgrid[:120, :160]


def band(y, x0, x1, radius):
    """The pixels within `radius` of a horizontal line."""
    return np.hypot(COLUMNS - COLUMNS.clip(x0, x1), ROWS - y) <= radius


def test_a_right_click_is_saved_and_shown_as_an_exclusion(editor, truth):
    wanted, unwanted = middle(truth[0] == 1), middle(truth[0] == 2)
    editor.click(*wanted)
    editor.click(*unwanted, button="right")
    assert iou(editor.saved_labels(0) == 1, truth[0] == 1) > 0.8
    assert editor.saved_prompts(0)[0]["points"] == [
        {"x": wanted[0], "y": wanted[1], "include": True},
        {"x": unwanted[0], "y": unwanted[1], "include": False},
    ]
    red, green, blue = editor.colour_at(unwanted[0], unwanted[1] + 1)
    assert red > 2 * max(green, blue)


def test_a_right_click_corrects_a_drawn_mask(editor, truth):
    wanted, unwanted = middle(truth[0] == 1), middle(truth[0] == 2)
    editor.press("b")
    editor.click(*wanted)
    editor.click(*unwanted)
    editor.press("q")
    editor.click(*unwanted, button="right")
    labels = editor.saved_labels(0)
    assert (labels[wanted[::-1]], labels[unwanted[::-1]]) == (1, 0)


def test_a_right_click_with_nothing_to_correct_says_what_to_do(editor, expected_errors):
    expected_errors.append("status of 4")
    editor.click(80, 60, button="right")
    expect(editor.page.get_by_role("alert")).to_contain_text("add a click on it")
    assert editor.saved_objects() == []


def test_a_box_dragged_from_any_corner_outlines_the_object(editor, truth):
    rows, columns = np.nonzero(truth[0] == 2)
    editor.press("w")
    editor.drag((columns.max() + 2, rows.max() + 2), (columns.min() - 2, rows.min() - 2))
    assert iou(editor.saved_labels(0) == 1, truth[0] == 2) > 0.8


@pytest.mark.parametrize("density", [1, 2])
def test_the_brush_and_the_eraser_change_the_pixels_under_them(edit, shapes, density):
    editor = edit(shapes[0], device_scale_factor=density)
    assert editor.density == pytest.approx(density, abs=0.01)
    bare = editor.colour_at(70, 60)
    editor.press("b")
    editor.drag((30, 60), (175, 60))
    editor.press("x", "[")
    editor.drag((90, 50), (110, 50))
    painted = editor.saved_labels(0) == 1
    assert painted[band(60, 30, 175, 9.5) & ~band(50, 90, 110, 8.5)].all()
    assert not painted[~band(60, 30, 175, 10.5) | band(50, 90, 110, 7.5)].any()
    red, _, blue = editor.colour_at(70, 60) - bare
    assert red > 30
    assert blue < -15


def test_drawing_on_a_covered_object_leaves_the_one_above_it_alone(editor):
    editor.press("b")
    editor.drag((30, 60), (130, 60))
    editor.press("n")
    editor.click(80, 60)
    editor.press("1")
    editor.click(20, 20)
    editor.press("x")
    editor.click(30, 60)
    assert editor.saved_labels(0)[[60, 20, 60, 60], [80, 20, 30, 120]].tolist() == [2, 1, 0, 1]


def test_absence_and_removal_can_be_undone_and_redone(editor, truth):
    row = editor.page.get_by_role("list", name="Objects").get_by_role("listitem")
    editor.click(*middle(truth[0] == 1))
    editor.press("o")
    expect(row).to_contain_text("Absent")
    assert not editor.saved_labels(0).any()
    editor.press("Delete")
    assert editor.saved_objects()[0]["keyframes"] == []
    editor.press("Control+z", "Control+z")
    assert iou(editor.saved_labels(0) == 1, truth[0] == 1) > 0.8
    editor.press("Control+Shift+z")
    assert not editor.saved_labels(0).any()


def test_zooming_keeps_the_pixel_under_the_pointer(editor, truth):
    x, y = middle(truth[0] == 1)
    editor.page.mouse.move(*editor.on_page(x, y))
    zoom = editor.page.locator(".zoom")
    fitted = zoom.inner_text()
    editor.page.mouse.wheel(0, -240)
    expect(zoom).not_to_have_text(fitted)
    editor.click(x, y)

    editor.press("0")
    expect(zoom).to_have_text(fitted)
    editor.press("m")
    editor.drag((x, y), (x + 10, y + 5))
    editor.press("q")
    editor.click(x + 12, y + 5)
    points = editor.saved_prompts(0)[0]["points"]
    assert [(point["x"], point["y"]) for point in points] == [(x, y), (x + 2, y)]


@pytest.mark.parametrize("at_once", [True, False])
def test_the_snapping_brush_stops_at_the_objects_edge(editor, truth, at_once):
    rows, columns = np.nonzero(truth[0] == 1)
    x = middle(truth[0] == 1)[0]
    top, bottom = rows[columns == x][[2, -3]]
    held = []
    editor.page.route("**/superpixels*", lambda route: held.append(route), times=1)
    with editor.page.expect_request("**/superpixels*"):
        editor.press("[", "k")
    if not at_once:
        editor.page.wait_for_timeout(100)
        with editor.page.expect_event("requestfinished", lambda r: "superpixels" in r.url):
            held[0].continue_()
    editor.drag((x, top), (x, bottom))
    painted = editor.saved_labels(0) == 1
    assert painted[top : bottom + 1, x].all()
    assert (truth[0][painted] == 1).mean() > 0.9
    assert painted.sum() > 0.3 * len(rows)


def test_polygons_add_and_erase_and_one_left_unfinished_is_kept(editor):
    editor.press("p")
    for corner in (10, 10), (70, 10), (150, 100):
        editor.click(*corner)
    editor.press("Backspace")
    for corner in (70, 60), (10, 60), (10, 10):
        editor.click(*corner)
    editor.click(30, 30, button="right")
    editor.click(50, 30)
    editor.click(50, 50)
    editor.press("f")
    editor.expect_frame(1)
    expected = (ROWS > 10) & (ROWS < 60) & (COLUMNS > 10) & (COLUMNS < 70)
    expected &= ~((ROWS > 30) & (COLUMNS < 50) & (COLUMNS > ROWS))
    wrong = ((editor.saved_labels(0) == 1) ^ expected).astype(np.uint8)
    assert not cv2.erode(wrong, np.ones((2, 2), np.uint8)).any()


def test_holes_are_filled_and_specks_removed_but_a_protected_object_is_left_alone(editor):
    labels = np.zeros((120, 160), np.uint8)
    labels[10:70, 10:70] = labels[100:103, 100:103] = 1
    labels[20:30, 20:30], labels[40:50, 40:50] = 0, 2
    bare = editor.colour_at(15, 15)
    editor.api.put(f"{editor.session}/keyframes/0", content=write_labels(labels))
    eventually(lambda: (editor.colour_at(15, 15) != bare).any())
    editor.press("Shift+P", "j", "Shift+J", "b")
    editor.click(45, 45)
    labels[20:30, 20:30], labels[100:103, 100:103] = 1, 0
    assert np.array_equal(editor.saved_labels(0), labels)
    editor.press("Shift+P")
    editor.click(45, 45)
    assert editor.saved_labels(0)[45, 45] == 1


def test_keys_alone_can_draw_a_box(editor):
    editor.press(
        "w", "Shift+ArrowUp", "Enter", *["Shift+ArrowRight", "Shift+ArrowDown"] * 8, "Enter"
    )
    x0, y0, x1, y1 = editor.saved_prompts(0)[0]["box"]
    assert (x0, y0) == (80, 60)
    assert min(x1 - x0, y1 - y0) >= 32 / editor.scale - 1


def test_a_pen_paints_and_its_other_end_erases_while_a_touchpad_pans(editor):
    tools = editor.page.context.new_cdp_session(editor.page)
    editor.press("b")
    for kind, place in ("mousePressed", 30), ("mouseMoved", 130), ("mouseReleased", 130):
        x, y = editor.on_page(place, 60)
        pen = {"x": x, "y": y, "button": "left", "clickCount": 1, "pointerType": "pen"}
        tools.send("Input.dispatchMouseEvent", {"type": kind, **pen})
    editor.page.mouse.wheel(round(20 * editor.scale), 0)
    editor.pixels()
    x, y = editor.on_page(60, 60)
    for kind in "pointerdown", "pointerup":  # Chromium's protocol has no eraser.
        end = {"clientX": x, "clientY": y, "button": 5, "pointerId": 1, "pointerType": "pen"}
        editor.page.locator("canvas.overlay").dispatch_event(kind, end)
    assert editor.saved_labels(0)[60, [60, 80, 100]].tolist() == [1, 0, 1]


def test_how_things_look_can_be_changed_and_the_bare_frame_seen(tracked, truth):
    editor, inside = tracked, middle(truth[5] == 2)
    editor.go_to(5)
    filled = editor.pixels()
    editor.page.keyboard.down("z")
    bare, plain = editor.pixels(), editor.colour_at(*inside)
    editor.page.keyboard.up("z")
    assert np.array_equal(editor.pixels(), filled)
    assert (editor.colour_at(*inside) != plain).any()

    editor.press("Shift+O")
    outlined = editor.pixels()
    assert (editor.colour_at(*inside) == plain).all()
    assert not np.array_equal(outlined, bare)
    editor.press("u")
    eventually(lambda: not np.array_equal(editor.pixels(), outlined))
    editor.press("h", "2", "h")
    assert np.array_equal(editor.pixels(), bare)

    editor.button("Opacity, brightness and contrast").click()
    editor.page.get_by_role("slider", name="Brightness").fill("0.5")
    assert np.abs(editor.colour_at(*inside) - plain / 2).max() <= 1
