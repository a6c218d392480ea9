from playwright.sync_api import expect

from tests.browser.editor import iou, middle


def test_new_settings_make_the_masks_stale_and_outlast_a_reload(edit, shapes, truth):
    editor = edit(shapes[0], engine="walkers")
    page = editor.page
    editor.click(*middle(truth[0] == 1))
    editor.track()

    page.get_by_role("button", name="Tracking settings").click()
    dialog = page.get_by_role("dialog", name="Tracking settings")
    dialog.get_by_text("Advanced").click()
    expect(dialog.get_by_role("radio", name="walkers")).to_be_checked()
    expect(dialog.get_by_role("button", name="Apply")).to_be_disabled()
    dialog.get_by_role("radio", name="Balanced").check()
    dialog.get_by_role("checkbox", name="Refine").check()
    dialog.get_by_role("button", name="Apply").click()

    editor.expect_lane("23 stale")
    session = editor.get(editor.session)
    assert (session["quality"], session["refine"]) == ("balanced", True)
    assert session["objects"][0]["keyframes"] == [0]
    editor.track()
    assert iou(editor.saved_labels(20) == 1, truth[20] == 1) > 0.9

    page.reload()
    editor.expect_frame(0)
    editor.press(",")
    dialog.get_by_text("Advanced").click()
    expect(dialog.get_by_role("checkbox", name="Refine")).to_be_checked()
    expect(dialog.get_by_role("radio", name="Balanced")).to_be_checked()


def test_the_editor_keeps_to_the_frames_that_the_session_covers(editor, truth):
    editor.press(",")
    dialog = editor.page.get_by_role("dialog", name="Tracking settings")
    for name, value in ("First", 4), ("Last", 20), ("Every", 5):
        dialog.get_by_role("spinbutton", name=name).fill(str(value))
    dialog.get_by_role("button", name="Apply").click()
    editor.expect_frame(4)
    for key, frame in ("f", 9), ("End", 19), ("f", 19), ("d", 14):
        editor.press(key)
        editor.expect_frame(frame)

    editor.click(*middle(truth[14] == 1))
    editor.track()
    assert editor.get(editor.session)["job"]["total"] == 3
    expect(editor.page.get_by_role("button", name="Export")).to_contain_class("primary")
