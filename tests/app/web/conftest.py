"""A real server in a process of its own, and a real Chromium to visit it."""

import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest

from needs import needs, needs_program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 90_000
# A line is lit only for a moment, which a test on a busy machine could miss.
NOTE_LIT_LINES = """new MutationObserver(() => {
  const lit = document.querySelector(".writing .line-lit");
  if (lit) document.documentElement.dataset.lastLit = lit.textContent.trim();
}).observe(document, { subtree: true, childList: true, attributeFilter: ["class"] })"""


@pytest.fixture
def in_an_empty_folder(tmp_path, monkeypatch):
    """It stands for a worker's copy of the workbench's folder."""
    monkeypatch.chdir(tmp_path)


@dataclass
class Server:
    address: str
    port: int
    folder: Path


@contextmanager
def _serving(folder, log, port=0):
    """It runs in its folder, where any stray file would show."""
    needs("nicegui")
    command = [sys.executable, "-m", "houserule", "serve", "--port", str(port), "--no-open"]
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process,
    ):
        try:
            greeting = process.stdout.readline()
            assert greeting.startswith("The workbench is at http://127.0.0.1:"), log.read_text()
            address = greeting.split()[-1]
            yield Server(address, int(address.rstrip("/").rpartition(":")[2]), folder)
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(PATIENCE_MS / 1000)
            finally:
                process.kill()
    assert (process.returncode, log.read_text()) == (0, "")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    log = tmp_path_factory.mktemp("log") / "errors"
    with _serving(tmp_path_factory.mktemp("homebrew"), log) as running:
        yield running


@pytest.fixture
def serving(tmp_path, tmp_path_factory):
    """For a test that stops its server, and starts it again on the same port."""
    return partial(_serving, tmp_path, tmp_path_factory.mktemp("log") / "errors")


@pytest.fixture(scope="module")
def chromium():
    needs("nicegui", "playwright")
    program = needs_program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*QUIET, "--no-first-run"])


@pytest.fixture
def folder(server):
    yield server.folder
    for path in server.folder.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.fixture
def context(chromium):
    made = chromium.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
    made.set_default_timeout(PATIENCE_MS)
    with made:
        yield made


@pytest.fixture
def visit(context, server, folder):
    """Opens a tab. No test may see a script fail, a request to elsewhere, or a stray file."""
    context.add_init_script(NOTE_LIT_LINES)
    asked, faults = [], []
    context.on("request", lambda request: asked.append(request.url))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    # A request that the page's own policy blocks is never made, and shows only here.
    context.on("console", lambda said: said.type == "error" and faults.append(said.text))

    def open_tab(path=""):
        page = context.new_page()
        page.on("websocket", lambda socket: asked.append(socket.url.replace("ws:", "http:", 1)))
        page.goto(server.address + path)
        ready = ".nicegui-content:not([inert])" if path else ".summary:is(.fine, .error, .warning)"
        page.locator(ready).wait_for()
        return page

    yield open_tab
    context.close()
    assert faults == []
    assert asked
    assert [url for url in asked if not url.startswith((server.address, "data:"))] == []
    assert {path.suffix for path in folder.rglob("*") if path.is_file()} <= {".rules"}
