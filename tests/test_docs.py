"""Every command in the README and the docs runs as written, on invented data. `.ci/run` follows the tutorial."""

import functools
import re
import runpy
import shlex
import shutil
import socket
import subprocess
import sys
import tomllib

import pytest

import api_reference
import invented_data
import profiler
from conftest import TESTS

ROOT = TESTS.parent
PAGES = ["README.md", *(f"docs/{path.name}" for path in sorted(ROOT.glob("docs/*.md")) if path.stem != "tutorial")]
NEEDS = {
    "encoder": "onnxruntime",
    "leaderboard": "gensim",
    "python": "nbclient",
    "scale": "distributed",
    "speed": "nltk",
    "study-checks": "statsmodels",
}
NEEDS = {f"docs/{page}.md": module for page, module in NEEDS.items()}
# What makes a script small enough for a test.
SMALL = {
    "affect_speed": "--posts 200",
    "change_validity": "--trials 5 --authors 10",
    "history_speed": "--posts 2000",
    "interval_coverage": "--trials 2 --sizes 200 --families flags",
    "own_authors": "--only gender:10",
    "paired_test": "--runs 4",
    "pan19_speed": "--rounds 1 --without fasttext cold",
    "python_use": "--texts 50 --only one_text",
    "read_speed": "--megabytes 1",
    "scale": "--shrink 5000",
    "study_coding": "--trials 2",
    "study_contrast": "--trials 2",
    "study_intervals": "--trials 2",
    "study_scale": "--posts 1000 --only affect",
}


def commands_in(text):
    """The lines of shell blocks, and whole commands within sentences."""
    for block, inline in re.findall(
        r"^```(?:sh|console)\n(.*?)^```|`((?:profiler \w+ -i|python \w+/)[^`$]+)`", text, re.M | re.S
    ):
        lines = re.findall(r"^\$ (.*)", block, re.M) or block.splitlines() or [inline]
        yield from (command for line in lines for command in line.split(" && "))


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return invented_data.write_inputs(tmp_path_factory.mktemp("inputs"))


class Shell:
    """Each method runs the program of its name."""

    def __init__(self, cli, monkeypatch):
        self.cli, self.monkeypatch, self.servers = cli, monkeypatch, []
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = str(free.getsockname()[1])

    def __call__(self, command):
        program, *words = shlex.split(
            command.replace("10.0.0.1", "127.0.0.1").replace("8786", self.port), comments=True
        )
        return getattr(self, program)(*words)

    def profiler(self, *words):
        return self.cli(*words).out

    def python(self, script, *words):
        with self.monkeypatch.context() as patch:
            patch.syspath_prepend((ROOT / script).parent)
            patch.setattr(sys, "argv", [script, *words, *SMALL.get((ROOT / script).stem, "").split()])
            if script.startswith("benchmarks"):
                self._time_once(patch)
            runpy.run_path(str(ROOT / script), run_name="__main__")

    def _time_once(self, patch):
        """Repeats are left out, and our own commands run in this process."""
        import timing

        def timed(*command, real=timing.timed, **how):
            if list(command[:3]) != timing.PROFILER:
                return real(*command, **how)
            self.cli(*command[3:])
            return timing.Cost(1, 1)

        patch.setattr(timing, "timed", functools.cache(timed))

    def dask(self, role, *words):
        own = ["--port", self.port, "--dashboard-address"] if role == "scheduler" else ["--dashboard-address"]
        command = [sys.executable, "-m", "dask", role, *words, *own, "127.0.0.1:0"]
        self.servers.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))

    def pip(self, verb, requirement):
        """Installing needs an index, so `.ci/run` does that."""
        extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
        assert verb == "install" and requirement in [".", *(f".[{name}]" for name in extras)]

    def make(self, target):
        assert re.search(rf"make {target}$", (ROOT / ".ci/run").read_text(), re.M)


@pytest.fixture
def shell(cli, inputs, write, tmp_path, monkeypatch):
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    for name in ("examples", "benchmarks", "submissions"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("build"))
    write("bin/docker", '#!/bin/sh\nif [ "$1" = build ]; then echo image > "$5"; fi').chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    yield (made := Shell(cli, monkeypatch))
    for server in reversed(made.servers):
        server.terminate()
        server.wait()


@pytest.mark.parametrize("page", [pytest.param(page, marks=[pytest.mark.extra] * (page in NEEDS)) for page in PAGES])
def test_commands_and_examples_run(shell, page):
    pytest.importorskip(NEEDS.get(page, "profiler"))
    text = (ROOT / page).read_text(encoding="utf-8")
    for command in commands_in(text):
        said = shell(command)
        assert f"$ {command}" not in text or said in text
    for code in re.findall(r"^```python\n(import profiler\n.*?)^```", text, re.M | re.S):
        exec(code, {})


@pytest.mark.parametrize("page", [*PAGES, "docs/tutorial.md"])
def test_links_lead_somewhere(page):
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text(encoding="utf-8")):
        path = (ROOT / page).parent / link if link else ROOT / page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_api_reference_is_whole_and_current():
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert all(re.search(rf"^\| `{name}\b", page, re.MULTILINE) for name in profiler.__all__)
    assert page == api_reference.reference(), "Run `make api`."
