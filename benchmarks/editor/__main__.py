"""Stepping, jumping, playing and painting on spiders.mp4 with five objects, and the page's heap.

Each time runs from the input's arrival in the page to the end of the refresh that shows its effect.
"""

import time
from collections.abc import Sequence

import numpy as np
from playwright.sync_api import Page

from benchmarks.browser import signed_in
from benchmarks.harness import Setting, conclude, data_options, print_table
from benchmarks.planting import plant
from benchmarks.service import serving

OBJECTS = 5
STEPS, JUMPS = 100, 40
KEY_SECONDS = 0.1
PLAYED = 2000

MOST_MS = {"step": 50, "jump": 250, "stroke": 1000 / 60}
LEAST_RATE = 30
MOST_GROWTH = 1.1

STOPWATCH = """async () => {
    const { state, watch } = await import("./static/store.js");
    const afterRefresh = (then) => requestAnimationFrame(() => setTimeout(then));
    window.times = [];
    let began = null;
    for (const type of ["keydown", "pointerdown"]) {
        addEventListener(type, (event) => (began = event.timeStamp), { capture: true });
    }
    watch(["shown"], () => {
        const since = began;
        began = null;
        if (since) afterRefresh(() => times.push(performance.now() - since));
    }, new AbortController().signal);
    addEventListener("pointermove", () => {
        const since = performance.now();
        if (state.gesture) afterRefresh(() => times.push(performance.now() - since));
    }, { capture: true });
    addEventListener("pointerup", () => state.gesture && (began = null), { capture: true });
    window.frameShown = () => state.shown?.frame;
}"""


def taken(page: Page) -> list[float]:
    page.wait_for_timeout(300)
    return list(page.evaluate("times.splice(0)"))


def wait_for_frame(page: Page, frame: int) -> None:
    while page.evaluate("frameShown()") < frame:
        time.sleep(0.25)


def steps(page: Page) -> list[float]:
    for _ in range(STEPS):
        page.keyboard.press("f")
        time.sleep(KEY_SECONDS)
    return taken(page)


def jumps(page: Page) -> list[float]:
    ruler = page.get_by_role("slider", name="Timeline").bounding_box()
    assert ruler
    for place in np.random.default_rng(0).random(JUMPS):
        page.mouse.click(ruler["x"] + place * ruler["width"], ruler["y"] + 10)
        time.sleep(0.7)
    return taken(page)


def stroke(page: Page) -> list[float]:
    """One long one for the largest object, all over the picture."""
    page.keyboard.type(f"{OBJECTS}b")
    stage = page.locator("rw-stage").bounding_box()
    assert stage
    for turn, angle in enumerate(np.linspace(0, 12, 200)):
        x, y = 0.5 + 0.4 * np.sin([angle, 1.3 * angle])
        page.mouse.move(stage["x"] + x * stage["width"], stage["y"] + y * stage["height"])
        if not turn:
            page.mouse.down()
        time.sleep(0.02)
    page.mouse.up()
    return taken(page)


def playback(page: Page) -> tuple[float, Sequence[float]]:
    """Frames a second, and the heap in MB after a tenth of them and after all."""
    tools, heaps, seconds = page.context.new_cdp_session(page), [], 0.0
    page.keyboard.press("Home")
    taken(page)
    for frame in PLAYED // 10, PLAYED:
        began = time.perf_counter()
        page.keyboard.press("Space")
        wait_for_frame(page, frame)
        page.keyboard.press("Space")
        seconds += time.perf_counter() - began
        taken(page)
        tools.send("HeapProfiler.collectGarbage")
        usage = tools.send("Runtime.getHeapUsage")
        heaps.append((usage["usedSize"] + usage["backingStorageSize"]) / 1e6)
    return page.evaluate("frameShown()") / seconds, heaps


def main() -> None:
    parser = data_options(__doc__)
    parser.add_argument("--window", type=int, nargs=2, default=(1366, 768))
    chosen = parser.parse_args()
    with serving() as service:
        session = service.session(chosen.data / "videos" / "spiders.mp4", Setting())
        plant(service, session, OBJECTS)
        for job in service.get("/jobs")["items"]:
            service.finish(job["id"])
        with signed_in(service, chosen.window) as page:
            page.get_by_role("link", name="spiders").click()
            page.get_by_role("img", name="Frame 0").wait_for()
            page.evaluate(STOPWATCH)
            times = {"step": steps(page), "jump": jumps(page)}
            rate, (early, late) = playback(page)
            times["stroke"] = stroke(page)

    figures = {name: np.percentile(each, [50, 95]).tolist() for name, each in times.items()}
    print_table(("ms", "median", "95th percentile"), [(k, *v) for k, v in figures.items()])
    targets = {
        f"{name}: {slow:.0f} ms <= {MOST_MS[name]:.0f}": slow <= MOST_MS[name]
        for name, (_, slow) in figures.items()
    }
    targets[f"playback: {rate:.1f} frames a second >= {LEAST_RATE}"] = rate >= LEAST_RATE
    targets[f"heap: from {early:.1f} to {late:.1f} MB"] = late <= MOST_GROWTH * early
    conclude(targets)


if __name__ == "__main__":
    main()
