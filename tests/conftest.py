"""Shared fixtures. Playwright is imported only when a browser test runs."""

import os
import re
import shutil
import signal
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest

from minibook.app.commands.main import main

pytest.register_assert_rewrite("explorers", "frame_panels", "live_form")


def pytest_addoption(parser):
    group = parser.getgroup("the chapters (-m reader)")
    group.addoption("--all-cells", action="store_true", help="with downloads and peer libraries")
    group.addoption("--seed", type=int, default=0, help="change every seed in the chapters")
    group.addoption("--threads", type=int, default=1, help="for PyTorch")


# Only the machine may be a reason to skip: anything else would be a test that runs nowhere.
MAY_SKIP = ("needs an NVIDIA GPU", "Linux", "these tests fork")


def failed_if_skipped(report):
    if report.skipped and not any(reason in str(report.longrepr[2]) for reason in MAY_SKIP):
        report.outcome, report.longrepr = "failed", f"unexpected skip: {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return failed_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return failed_if_skipped((yield))


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def built():
    """The folder that holds the site: _build/html, or the one that MINIBOOK_SITE names."""
    folder = Path(os.environ.get("MINIBOOK_SITE", Path(__file__).parents[1] / "_build" / "html"))
    assert (folder / "index.html").exists(), "build the site first: make book"
    return folder.resolve()


@pytest.fixture(scope="session")
def site_root(built):
    """The site's address. It is below the server's root, as it is on GitHub Pages."""
    handler = partial(QuietHandler, directory=built.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{built.name}"
        server.shutdown()


@pytest.fixture(params=["en", "ko"])
def language(request):
    return request.param


@pytest.fixture
def site(site_root, language):
    """The address of each edition in turn."""
    return site_root if language == "en" else f"{site_root}/{language}"


@pytest.fixture
def site_folder(built, language):
    """The folder of the edition that `site` serves."""
    return built if language == "en" else built / language


@pytest.fixture(scope="session")
def browser():
    """The Chromium on PATH, or else the one from `playwright install chromium`."""
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def problems():
    """What has gone wrong in `page`: script errors, and failed or outside requests."""
    return []


@pytest.fixture
def page(browser, problems):
    """A fresh tab that can reach only this machine."""

    def block(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def on_console(message):
        if message.type == "error":
            problems.append(f"console error: {message.text}")

    def on_response(response):
        if response.status >= 400:
            problems.append(f"status {response.status}: {response.url}")

    with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
        context.route(re.compile(r"^(?!http://127\.0\.0\.1:)"), block)
        page = context.new_page()
        page.on("console", on_console)
        page.on("response", on_response)
        page.on("pageerror", lambda error: problems.append(f"script error: {error}"))
        page.on("requestfailed", lambda request: problems.append(f"failed: {request.url}"))
        yield page


@pytest.fixture
def run(capsys):
    """Run a command in this process, check its exit status, and return what it printed."""

    def run(*args, status=0):
        assert main([str(arg) for arg in args]) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def interrupted():
    """A context in which Ctrl-C is pressed during one step of a training run."""
    from minibook.app.train.run import Loop

    def interrupted(at_step):
        steps, real = count(1), Loop._step

        def step(self, *args):
            if next(steps) == at_step:
                signal.raise_signal(signal.SIGINT)
            return real(self, *args)

        return patch.object(Loop, "_step", step)

    return interrupted
