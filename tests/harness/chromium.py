"""Chromium through Playwright's sync API, in a process that also runs async and ORM tests."""

import asyncio
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

# The headless shell first: the whole browser also draws a toolbar for every visitor, which takes as long as the page.
NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PATIENCE_MS = 20_000


class Chromium:
    """Playwright leaves its event loop marked as running, which stops pytest-asyncio and the ORM.

    So the mark is set only inside `in_use()`.
    """

    def __init__(self):
        self.playwright = sync_playwright().start()
        self.loop = asyncio.get_running_loop()
        expect.set_options(timeout=PATIENCE_MS)
        with self.in_use():
            self.browser = self.launch()

    def launch(self, back_forward_cache=False):
        """Playwright turns that cache off, and does not follow a page that comes out of it."""
        # With none on PATH, Playwright uses the one that it downloaded.
        path = next(filter(None, map(shutil.which, NAMES)), None)
        return self.playwright.chromium.launch(
            executable_path=path,
            args=[*QUIET, "--enable-bfcache"] if back_forward_cache else QUIET,
            ignore_default_args=["--disable-back-forward-cache"] if back_forward_cache else [],
        )

    @contextmanager
    def in_use(self):
        asyncio._set_running_loop(self.loop)
        try:
            yield
        finally:
            asyncio._set_running_loop(None)

    def close(self):
        with self.in_use():
            self.browser.close()
            self.playwright.stop()


class Visitors:
    """Makes pages that share no cookies, and collects their errors. Chromium reports CSP violations as errors."""

    def __init__(self, browser):
        self.browser = browser
        self.contexts = []
        self.errors = []

    def __call__(self, url=None, *, phone=False, allow=(), **options):
        """`allow` lists parts of console errors that the test expects. `options` go to `new_context`."""
        context = self.browser.new_context(**(PHONE if phone else DESKTOP) | options)
        self.contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)

        def note(error):
            if not any(part in error for part in allow):
                self.errors.append(error)

        context.on("console", lambda line: line.type == "error" and note(f"{line.text} ({line.location['url']})"))
        context.on("weberror", lambda event: note(event.error.stack or event.error.message))
        page = context.new_page()
        if url:
            page.goto(url)
        return page

    def close(self):
        for context in self.contexts:
            context.close()
