import importlib
import sys
from typing import NamedTuple

import pytest
from helpers import program
from studies import run_study

from mixmedoids.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the command line inside this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = main([str(word) for word in words])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def open_page():
    """Open a file in a browser; the page's `fetched` lists all else that it asked for."""
    from playwright.sync_api import sync_playwright

    path = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)

        def open_file(file, width=1366, height=768):
            page = browser.new_page(viewport={"width": width, "height": height})
            page.fetched, address = [], file.resolve().as_uri()
            page.on(
                "request",
                lambda request: request.url == address or page.fetched.append(request.url),
            )
            page.goto(address)
            return page

        yield open_file
        browser.close()


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Run a study of one experiment in this process, with `plugin` as the text of mine.py."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(plugin=None, **config):
        sys.modules.pop("mine", None)
        importlib.invalidate_caches()
        return run_study(tmp_path, config, plugin)["study"]

    yield run
    sys.modules.pop("mine", None)
