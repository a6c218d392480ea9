import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from rotowalk.formats.mask_png import write_labels
from tests.clips import numbered_frames, read_number

FRAMES = 40
CELL = 4
"""Frame n has its mask in the n-th cell of this width along the bottom."""

RECORD = """(canvas, rows) => {
    window.refreshes = [];
    const record = () => {
        const lines = [canvas, canvas.nextSibling].map((layer, place) => [
            ...layer.getContext("2d").getImageData(...rows[place], 1).data,
        ]);
        refreshes.push([Number(document.getElementById("frame-number").value), ...lines]);
        requestAnimationFrame(record);
    };
    record();
}"""


@pytest.fixture
def editor(edit):
    return edit(numbered_frames(FRAMES))


def number_on_screen(editor):
    x, y = editor.corner
    width, height = (np.array([160, 120]) * editor.scale).astype(int)
    return read_number(editor.pixels()[y : y + height, x : x + width, :3])


def test_keys_and_the_counter_go_to_exact_frames(editor):
    for keys, frame in [
        (["f", "ArrowRight", "f"], 3),
        (["v", "v", "d"], 22),
        (["c", "ArrowLeft"], 11),
        (["End", "f"], 39),
        (["g", "1", "7", "Enter"], 17),
        (["Home", "d"], 0),
    ]:
        editor.press(*keys)
        editor.expect_frame(frame)
        assert number_on_screen(editor) == frame


def test_keys_go_from_keyframe_to_keyframe(editor):
    editor.press("v")
    editor.expect_frame(10)
    editor.press("o", "v", "v")
    editor.expect_frame(30)
    editor.press("o")
    editor.wait_until_saved()
    for key, frame in [("e", 10), ("r", 30)]:
        editor.press(key)
        editor.expect_frame(frame)


def test_picture_mask_and_counter_agree_while_scrubbing_and_playing(editor):
    for frame in range(FRAMES):
        labels = np.zeros((120, 160), np.uint8)
        labels[90:110, CELL * frame : CELL * (frame + 1)] = 1
        path = f"{editor.session}/keyframes/{frame}"
        editor.api.put(path, content=write_labels(labels)).raise_for_status()
    editor.page.reload()
    editor.expect_lane(f"{FRAMES} keyframes")
    expect(editor.canvas).to_have_accessible_name("Frame 0")
    cells = [int(editor.corner[0]), int(editor.on_canvas(0, 100)[1]), int(160 * editor.scale)]
    editor.canvas.evaluate(RECORD, [[0, 20, 160], cells])

    ruler = editor.page.get_by_role("slider", name="Timeline").bounding_box()
    mouse, y = editor.page.mouse, ruler["y"] + 10
    mouse.move(ruler["x"] + 1, y)
    mouse.down()
    for frame in (37, 2, 25, 5):
        mouse.move(ruler["x"] + ruler["width"] * (frame + 0.5) / FRAMES, y, steps=6)
    mouse.up()
    editor.expect_frame(5)
    editor.press("Space")
    editor.expect_frame(FRAMES - 1)
    expect(editor.button("Play or pause")).to_have_attribute("aria-pressed", "false")
    once = editor.page.evaluate("refreshes.length")
    editor.press(">", ">", "Space")
    editor.page.wait_for_function(f"() => refreshes.slice({once}).some(([n]) => n > 20 && n < 39)")
    editor.expect_frame(FRAMES - 1)

    seen = []
    for counter, bits, cells in editor.page.evaluate("refreshes"):
        red, green, _, _ = np.reshape(cells, (-1, 4)).T
        orange = np.flatnonzero(red > green)
        assert read_number(np.reshape(bits, (1, -1, 4))[..., :3]) == counter
        assert int(np.median(orange) / editor.scale / CELL) == counter
        seen.append(counter)
    assert set(seen[:once]) >= set(range(5, FRAMES - 1))
    assert set(seen[once:]) <= {*range(0, FRAMES, 4), FRAMES - 1}


def test_a_slow_answer_for_an_earlier_frame_does_not_win(editor):
    held = []
    editor.page.route(re.compile(r"/frames/10\?"), lambda route: held.append(route))
    with editor.page.expect_request(re.compile(r"/frames/10\?")):
        editor.press("v")
    editor.press("v")
    assert number_on_screen(editor) == int(editor.counter.input_value())
    held[0].continue_()
    editor.expect_frame(20)
    assert number_on_screen(editor) == 20


def test_the_frame_cache_lets_go_of_what_was_used_least_recently(library):
    loaded, released = library().evaluate(
        """async () => {
            const { Recent } = await import("./static/editor/recent.js");
            const [loaded, released] = [[], []];
            const load = async (key) => (loaded.push(key), key);
            const cache = new Recent(load, () => 2, (key) => released.push(key));
            for (const key of [1, 2, 1, 3, 1, 2]) await cache.get(key);
            return [loaded, released];
        }"""
    )
    assert (loaded, released) == ([1, 2, 3, 2], [2, 3])


def test_the_guide_lists_every_key_of_the_help(editor):
    editor.press("F1")
    keys = editor.page.get_by_role("dialog", name="Keys").locator("kbd").all_inner_texts()
    guide = (Path(__file__).parents[2] / "docs" / "editor.md").read_text(encoding="utf-8")
    assert len(keys) > 30
    assert [key for key in keys if f"`{key}`" not in guide] == []
