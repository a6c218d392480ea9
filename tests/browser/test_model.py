from playwright.sync_api import expect

from tests.browser.editor import Editor, client_of, iou, middle
from tests.clips import write_video
from tests.processes import serving


def test_the_download_shows_its_progress_and_a_click_made_meanwhile_is_kept(
    hub, new_page, shapes, tmp_path
):
    hub.flowing.clear()
    with serving(tmp_path / "data") as site, client_of(site) as api:
        api.post(
            "/videos?name=clip", content=write_video(tmp_path / "a.mp4", shapes[0]).read_bytes()
        )
        page = new_page()
        page.goto(site.sign_in_link)
        page.get_by_role("link", name="clip").click()
        editor, notice = Editor(page, api), page.locator("rw-model-download")
        expect(notice).to_contain_text("of 155 MB")
        editor.click(*middle(shapes[1][0] == 1))
        expect(editor.status).to_have_text("Saving…")

        hub.flowing.set()

        assert iou(editor.saved_labels(0) == 1, shapes[1][0] == 1) > 0.9
        expect(notice).to_be_hidden()
        page.close()


def test_the_server_is_told_of_the_frame_that_a_person_rests_on(editor):
    def about_frame_2(request):
        return request.url.endswith("/anticipate") and request.post_data_json["frame"] == 2

    with editor.page.expect_request(about_frame_2) as told:
        editor.press("ArrowRight", "ArrowRight")
    assert told.value.response().status == 204
