import pytest
from playwright.sync_api import expect

from tests.browser.editor import Editor

MARKUP = "<img src=x onerror=alert(1)><b>&amp;"


@pytest.mark.parametrize(
    ("link", "heading"),
    [("", "Sign in to Rotowalk"), ("#sign-in=wrong", "That sign-in link has expired")],
)
def test_a_stranger_is_told_how_to_sign_in(new_page, site, expected_errors, link, heading):
    expected_errors.append("status of 401")
    page = new_page()
    page.goto(f"{site.url}/{link}")
    expect(page.get_by_role("heading")).to_have_text(heading)
    expect(page.get_by_role("main")).to_contain_text(f"rotowalk token --link --url {site.url}")
    assert "sign-in" not in page.url


def test_an_empty_library_offers_the_demo_clip(library, api):
    page = library()
    page.get_by_role("button", name="Try the demo clip").click()
    assert Editor(page, api).pixels()[..., :3].std() > 10


def test_a_dropped_file_that_is_no_video_shows_why_and_can_be_deleted(library, api):
    page = library()
    files = page.evaluate_handle(
        """() => {
            const files = new DataTransfer();
            files.items.add(new File(["Buy milk."], "notes.mp4"));
            return files;
        }"""
    )
    page.get_by_text("Drop a video here").dispatch_event("drop", {"dataTransfer": files})
    card = page.get_by_role("list", name="Videos").get_by_role("listitem")
    expect(card).to_have_attribute("data-status", "failed")
    [video] = api.get("/videos").json()["items"]
    expect(card).to_contain_text(video["error"], ignore_case=True)

    for answer, left in [("Cancel", 1), ("Delete", 0)]:
        page.get_by_role("button", name="Delete notes.mp4").click()
        page.get_by_role("dialog").get_by_role("button", name=answer).click()
        expect(card).to_have_count(left)
        assert len(api.get("/videos").json()["items"]) == left


def test_names_that_hold_html_stay_text(edit, shapes):
    editor = edit(shapes[0], name=f"{MARKUP}.mp4")
    page = editor.page
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{MARKUP}.mp4")
    editor.press("F2")
    page.keyboard.type(f"{MARKUP}\n")
    assert editor.saved_objects()[0]["name"] == MARKUP
    expect(page.get_by_text(MARKUP, exact=True)).to_have_count(3)
    expect(page.locator("b, img[src=x]")).to_have_count(0)

    page.get_by_role("link", name="Videos").click()
    page.get_by_role("button", name=f"Delete {MARKUP}").click()
    expect(page.get_by_role("dialog")).to_contain_text(MARKUP)
    expect(page.locator("b, img[src=x]")).to_have_count(0)


def test_a_link_to_a_deleted_session_leads_back_to_the_library(library, site, expected_errors):
    expected_errors.append("status of 404")
    page = library()
    page.goto(f"{site.url}/#/sessions/gone/frames/3")
    page.get_by_role("link", name="Go to the library").click()
    expect(page.get_by_role("heading", name="Videos")).to_be_visible()
