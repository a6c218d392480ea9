"""Make the pictures for the README and the guides: python -m scripts.screenshots"""

import io
import secrets
import tempfile
from pathlib import Path

import httpx
import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright
from scipy.ndimage import distance_transform_edt

from rotowalk.video.demo import DEMO_CLIP
from scripts.make_demo import FPS, FRAMES, KOI, SCALE, draw_koi, lily_pads
from tests.browser.editor import Editor, client_of
from tests.needs import need
from tests.processes import PATIENCE, Service, eventually, serving

IMAGES = Path(__file__).parents[1] / "docs" / "images"
WINDOW = {"width": 1366, "height": 768}

CLICKS = {"Red koi": [(215, 150), (232, 121)], "Gold koi": [(470, 292)], "White koi": [(440, 48)]}
"""On the first frame of the demo clip, in the order in which its fish are drawn."""


MOST_CORRECTIONS = 3
THIN = 2.5
"""Pixels from an error's middle to its edge."""

ON_STAGE = """async (pixel) => {
    const { x, y } = (await import("./static/stage/view.js")).onStage(pixel);
    return [x, y];
}"""

SETTLING_MS = 1500
ARROW = np.array([(0, 0), (0, 26), (7, 20), (12, 30), (16, 28), (12, 18), (20, 18)])


def picture_of(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def save(page: Page, name: str, height: int = WINDOW["height"]) -> None:
    page.wait_for_timeout(SETTLING_MS)
    picture = picture_of(page).crop((0, 0, WINDOW["width"], height))
    # With a palette the file is a third of the size.
    picture = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3)
    picture.save(IMAGES / f"{name}.png", optimize=True)


class Film:
    """Stop motion, so that the film is the same however fast the machine is."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._shots: list[tuple[Image.Image, int]] = []
        self._pointer = np.array([WINDOW["width"] * 0.6, WINDOW["height"] * 0.6])

    def shoot(self, milliseconds: int) -> None:
        self._shots.append((picture_of(self._page), milliseconds))

    def hold(self, milliseconds: int) -> None:
        self._page.wait_for_timeout(SETTLING_MS)
        self.shoot(milliseconds)

    def click(self, place: list[float], button: str = "left") -> None:
        """A screenshot has no pointer, so one is drawn on its way to the place."""
        still = picture_of(self._page)
        for share in np.sin(np.linspace(0, np.pi / 2, 9)) ** 2:
            shot, tip = still.copy(), self._pointer + share * (place - self._pointer)
            ImageDraw.Draw(shot).polygon((tip + ARROW).ravel().tolist(), "white", "black", 2)
            self._shots.append((shot, 40 if share < 1 else 300))
        self._pointer = np.array(place)
        self._page.mouse.click(*place, button=button)

    def press(self, control: Locator) -> None:
        control.scroll_into_view_if_needed()
        box = control.bounding_box()
        self.click([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def save(self, name: str) -> None:
        (first, *rest), durations = zip(*self._shots, strict=True)
        options = {"duration": durations, "quality": 80, "minimize_size": True}
        first.save(IMAGES / f"{name}.webp", save_all=True, append_images=rest, **options)


def click(editor: Editor, film: Film) -> None:
    editor.press(",")
    editor.page.get_by_role("radio", name="Fast").check()
    editor.button("Apply").click()
    editor.wait_until_saved()
    film.hold(700)
    for place, (name, spots) in enumerate(CLICKS.items()):
        editor.press(*["n"] * bool(place), "F2")
        editor.page.keyboard.type(f"{name}\n")
        editor.wait_until_saved()
        for spot in spots:
            film.click(editor.on_page(*spot))
            editor.wait_until_saved()
            film.hold(500)


def track(editor: Editor, film: Film) -> None:
    def is_tracked(frame: int) -> bool:
        lanes = editor.get(f"{editor.session}/timeline")["objects"]
        return all(any(a <= frame < b for a, b in lane["fresh"]) for lane in lanes)

    film.press(editor.page.get_by_role("banner").locator(".button.primary"))
    for frame in range(3, FRAMES, 3):
        while not is_tracked(frame):
            editor.page.wait_for_timeout(300)
        editor.go_to(frame)
        expect(
            editor.page.get_by_role("list", name="Objects").get_by_text("Tracked")
        ).to_have_count(len(CLICKS))
        expect(editor.canvas).to_have_accessible_name(f"Frame {frame}")
        film.shoot(100)
    wait_until_tracked(editor)
    film.hold(700)


def wait_until_tracked(editor: Editor) -> None:
    eventually(lambda: editor.get(f"{editor.session}/quality")["untracked"] == 0)
    expect(editor.page.get_by_role("progressbar", name="Tracking")).to_be_hidden()


def true_labels(frame: int) -> np.ndarray:
    """From the drawing that the demo clip is made of."""
    covers = [*(draw_koi(koi, frame / FPS)[1] for koi in KOI), lily_pads()[1]]
    labels = np.zeros(covers[0].shape, np.uint8)
    for number, cover in zip([*range(1, len(KOI) + 1), 0], covers, strict=True):
        labels[cover > 0.5] = number
    return labels[::SCALE, ::SCALE]


def fix(editor: Editor, film: Film) -> None:
    """At the best suggestion, click the thickest error until those that are left are thin."""
    page, best = editor.page, editor.get(f"{editor.session}/suggestions")["items"][0]
    film.press(page.get_by_role("list", name="Suggestions").get_by_role("button").first)
    expect(page.locator("rw-callout")).to_contain_text("Click to fix it")
    film.hold(1800)
    truth = true_labels(best["frame"]) == best["object"]
    for clicks in range(MOST_CORRECTIONS):
        wrong = truth != (editor.saved_labels(best["frame"]) == best["object"])
        depth = distance_transform_edt(wrong)
        if clicks and depth.max() < THIN:
            break
        y, x = divmod(int(depth.argmax()), depth.shape[1])
        place = editor.origin + page.evaluate(ON_STAGE, {"x": x, "y": y})
        film.click(place.tolist(), "left" if truth[y, x] else "right")
        editor.wait_until_saved()
        film.hold(700)
    wait_until_tracked(editor)
    film.hold(2000)
    film.save("editor")
    editor.button("Hide these steps").click()


def drawing(editor: Editor) -> None:
    page, stage = editor.page, editor.stage.bounding_box()
    editor.press("s")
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


def join(browser: Browser, service: Service, api: httpx.Client, role: str) -> Page:
    """An account that is called by its role."""
    (project,) = api.get("/projects").json()["items"]
    code = api.post(f"/projects/{project['id']}/invitations", json={"role": role}).json()["code"]
    page = new_page(browser, f"{service.url}/#invitation={code}")
    page.get_by_label("Name").fill(role)
    page.get_by_label("Password").fill(secrets.token_urlsafe())
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Videos")).to_be_visible()
    return page


def review(annotator: Page, reviewer: Page, api: httpx.Client) -> None:
    annotator.get_by_role("link", name="koi.mp4").click()
    annotator.get_by_role("button", name="Submit").click()
    expect(annotator.get_by_role("button", name="Withdraw")).to_be_visible()
    annotator.close()
    reviewer.get_by_role("button", name="Next task").click()
    editor = Editor(reviewer, api)
    editor.go_to(0)
    expect(editor.canvas).to_have_accessible_name("Frame 0")
    editor.press("Shift+C")
    editor.click(*CLICKS["Red koi"][1])
    reviewer.keyboard.type("Please keep the fins in the mask, as here.\n")
    expect(reviewer.get_by_role("list", name="Comments")).to_contain_text("fins")
    reviewer.mouse.move(0, 0)
    save(reviewer, "review")


def dashboard(page: Page) -> None:
    page.get_by_role("link", name="Videos").click()
    page.get_by_role("link", name="Dashboard").click()
    page.get_by_label("Assignee of koi, copy 1.mp4").select_option(label="annotator")
    save(page, "dashboard", 660)


def new_page(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport=WINDOW)
    page.set_default_timeout(PATIENCE * 1000)
    page.goto(url)
    return page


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
        expect.set_options(timeout=PATIENCE * 1000)
        page = new_page(browser, service.sign_in_link)
        page.get_by_role("button", name="Try the demo clip").click()
        editor, film = Editor(page, api), Film(page)
        for scene in click, track, fix:
            scene(editor, film)
        drawing(editor)
        details(editor)
        library(page, api)
        annotator, reviewer = (
            join(browser, service, api, role) for role in ("annotator", "reviewer")
        )
        review(annotator, reviewer, api)
        dashboard(reviewer)


if __name__ == "__main__":
    main()
