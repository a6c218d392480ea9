import re

import pytest
from playwright.sync_api import expect, sync_playwright

from rotowalk.formats.mask_png import write_labels
from tests.browser.editor import Editor, client_of
from tests.clips import moving_shapes, write_video
from tests.needs import need
from tests.processes import PATIENCE, eventually, serving

SCREEN = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}
"""Without transitions, so that no colour is read halfway through one."""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        expect.set_options(timeout=PATIENCE * 1000)
        yield playwright.chromium.launch(executable_path=need("chromium-headless-shell"))


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    need("chromium-headless-shell")
    with serving(tmp_path_factory.mktemp("data")) as service:
        yield service


@pytest.fixture
def api(site):
    """A client of a service whose library starts out empty."""
    with client_of(site) as client:
        for video in client.get("/videos").json()["items"]:
            client.delete(f"/videos/{video['id']}").raise_for_status()
        for item in client.get("/trash").json()["items"]:
            client.delete(f"/trash/{item['id']}").raise_for_status()
        yield client


@pytest.fixture
def expected_errors():
    """Patterns of the console errors that a test provokes. Any other fails it."""
    return []


@pytest.fixture
def new_page(browser, expected_errors):
    """Opens a page, by default in a browser profile of its own."""
    errors, pages = [], []

    def open_page(context=None, **options):
        context = context or browser.new_context(**SCREEN, **options)
        page = context.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert [e for e in errors if not any(re.search(known, e) for known in expected_errors)] == []


@pytest.fixture
def library(new_page, site, api):
    """Opens the library, signed in."""

    def open_library(**options):
        page = new_page(**options)
        page.goto(site.sign_in_link)
        expect(page.get_by_role("heading", name="Videos")).to_be_visible()
        return page

    return open_library


@pytest.fixture
def add_video(api, tmp_path):
    """Puts a video of these images in the library, with a session that is quick to track."""

    def add(images, name="clip.mp4", engine=None):
        content = write_video(tmp_path / "clip.mp4", images, options={"crf": "12"}).read_bytes()
        video = api.post("/videos", params={"name": name}, content=content).json()
        eventually(lambda: api.get(f"/videos/{video['id']}").json()["status"] != "processing")
        session = {"video_id": video["id"], "engine": engine, "quality": "fast"}
        api.post("/sessions", json=session).raise_for_status()

    return add


@pytest.fixture
def edit(library, api, add_video):
    """Opens the editor on a video of these images."""

    def open_editor(images, name="clip.mp4", engine=None, **options):
        add_video(images, name, engine)
        page = library(**options)
        page.get_by_role("link", name=name).click()
        return Editor(page, api)

    return open_editor


@pytest.fixture(scope="package")
def shapes():
    """(images, labels) of two objects."""
    return moving_shapes(objects=2)


@pytest.fixture
def truth(shapes):
    return shapes[1]


@pytest.fixture
def editor(edit, shapes):
    return edit(shapes[0])


@pytest.fixture
def tracked(edit, shapes, truth):
    """The editor, with both objects tracked from frame 0 by the engine that is quickest here."""
    editor = edit(shapes[0], engine="walkers")
    editor.api.put(f"{editor.session}/keyframes/0", content=write_labels(truth[0]))
    editor.page.reload()
    editor.expect_lane("1 keyframe", 2)
    editor.track()
    editor.expect_lane("24 up to date", 2)
    return editor
