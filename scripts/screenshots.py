"""Make the pictures for the README and the editor's guide: python -m scripts.screenshots"""

import io
import tempfile
from pathlib import Path

import httpx
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from rotowalk.video.demo import DEMO_CLIP
from tests.browser.editor import Editor, client_of
from tests.needs import need
from tests.processes import PATIENCE, serving

IMAGES = Path(__file__).parents[1] / "docs" / "images"
WINDOW = {"width": 1366, "height": 768}

CLICKS = {"Red koi": [(215, 150), (104, 128)], "Gold koi": [(470, 292)], "White koi": [(440, 48)]}
"""On the first frame of the demo clip."""


def save(page: Page, name: str, height: int = WINDOW["height"]) -> None:
    page.wait_for_timeout(1500)
    shot = page.screenshot(clip={"x": 0, "y": 0, **WINDOW, "height": height})
    picture = Image.open(io.BytesIO(shot)).convert("RGB")
    # With a palette the file is a third of the size.
    picture = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3)
    picture.save(IMAGES / f"{name}.png", optimize=True)


def review(editor: Editor) -> None:
    for place, (name, clicks) in enumerate(CLICKS.items()):
        if place:
            editor.press("n")
        for click in clicks:
            editor.click(*click)
        editor.press("F2")
        editor.page.keyboard.type(f"{name}\n")
    editor.track()
    editor.button("Hide these steps").click()
    editor.page.get_by_role("list", name="Suggestions").get_by_role("button").first.click()
    editor.page.mouse.move(0, 0)
    save(editor.page, "editor")


def drawing(editor: Editor) -> None:
    page, stage = editor.page, editor.stage.bounding_box()
    editor.open_tab("Path")
    editor.press("f", "u", "k", "[", "[")
    with page.expect_response("**/superpixels*"):
        page.mouse.move(0, 0)
    page.wait_for_timeout(300)
    page.mouse.move(stage["x"] + stage["width"] / 2, stage["y"] + stage["height"] / 2)
    save(page, "drawing")
    editor.press("u", "q", "0")


def details(editor: Editor) -> None:
    def select(first: int, last: int) -> None:
        for frame in first, last:
            editor.go_to(frame)
            editor.press("a")

    editor.open_tab("Details")
    select(0, 24)
    editor.press("2", "l", "1")
    editor.page.get_by_label("Class").fill("koi")
    editor.press("Enter")
    select(62, 80)
    editor.page.get_by_label("Attribute", exact=True).fill("turning")
    editor.press("Enter")
    save(editor.page, "details")


def library(page: Page, api: httpx.Client) -> None:
    for name in "koi, copy 1.mp4", "koi, copy 2.mp4":
        api.post("/videos", params={"name": name}, content=DEMO_CLIP.read_bytes())
    page.get_by_role("link", name="Videos").click()
    page.get_by_role("link", name="copy 1").click()
    editor = Editor(page, api)
    editor.click(*CLICKS["Gold koi"][0])
    editor.wait_until_saved()
    page.get_by_role("link", name="Videos").click()
    expect(page.get_by_text("Ready to track")).to_be_visible()
    save(page, "library", 410)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as data,
        serving(Path(data)) as service,
        client_of(service) as api,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=need("chromium-headless-shell"), args=["--disable-lcd-text"]
        )
        page = browser.new_page(viewport=WINDOW)
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        page.goto(service.sign_in_link)
        page.get_by_role("button", name="Try the demo clip").click()
        editor = Editor(page, api)
        for scene in review, drawing, details:
            scene(editor)
        library(page, api)


if __name__ == "__main__":
    main()
