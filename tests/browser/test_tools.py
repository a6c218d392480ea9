import base64

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.editor import iou, middle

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


def test_painting_a_covered_object_keeps_its_hidden_pixels(editor):
    editor.press("b")
    editor.drag((30, 60), (130, 60))
    editor.press("n")
    editor.click(80, 60)
    editor.press("1")
    editor.click(20, 20)
    editor.page.get_by_role("button", name="2 Object 2").hover()
    editor.page.get_by_role("button", name="Delete Object 2").click()
    assert (editor.saved_labels(0) == 1)[band(60, 30, 130, 9.5)].all()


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


@pytest.mark.parametrize("row_filter", ["NONE", "SUB", "UP", "AVG", "PAETH"])
def test_a_png_of_any_row_filter_gives_its_exact_numbers(library, row_filter):
    numbers = np.random.default_rng(0).integers(0, 256, (90, 131), np.uint8)
    option = [cv2.IMWRITE_PNG_FILTER, getattr(cv2, f"IMWRITE_PNG_FILTER_{row_filter}")]
    png = cv2.imencode(".png", numbers, option)[1]
    png[25] = 3  # OpenCV writes no palettes, but grey rows are laid out like indexed ones.
    values = library().evaluate(
        """async (text) => {
            const { readIndexedPng } = await import("./static/masks/png.js");
            const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
            return [...(await readIndexedPng(bytes.buffer)).values];
        }""",
        base64.b64encode(png.tobytes()).decode(),
    )
    assert values == numbers.ravel().tolist()
