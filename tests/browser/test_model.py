from playwright.sync_api import expect

from tests.browser.editor import Editor, client_of, iou, middle
from tests.clips import write_video
from tests.processes import eventually, serving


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
    told = []

    def note(route):
        response = route.fetch()
        told.append((route.request.post_data_json["frame"], response.status))
        route.fulfill(response=response)

    editor.page.route("**/anticipate", note)
    editor.page.mouse.move(*editor.on_page(9, 9))
    editor.press("ArrowRight", "ArrowRight")
    eventually(lambda: editor.page.wait_for_timeout(50) or (2, 204) in told)
    editor.page.unroute_all(behavior="ignoreErrors")
