from playwright.sync_api import expect

from tests.browser.editor import serious


def test_axe_finds_nothing_serious_in_the_editor_the_library_or_the_trash(tracked):
    editor, page = tracked, tracked.page
    editor.press("s", "b", "a", "f", "ArrowUp")
    expect(page.locator("rw-callout")).to_be_hidden()
    assert serious(page) == []
    editor.open_tab("Details")
    editor.button("Opacity, brightness and contrast").click()
    assert serious(page) == []
    editor.open_tab("Path")
    expect(page.get_by_role("img", name="The path of")).to_be_visible()
    assert serious(page) == []

    for key in "F1", ",", "Control+e":
        editor.press(key)
        expect(page.get_by_role("dialog")).to_be_visible()
        page.evaluate("document.querySelector('details')?.toggleAttribute('open')")
        assert serious(page) == []
        editor.press("Escape")

    page.get_by_role("link", name="Videos").click()
    expect(page.get_by_text("Tracked · quality")).to_be_visible()
    assert serious(page) == []
    page.get_by_role("button", name="Delete clip.mp4").click()
    expect(page.get_by_text("Drop a video here")).to_be_visible()
    assert serious(page) == []
    page.get_by_role("link", name="Trash").click()
    expect(page.get_by_role("button", name="Restore")).to_be_visible()
    assert serious(page) == []

    page.evaluate("document.body.append(document.createElement('button'))")
    assert [rule for rule, *_ in serious(page)] == ["button-name"]
