import pytest
from playwright.sync_api import expect

from tests.browser.editor import Editor, middle

MARKUP = "<img src=x onerror=alert(1)><b>&amp;"

ANSWER = """async () => {
    const { state, until } = await import("./static/store.js");
    const { suggestionHere } = await import("./static/editor/review.js");
    await until(["shown", "suggestion"], suggestionHere);
    const place = [state.session.id, state.shown.frame];
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "y", bubbles: true }));
    return place;
}"""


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

    page.get_by_role("button", name="Delete notes.mp4").click()
    page.get_by_role("link", name="Trash").click()
    for answer, left in [("Cancel", 1), ("Delete", 0)]:
        page.get_by_role("button", name="Delete for good").click()
        page.get_by_role("dialog").get_by_role("button", name=answer).click()
        expect(page.get_by_role("list", name="Trash").get_by_role("listitem")).to_have_count(left)
        assert len(api.get("/trash").json()["items"]) == left


def test_videos_are_renamed_found_deleted_and_brought_back(library, add_video, shapes):
    for name in "a.mp4", "b.mp4":
        add_video(shapes[0][:2], name)
    page = library()
    names = page.get_by_role("list", name="Videos").get_by_role("link")
    page.get_by_role("button", name="Rename a.mp4").click()
    page.keyboard.type("Trial 7\n")
    expect(names).to_have_text(["b.mp4", "Trial 7"])
    page.get_by_role("searchbox").fill("trial")
    expect(names).to_have_text(["Trial 7"])

    page.get_by_role("button", name="Delete Trial 7").click()
    expect(page.get_by_role("main")).to_contain_text("No video\u2019s name has “trial”")
    page.get_by_role("button", name="Undo").click()
    expect(names).to_have_text(["Trial 7"])


def test_a_deleted_session_comes_back_from_the_trash_beside_a_new_one(editor):
    page = editor.page
    editor.press("b")
    editor.click(50, 50)
    editor.press(",")
    page.get_by_role("button", name="Delete this session").click()
    expect(page.get_by_role("list", name="Videos")).to_contain_text("Not started")
    page.get_by_role("link", name="clip.mp4").click()
    expect(page.get_by_role("list", name="Objects")).to_contain_text("Not marked")

    page.goto(page.url.partition("#")[0] + "#/trash")
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_role("main")).to_contain_text("The trash is empty")
    page.go_back()
    page.get_by_role("combobox", name="Session").select_option(index=1)
    expect(page.get_by_role("list", name="Objects")).to_contain_text("Keyframe")


def test_a_batch_is_clicked_in_turn_tracked_together_and_reviewed_as_one(edit, add_video, shapes):
    images, truth = shapes
    add_video(images, "first.mp4", "walkers")
    editor = edit(images, "second.mp4", "walkers")
    page, heading = editor.page, editor.page.get_by_role("heading", level=1)
    editor.click(*middle(truth[0] == 1))
    editor.press("PageDown")
    expect(heading).to_have_text("first.mp4")
    Editor(page, editor.api).click(*middle(truth[0] == 2))
    page.get_by_role("link", name="Videos").click()
    expect(page.get_by_text("Ready to track")).to_have_count(2)
    page.get_by_role("button", name="Track all").click()
    expect(page.get_by_text("Tracked · quality")).to_have_count(2)

    queue = editor.get("/suggestions")["items"]
    assert {each["video_name"] for each in queue} == {"first.mp4", "second.mp4"}
    page.get_by_role("button", name="Review all").click()
    confirmed = []
    while len({session for session, _ in confirmed}) < 2:
        confirmed.append(page.evaluate(ANSWER))
    editor.wait_until_saved()
    assert confirmed[0] == [queue[0]["session_id"], queue[0]["frame"]]
    for session, frame in confirmed:
        assert frame in editor.get(f"/sessions/{session}")["objects"][0]["keyframes"]


def test_names_that_hold_html_stay_text(edit, shapes):
    editor = edit(shapes[0], name=f"{MARKUP}.mp4")
    page = editor.page
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{MARKUP}.mp4")
    editor.press("F2")
    page.keyboard.type(f"{MARKUP}\n")
    assert editor.saved_objects()[0]["name"] == MARKUP
    expect(page.get_by_text(MARKUP, exact=True)).to_have_count(3)
    editor.open_tab("Details")
    for label in "Class", "Attribute":
        page.get_by_label(label, exact=True).fill(MARKUP)
        editor.press("Enter")
    assert editor.saved_objects()[0]["attributes"] == {MARKUP: "true"}
    expect(page.get_by_role("list", name="Attributes")).to_have_text(MARKUP)
    expect(page.locator("b, img[src=x]")).to_have_count(0)

    page.get_by_role("link", name="Videos").click()
    page.get_by_role("button", name=f"Delete {MARKUP}").click()
    page.get_by_role("link", name="Trash").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_role("dialog")).to_contain_text(MARKUP)
    expect(page.locator("b, img[src=x]")).to_have_count(0)


def test_a_link_to_a_deleted_session_leads_back_to_the_library(library, site, expected_errors):
    expected_errors.append("status of 404")
    page = library()
    page.goto(f"{site.url}/#/sessions/gone/frames/3")
    page.get_by_role("link", name="Go to the library").click()
    expect(page.get_by_role("heading", name="Videos")).to_be_visible()
