"""`profiler submission check`: run a built submission as TIRA would."""

import json
import logging
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import msgspec

from profiler.errors import ProfilerError
from profiler.evaluate.runs import TIRA_TRACKING
from profiler.submissions.build import BUILT, USUAL_FOLDER, build_submission
from profiler.submissions.client import check_format
from profiler.submissions.plan import HOME, PLAN, Plan

logger = logging.getLogger(__name__)

SHOWN_LINES = 12
_TRACKED = "written by: TIRA\n"


@dataclass(frozen=True)
class Rehearsal:
    """A run that passed: where, under which of TIRA's conditions, and at what cost. Docker's memory is not measured.

    >>> profiler.check_submission("submissions/pan19").held  # doctest: +SKIP
    ('read-only input', 'no network', 'one core')
    """

    place: str
    held: tuple[str, ...]
    not_held: tuple[str, ...]
    seconds: float
    peak_memory_mb: float | None
    verdict: str


def _call(what: str, command: list[str], folder: Path | None = None, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    lines = done.stdout.decode(errors="replace").strip().splitlines()
    if done.returncode:
        raise ProfilerError("\n  ".join([f"{what} failed with status {done.returncode}:", *lines[-SHOWN_LINES:]]))
    return lines[-1] if lines else ""


def _works(*command: str) -> bool:
    return bool(shutil.which(command[0])) and not subprocess.run(command, capture_output=True, check=False).returncode


class _Place(Protocol):
    name: str
    holds: dict[str, bool]

    def run(self, what: str, command: str, input: Path, output: Path) -> tuple[str, float | None]:
        """The last line that a shell command printed, and its peak megabytes."""


class _Docker:
    name = "Docker"

    def __init__(self, built: Path, work: Path, plan: Plan) -> None:
        self.holds, self.memory = dict.fromkeys(["read-only input", "no network", "one core"], True), plan.memory_gb
        logger.info("Building the image.")
        _call(
            "docker build",
            ["docker", "build", "--platform", "linux/amd64", "--iidfile", str(work / "image"), str(built)],
        )
        self.image = (work / "image").read_text().strip()

    def run(self, what: str, command: str, input: Path, output: Path) -> tuple[str, float | None]:
        inside = {
            "inputDataset": "/tira-data/input" + input.is_file() * f"/{input.name}",
            "outputDir": "/tira-data/output",
        }
        options = ["--rm", "--network", "none", "--cpus", "1", "--memory", f"{round(self.memory * 1024)}m"]
        options += ["--user", f"{os.getuid()}:{os.getgid()}"] if hasattr(os, "getuid") else []
        options += ["--volume", f"{input}:{inside['inputDataset']}:ro", "--volume", f"{output}:{inside['outputDir']}"]
        options += [word for name, value in inside.items() for word in ("--env", f"{name}={value}")]
        return _call(what, ["docker", "run", *options, "--entrypoint", "sh", self.image, "-c", command]), None


# Runs a command on one core, and writes down its peak memory. Only a fresh parent can tell that of one child.
_MEASURE = """
import os, resource, subprocess, sys
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
status = subprocess.call(sys.argv[2:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=open(sys.argv[1], "w"))
sys.exit(status)
"""
_ISOLATED = ["unshare", "--map-root-user", "--net", "--mount"]
_READ_ONLY = 'mount --bind -o ro "$0" "$inputDataset" && exec "$@"'


class _Virtualenv:
    """Follows the Dockerfile's own ENV and RUN lines, in a copy of the folder."""

    name = "a clean virtualenv"

    def __init__(self, built: Path, work: Path, plan: Plan) -> None:
        if not shutil.which("sh") or os.name != "posix":
            raise ProfilerError("Without Docker, the rehearsal needs a POSIX system. Start Docker, or use WSL.")
        self.work, self.home = work, shutil.copytree(built, work / "submission", ignore=shutil.ignore_patterns(".git"))
        self.isolated = _works(*_ISOLATED, "mount", "--bind", "-o", "ro", str(work), str(work))
        self.holds = {
            "read-only input": self.isolated,
            "no network": self.isolated,
            "one core": hasattr(os, "sched_setaffinity"),
        }
        logger.info("There is no Docker engine, so the Dockerfile's steps run in a clean virtualenv.")
        _call("Making a virtualenv", [sys.executable, "-m", "venv", str(work / "venv")])
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTHON", "NUMBA_", "VIRTUAL_ENV"))
        }
        self.env["PATH"] = os.pathsep.join([str(work / "venv" / "bin"), os.defpath, "/usr/sbin", "/sbin"])
        for line in (built / "Dockerfile").read_text(encoding="utf-8").replace("\\\n", " ").splitlines():
            verb, _, rest = self._here(line).partition(" ")
            if verb == "ENV":
                self.env |= dict(pair.split("=", 1) for pair in shlex.split(rest))
            elif verb == "RUN":
                _call(f"The Dockerfile's step `{line}`", ["sh", "-c", rest], self.home, self.env)

    def _here(self, text: str) -> str:
        return text.replace(f"{HOME}/", f"{shlex.quote(str(self.home))}/")

    def run(self, what: str, command: str, input: Path, output: Path) -> tuple[str, float | None]:
        # A plain path, as TIRA's is. The command does not quote its variables.
        seen = self.work / "input" / f"data{''.join(input.suffixes[-2:]) * input.is_file()}"
        if not seen.parent.exists():
            seen.parent.mkdir()
            if not self.isolated:
                seen.symlink_to(input)
            elif input.is_file():
                seen.touch()
            else:
                seen.mkdir()
        words = [sys.executable, "-c", _MEASURE, str(self.work / "peak"), "sh", "-c", self._here(command)]
        words = [*_ISOLATED, "sh", "-c", _READ_ONLY, str(input), *words] if self.isolated else words
        said = _call(what, words, self.home, self.env | {"inputDataset": str(seen), "outputDir": str(output)})
        return said, int((self.work / "peak").read_text()) / (2**20 if sys.platform == "darwin" else 2**10)


def check_submission(folder: str | Path, input: str | Path | None = None) -> Rehearsal:
    """Install a submission, run it on `input` or on its own sample, and validate the output. A failure is an error.

    TIRA's client checks the output's format too, if it is installed and has a check for it. `folder` is a built one,
    or one with a `submission.toml`, which is built first.

    >>> rehearsal = profiler.check_submission("submissions/pan19", "examples/pan")  # doctest: +SKIP
    """
    built = Path(folder).resolve()
    if not (built / BUILT).is_file() or (built / PLAN).is_file():
        build_submission(built)
        built /= USUAL_FOLDER
    record = json.loads((built / BUILT).read_text(encoding="utf-8"))
    plan = msgspec.convert(record["plan"], Plan)
    data = Path(input or built / "sample").resolve(strict=True)
    with tempfile.TemporaryDirectory(prefix="profiler-") as name:
        work, output = Path(name), Path(name, "output")
        place: _Place = _Docker(built, work, plan) if _works("docker", "info") else _Virtualenv(built, work, plan)
        output.mkdir()
        (output / TIRA_TRACKING).write_text(_TRACKED)
        start = time.perf_counter()
        _, memory = place.run("The run", plan.run, data, output)
        seconds = time.perf_counter() - start
        verdict, _ = place.run("Validation", plan.validate, data, output)
        if plan.tira_format:
            verdict += "\n" + check_format(output, plan.tira_format, record.get("fields", []))
        if not (output / TIRA_TRACKING).is_file() or (output / TIRA_TRACKING).read_text() != _TRACKED:
            raise ProfilerError(f"The run changed TIRA's {TIRA_TRACKING}, which it must leave alone.")
    if memory and memory > plan.memory_gb * 1024:
        raise ProfilerError(f"The run took {memory:,.0f} MB, and memory_gb allows {plan.memory_gb:g} GB.")
    held, not_held = (tuple(name for name, holds in place.holds.items() if holds == wanted) for wanted in (True, False))
    return Rehearsal(place.name, held, not_held, seconds, memory, verdict.replace(str(output), "The output"))
