"""Drives the editor as a person does, and reads back what the server has saved."""

import base64
import io
import re

import httpx
import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.needs import need_package


def client_of(service):
    headers = {"Authorization": f"Bearer {service.token}"}
    return httpx.Client(
        base_url=f"{service.url}/api/v1", headers=headers, timeout=60, trust_env=False
    )


def labels_of(png):
    return np.array(Image.open(io.BytesIO(png)))


def iou(a, b):
    return (a & b).sum() / (a | b).sum()


def middle(mask):
    rows, columns = np.nonzero(mask)
    return int(columns.mean()), int(rows.mean())


class Editor:
    """The editor on a page. Places are in the video's pixels."""

    def __init__(self, page, api):
        self.page, self.api = page, api
        self.canvas = page.locator("rw-stage canvas").first
        self.stage = page.locator("rw-stage")
        self.counter = page.get_by_label("Frame", exact=True)
        self.status = page.locator(".save-status")
        expect(self.canvas).to_have_accessible_name(re.compile(r"Frame \d+"))
        self.session = "/sessions/" + re.search(r"#/sessions/([\w-]+)", page.url)[1]
        self.video = self.get(f"/videos/{self.get(self.session)['video_id']}")
        self.measure()

    def get(self, path):
        return self.api.get(path).raise_for_status().json()

    def pixels(self):
        """The stage's canvases as one RGBA picture. It is transparent around the picture."""
        url = self.canvas.evaluate(
            """async (canvas) => {
                await new Promise(requestAnimationFrame);
                await new Promise(requestAnimationFrame);
                const overlay = canvas.nextSibling;
                const both = overlay.cloneNode();
                const context = both.getContext("2d");
                context.scale(devicePixelRatio, devicePixelRatio);
                context.transform(...["a", "b", "c", "d", "e", "f"].map(
                    (name) => new DOMMatrix(canvas.style.transform)[name]));
                context.filter = canvas.style.filter || "none";
                context.drawImage(canvas, 0, 0);
                context.resetTransform();
                context.filter = "none";
                context.drawImage(overlay, 0, 0);
                return both.toDataURL();
            }"""
        )
        return labels_of(base64.b64decode(url.split(",")[1]))

    def measure(self):
        """Find the fitted picture on the canvas by looking at it."""
        pixels, box = self.pixels(), self.stage.bounding_box()
        rows, columns = np.nonzero(pixels[..., 3] > 127)
        self.density = pixels.shape[1] / box["width"]
        self.corner = np.array([columns.min(), rows.min()])
        self.scale = (columns.max() + 1 - columns.min()) / self.video["width"]
        self.origin = np.array([box["x"], box["y"]])

    def on_canvas(self, x, y):
        return self.corner + (np.array([x, y]) + 0.5) * self.scale

    def on_page(self, x, y):
        return (self.origin + self.on_canvas(x, y) / self.density).tolist()

    def colour_at(self, x, y):
        column, row = self.on_canvas(x, y).astype(int)
        return self.pixels()[row, column, :3].astype(int)

    def click(self, x, y, button="left"):
        self.page.mouse.click(*self.on_page(x, y), button=button)

    def drag(self, start, end):
        self.page.mouse.move(*self.on_page(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_page(*end), steps=4)
        self.page.mouse.up()

    def press(self, *keys):
        """A dialog that is still closing would swallow any key but its own."""
        if keys[0] not in ("Escape", "Enter"):
            expect(self.page.locator("dialog[open]")).to_have_count(0)
        for key in keys:
            self.page.keyboard.press(key)

    def expect_frame(self, frame):
        expect(self.counter).to_have_value(str(frame))

    def wait_until_saved(self):
        expect(self.status).to_have_text("Saved")

    def track(self):
        with self.page.expect_response("**/propagate") as answer:
            self.press("t")
        job = f"/jobs/{answer.value.json()['id']}"
        while (state := self.get(job)["state"]) in ("queued", "running"):
            self.page.wait_for_timeout(100)
        assert state == "succeeded"
        expect(self.page.get_by_role("progressbar", name="Tracking")).to_be_hidden()
        expect(self.page.get_by_role("img", name=re.compile(" stale"))).to_have_count(0)

    def lane(self, number=1):
        """Its accessible name says what it shows."""
        return self.page.locator(".lane canvas").nth(number - 1)

    def expect_lane(self, words, number=1):
        expect(self.lane(number)).to_have_accessible_name(re.compile(words))

    def go_to(self, frame):
        self.press("g", *str(frame), "Enter")
        self.expect_frame(frame)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def open_tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def saved_labels(self, frame):
        self.wait_until_saved()
        return labels_of(self.api.get(f"{self.session}/masks/{frame}").raise_for_status().content)

    def saved_objects(self):
        self.wait_until_saved()
        return self.get(self.session)["objects"]

    def saved_prompts(self, frame):
        self.wait_until_saved()
        return self.get(f"{self.session}/keyframes/{frame}")["items"]


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("dialog").get_by_role("button", name=button, exact=True).click()
    return started.value.path()


def serious(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(need_package("axe-core/axe.min.js").read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    return [
        (each["id"], node["html"], node["failureSummary"])
        for each in found
        if each["impact"] in ("serious", "critical")
        for node in each["nodes"]
    ]
