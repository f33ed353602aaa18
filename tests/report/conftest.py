import shutil

import pytest

from tactful.replay import replay
from tactful.report import Summary, Transcript, render_page, save
from tactful.setup import Setup
from tests.support.talk import events, mira


@pytest.fixture(scope="module")
def browser():
    """Per module, since Playwright's event loop must be gone before any async test starts."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("the report's tests need chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def opened(browser, tmp_path):
    """Opens the report of some lines, or of ready rows. Any request, dialog or error on the page fails the test."""
    faults, contexts = [], []

    def open_(*lines, rows=None, model=None, window=None, **keys):
        persona, path = mira(**keys), tmp_path / "report.html"
        summary, transcript = Summary(persona, model and "scripted"), Transcript(persona)
        for event, row in rows or replay(events(lines), Setup.of(persona, model, waits=True)):
            summary.add(event, row)
            transcript.add(event, row)
        save(path, render_page(summary, transcript))
        contexts.append(
            browser.new_context(offline=True, **{"viewport": {"width": 1280, "height": 900}} | (window or {}))
        )
        page = contexts[-1].new_page()
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto(path.as_uri())
        page.faults = faults
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not faults
