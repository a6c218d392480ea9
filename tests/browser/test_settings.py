from playwright.sync_api import expect

from tests.browser.editor import iou, middle


def test_new_settings_make_the_masks_stale_and_outlast_a_reload(editor, truth):
    page = editor.page
    editor.click(*middle(truth[0] == 1))
    editor.track()

    page.get_by_role("button", name="Tracking settings").click()
    dialog = page.get_by_role("dialog", name="Tracking settings")
    expect(dialog.get_by_role("radio", name="focus")).to_be_checked()
    expect(dialog.get_by_role("button", name="Apply")).to_be_disabled()
    dialog.get_by_role("radio", name="Fast", exact=True).check()
    dialog.get_by_role("checkbox", name="Refine").check()
    dialog.get_by_role("button", name="Apply").click()

    expect(page.locator(".lane .stale")).to_have_count(1)
    session = editor.get(editor.session)
    assert (session["quality"], session["refine"]) == ("fast", True)
    assert session["objects"][0]["keyframes"] == [0]
    editor.track()
    assert iou(editor.saved_labels(20) == 1, truth[20] == 1) > 0.9

    page.reload()
    editor.expect_frame(0)
    editor.press(",")
    expect(dialog.get_by_role("checkbox", name="Refine")).to_be_checked()
    expect(dialog.get_by_role("radio", name="Fast", exact=True)).to_be_checked()
