"""Make the picture of the editor for the README and the guide: python -m scripts.screenshots"""

import io
import tempfile
from pathlib import Path

import httpx
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from tests.browser.editor import Editor, client_of
from tests.needs import need
from tests.processes import PATIENCE, serving

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "editor.png"

CLICKS = {"Red koi": [(215, 150), (104, 128)], "Gold koi": [(470, 292)], "White koi": [(440, 48)]}
"""On the first frame of the demo clip."""


def label_the_demo(page: Page, api: httpx.Client) -> None:
    page.get_by_role("button", name="Try the demo clip").click()
    editor = Editor(page, api)
    for place, (name, clicks) in enumerate(CLICKS.items()):
        if place:
            editor.press("n")
        for click in clicks:
            editor.click(*click)
        editor.press("F2")
        page.keyboard.type(f"{name}\n")
    editor.track()
    page.get_by_role("list", name="Suggestions").get_by_role("button").first.click()
    page.locator("rw-callout").wait_for()
    page.mouse.move(0, 0)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as data,
        serving(Path(data)) as service,
        client_of(service) as api,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=need("chromium"), args=["--disable-lcd-text"]
        )
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        page.goto(service.sign_in_link)
        label_the_demo(page, api)
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    # With a palette the file is a third of the size.
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
