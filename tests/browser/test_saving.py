import re

import numpy as np
import pytest
from playwright.sync_api import expect

from rotowalk.formats.mask_png import write_labels
from tests.browser.editor import middle

DROPPED = "net::ERR_"


def test_a_reload_keeps_the_frame_the_work_and_its_undo(editor, truth):
    editor.press("v")
    editor.expect_frame(10)
    editor.click(*middle(truth[10] == 1))
    editor.press("F2")
    editor.page.keyboard.type("red one\n")
    editor.wait_until_saved()
    expect(editor.page).to_have_url(re.compile("/frames/10$"))
    before = editor.pixels()

    editor.page.reload()
    editor.expect_frame(10)
    objects = editor.page.get_by_role("list", name="Objects")
    expect(objects).to_contain_text("red oneKeyframe")
    assert np.array_equal(editor.pixels(), before)
    editor.press("Control+z")
    expect(objects).to_contain_text("Object 1")


def test_edits_made_while_the_server_is_away_arrive_in_order(editor, truth, expected_errors):
    expected_errors.append(DROPPED)
    x, y = middle(truth[0] == 1)
    editor.press("f")
    editor.expect_frame(1)
    editor.page.context.set_offline(True)
    editor.press("b")
    editor.click(20, 100)
    editor.click(60, 100)
    editor.press("d", "q")
    editor.expect_frame(0)
    for dx in (-3, 0, 3):
        editor.click(x + dx, y)
    expect(editor.status).to_have_text("5 edits not saved yet")

    with editor.page.expect_event("dialog") as warning:
        editor.page.evaluate("setTimeout(() => location.reload())")
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()

    editor.page.context.set_offline(False)
    assert [point["x"] for point in editor.saved_prompts(0)[0]["points"]] == [x - 3, x, x + 3]
    assert editor.saved_labels(1)[100, [20, 40, 60]].tolist() == [1, 0, 1]


def test_an_edit_whose_answer_is_lost_is_made_once(editor, truth, expected_errors):
    expected_errors.append(DROPPED)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    editor.page.route("**/prompts", lose_the_answer, times=1)
    editor.click(*middle(truth[0] == 1))
    assert len(editor.saved_prompts(0)[0]["points"]) == 1
    assert editor.get(editor.session)["revision"] == 1


@pytest.mark.parametrize(("answer", "mine"), [("Keep theirs", 0), ("Apply mine", 1)])
def test_an_edit_from_elsewhere_is_a_conflict_to_decide(editor, expected_errors, answer, mine):
    expected_errors += [DROPPED, "status of 412"]
    editor.page.context.set_offline(True)
    # The first edit does not conflict, and saving it must not hide the conflict of the second.
    editor.press("F2")
    editor.page.keyboard.type("mine\n")
    editor.press("n", "b")
    editor.click(20, 100)
    expect(editor.status).to_contain_text("not saved")
    theirs = np.zeros((120, 160), np.uint8)
    theirs[10:30, 10:30] = 2
    editor.api.put(f"{editor.session}/objects/2", json={"name": "theirs"})
    editor.api.put(f"{editor.session}/keyframes/0", content=write_labels(theirs))
    editor.page.context.set_offline(False)

    dialog = editor.page.get_by_role("alertdialog")
    dialog.get_by_role("button", name="Keep theirs").click()
    expect(dialog).to_contain_text("“theirs” on frame 0")
    editor.press("Escape")
    dialog.get_by_role("button", name=answer).click()
    labels = editor.saved_labels(0)
    assert (labels[20, 20], labels[100, 20]) == (2, 2 * mine)
    assert [each["name"] for each in editor.saved_objects()] == ["mine", "theirs"]


def test_leaving_for_the_library_right_after_a_click_keeps_it(editor, truth):
    editor.click(*middle(truth[0] == 1))
    editor.page.get_by_role("link", name="Videos").click()
    editor.page.get_by_role("link", name="clip.mp4").click()
    expect(editor.page.get_by_role("list", name="Objects")).to_contain_text("Keyframe")
    assert editor.session in editor.page.url


def test_edits_outlast_a_closed_tab_and_an_expired_sign_in(editor, new_page, site, expected_errors):
    expected_errors += ["status of 401", "status of 422"]  # The second tab's key is used up.
    context = editor.page.context
    context.clear_cookies()
    editor.press("b")
    editor.click(20, 100)
    editor.press("q")
    editor.click(60, 40)
    expect(editor.status).to_have_text("2 edits not saved yet")
    editor.page.close()

    page = new_page(context)
    page.goto(site.url)
    expect(page.get_by_role("main")).to_contain_text("2 edits will be saved once you are signed in")
    new_page(context).goto(site.sign_in_link)
    for each in context.pages:
        each.wait_for_function("() => !Object.keys(localStorage).some((k) => k.includes('edit.'))")

    # Both tabs have sent both edits.
    assert editor.get(editor.session)["revision"] == 2
    assert len(editor.get(f"{editor.session}/keyframes/0")["items"][0]["points"]) == 1


def test_saving_a_new_name_does_not_hide_the_conflict_of_a_later_clear(editor, expected_errors):
    expected_errors += [DROPPED, "status of 412"]
    editor.press("b")
    editor.click(20, 100)
    editor.wait_until_saved()
    editor.page.context.set_offline(True)
    editor.press("F2")
    editor.page.keyboard.type("mine\n")
    editor.press("a", "v", "a", "Delete")
    expect(editor.status).to_have_text("2 edits not saved yet")
    editor.api.put(f"{editor.session}/keyframes/5", content=write_labels(np.ones((120, 160), "u1")))
    editor.page.context.set_offline(False)

    editor.page.get_by_role("alertdialog").get_by_role("button", name="Keep theirs").click()
    assert [(o["name"], o["keyframes"]) for o in editor.saved_objects()] == [("mine", [0, 5])]
