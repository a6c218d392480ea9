"""Through the browser. The generator names what it has just done."""

from collections.abc import Iterator

from playwright.sync_api import Page

from benchmarks.sizes.subjects import Subject


def browsing(page: Page, address: str, subject: Subject) -> Iterator[str]:
    def shown(frame: int) -> None:
        picture = f'[role="img"][aria-label^="Frame {frame}"]'
        page.wait_for_function("picture => document.querySelector(picture)", arg=picture)

    page.reload()
    page.get_by_role("link", name="mp4").first.wait_for()
    yield "browser: the library"
    page.goto(address)
    shown(0)
    yield "browser: open a video"
    for name, key, frame in ("step", "f", 1), ("jump", "End", subject.frames - 1):
        page.keyboard.press(key)
        shown(frame)
        yield f"browser: {name}"
