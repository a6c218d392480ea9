"""Two people, from an invitation to an approval."""

from playwright.sync_api import expect

from tests.browser.editor import Editor, middle, serious
from tests.clips import write_video

MARKUP = "<img src=x onerror=alert(1)>"


def test_an_invited_annotator_is_sent_back_and_then_approved(
    library, new_page, api, shapes, tmp_path, expected_errors
):
    expected_errors.append("status of 401")
    (images, truth), admin = shapes, library()
    admin.get_by_role("link", name="Project").click()
    admin.get_by_role("button", name="New project").click()
    admin.get_by_role("dialog").get_by_label("Name").fill("Flies")
    admin.keyboard.press("Enter")
    admin.locator("input[type=file]").set_input_files(
        write_video(tmp_path / "clip.mp4", images[:6])
    )
    expect(admin.get_by_text("6 frames")).to_be_visible()
    (video,) = api.get("/videos").json()["items"]
    api.post("/sessions", json={"video_id": video["id"], "engine": "walkers"})
    admin.get_by_role("link", name="Project").click()
    admin.get_by_role("button", name="Make a link").click()
    link = admin.get_by_role("textbox", name="Invitation link").input_value()
    admin.keyboard.press("Escape")
    assert serious(admin) == []

    page = new_page()
    page.goto(link)
    expect(page.get_by_role("heading")).to_have_text("Join Flies as an annotator")
    assert serious(page) == []
    page.get_by_label("Name").fill(MARKUP)
    page.get_by_label("Password").fill("a long password")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Next task").click()
    annotator = Editor(page, api)
    annotator.click(*middle(truth[0] == 1))
    annotator.track()
    annotator.button("Submit").click()
    expect(annotator.button("Withdraw")).to_be_visible()
    annotator.click(5, 5)
    expect(page.get_by_role("alert")).to_contain_text("The session is submitted")

    admin.get_by_role("link", name="Library").click()
    admin.get_by_role("button", name="Next task").click()
    reviewer = Editor(admin, api)
    reviewer.go_to(4)
    expect(reviewer.canvas).to_have_accessible_name("Frame 4")
    reviewer.press("Shift+C")
    reviewer.click(100, 90)
    admin.get_by_role("textbox", name="Comment").fill(MARKUP)
    reviewer.press("Enter")
    expect(admin.get_by_role("list", name="Comments")).to_contain_text(MARKUP)
    assert serious(admin) == []
    comments = admin.get_by_role("tab", name="Comments")
    expect(comments).to_have_accessible_description("1 open comment")
    reviewer.button("Send back").click()
    expect(admin.locator("rw-workflow")).to_contain_text("Sent back")

    page.get_by_role("link", name="Videos").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    page.get_by_label("Name").fill(MARKUP.upper())
    page.get_by_label("Password").fill("a long password")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Next task").click()
    annotator.expect_frame(4)
    page.get_by_label("Comment 1 is resolved").check()
    annotator.press("y")
    annotator.open_tab("History")
    expect(page.get_by_role("list", name="History")).to_contain_text("Confirmed object 1, frame 4")
    assert serious(page) == []
    annotator.button("Go back to revision 2").click()
    assert annotator.saved_objects()[0]["keyframes"] == [0]
    annotator.button("Submit").click()
    reviewer.button("Approve").click()
    expect(page.locator("rw-workflow")).to_contain_text("Approved")

    admin.get_by_role("link", name="Videos").click()
    admin.get_by_role("link", name="Dashboard").click()
    expect(admin.get_by_role("table", name="People")).to_contain_text(f"{MARKUP}0001")
    assert serious(admin) == []
    admin.get_by_role("button", name="Sign out").click()
    expect(admin.get_by_role("dialog")).to_contain_text("You have no password")
    admin.get_by_role("button", name="Cancel").click()
    admin.get_by_role("link", name="Owner").click()
    admin.get_by_label("What it is for").fill("a script")
    admin.keyboard.press("Enter")
    assert admin.get_by_role("textbox", name="Your token").input_value().startswith("rw_")
    assert serious(admin) == []
