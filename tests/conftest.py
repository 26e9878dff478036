import functools
import importlib
import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import hypothesis
import pytest

import invented
import profiler
from profiler.cli.main import main
from profiler.plugins import registry

os.environ.setdefault("GOMP_SPINCOUNT", "20000")  # As in the command. A busy machine would take minutes.

TESTS = Path(__file__).parent

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis.settings.load_profile("seeded")


@dataclass
class Outcome:
    out: str
    err: str


class Command:
    """The real command line, run in this process. Calling it expects success, and `fails` expects one clean error."""

    def __init__(self, capsys):
        self.capsys = capsys

    def _run(self, arguments):
        self.capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return stopped.value.code, Outcome(*self.capsys.readouterr())

    def __call__(self, *arguments):
        code, outcome = self._run(arguments)
        assert code == 0, f"{code}\n{outcome.err}"
        return outcome

    def fails(self, *arguments):
        code, outcome = self._run(arguments)
        assert code != 0
        return code if isinstance(code, str) else outcome.err


@pytest.fixture
def cli(capsys):
    return Command(capsys)


def set_in(patch, name, value):
    """Replace `folder.module.NAME` of the core. A dotted path would find `profiler.run`, the function."""
    module, _, attribute = name.rpartition(".")
    patch.setattr(importlib.import_module(f"profiler.{module}"), attribute, value)


@pytest.fixture
def override(monkeypatch):
    return functools.partial(set_in, monkeypatch)


@pytest.fixture
def install(monkeypatch):
    """Put a folder of plugins on the path, as installing them would."""

    def add(folder):
        monkeypatch.syspath_prepend(folder)
        profiler.plugins.cache_clear()

    yield add
    profiler.plugins.cache_clear()


@pytest.fixture(autouse=True)
def forget_plugin_files():
    yield
    if registry._files:
        for path in registry._files:
            del sys.modules[path.stem]
        registry._files.clear()
        profiler.plugins.cache_clear()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def show(browser):
    faults = []

    def open_page(path, **options):
        page = browser.new_page(offline=True, **options)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith((path.as_uri(), "blob:")) or faults.append(request.url)
        )
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-drawn]", timeout=120_000)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert not faults


@pytest.fixture
def toy(install):
    install(TESTS / "toy")


@pytest.fixture(scope="session")
def pan_train(tmp_path_factory):
    return invented.write_pan(tmp_path_factory.mktemp("train"), 24, seed=0)


@pytest.fixture
def pan(tmp_path):
    return invented.write_pan(tmp_path / "pan", 4, seed=1)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


def rows_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
