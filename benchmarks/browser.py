"""Chromium, signed in to a service as its owner."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

from benchmarks.service import Service
from rotowalk.store import accounts


@contextmanager
def signed_in(service: Service, window: tuple[int, int] = (1366, 768)) -> Iterator[Page]:
    with service.writing() as db:
        link = accounts.sign_in_link(db, service.url)
    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell")
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page(viewport={"width": window[0], "height": window[1]})
        page.set_default_timeout(300_000)
        page.goto(link)
        page.get_by_role("link", name="mp4").first.wait_for()
        yield page
