"""Submissions. Installing needs an index, so `.ci/run` does the real rehearsal, and these use this environment."""

import os
import re
import shlex
import shutil
import sys
import zipfile

import pytest

import profiler
from conftest import TESTS, files_of

SUBMISSIONS = TESTS.parent / "submissions"


@pytest.fixture
def docker(write, monkeypatch):
    """Put a stand-in for Docker's client on the path."""

    def stand_in(script):
        path = write("bin/docker", f"#!/bin/sh\n{script}")
        path.chmod(0o755)
        monkeypatch.setenv("PATH", f"{path.parent}{os.pathsep}{os.environ['PATH']}")

    return stand_in


def test_a_build_is_self_contained(cli, out):
    said = cli("submission", "build", SUBMISSIONS / "own-plugin", "-o", out).out
    words, files = shlex.split(said.splitlines()[-1]), files_of(out)
    assert words[-2:] == [
        "--command",
        "profiler run -i $inputDataset -o $outputDir --task bot-gender --model /submission/model.zip",
    ]
    assert {"Dockerfile", "model.zip", "plugins/plugin/centroids.py", "sample/en/en1.xml"} <= set(files)
    wheel, plugin = files["requirements.txt"].decode().split()
    assert plugin == "./plugins/plugin" and "profiler_bot_gender/stack.model" in zipfile.ZipFile(out / wheel).namelist()
    pins = files["constraints.txt"].decode().split()
    assert all(re.fullmatch(r"[a-z0-9-]+==[\w.]+", pin) for pin in pins)
    assert {"numba", "llvmlite"} <= {pin.split("=")[0] for pin in pins} and not any("torch" in pin for pin in pins)


def test_building_again_replaces_only_its_own_files(cli, write, out):
    cli("submission", "build", SUBMISSIONS / "own-plugin", "-o", out)
    write("out/notes.txt", "mine")
    cli("submission", "build", SUBMISSIONS / "pan19", "-o", out)
    assert (out / "notes.txt").exists() and not (out / "model.zip").exists()
    other = write("other/Dockerfile", "mine").parent
    assert "holds other files" in cli.fails("submission", "build", SUBMISSIONS / "pan19", "-o", other)


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ("", "missing required field `task`"),
        ('task = "bot-gender"\nmodle = "m"', "unknown field `modle`"),
        ('task = "pan20"', "not shipped trained"),
        ('task = "pan20"\nmodel = "m"', "is for bot-gender"),
        ('task = "bot-gender"\nmodel = "m"', "needs the plugin 'centroids'"),
        ('task = "bot-gender"\nplugins = ["absent"]', "is not a folder"),
        ('task = "bot-gender"\nsettings = {a = "$(id)"}', "TIRA's shell"),
    ],
)
def test_a_plan_that_could_not_work_is_refused(cli, write, tmp_path, plan, cause):
    write("submission.toml", plan)
    shutil.copy(SUBMISSIONS / "own-plugin/centroids.model", tmp_path / "m")
    assert cause in cli.fails("submission", "build", tmp_path)


def installed_as(out, script):
    """Have the Dockerfile install a script as `profiler`, in place of pip's work."""
    (out / "profiler").write_text(f'#!/bin/sh\n{script}\nexec {sys.executable} -m profiler "$@"\n')
    (out / "Dockerfile").write_text('ENV A=b\nRUN install profiler "$(dirname "$(command -v python)")"\n')


def test_a_rehearsal_in_a_virtualenv(cli, docker, pan, out):
    docker("exit 1")
    cli("submission", "build", SUBMISSIONS / "pan19", "-o", out)
    installed_as(out, 'test "$A" = b || exit 9; touch $inputDataset/written; nproc > $outputDir/cores || exit 9')
    found = profiler.check_submission(out, pan)
    assert found.verdict == "The output is a valid run of bot-gender, with 8 predictions." and found.peak_memory_mb > 50
    assert (pan / "written").exists() == ("read-only input" in found.not_held)
    installed_as(out, 'test "$1" = run && echo "<author/>" > $outputDir/x.xml && exit')
    assert "Validation failed" in cli.fails("submission", "check", out)


def test_a_rehearsal_in_docker_has_tiras_limits(cli, docker, tmp_path, pan, out):
    docker(f'echo "$@" >> {tmp_path}/calls; if [ "$1" = build ]; then echo image1 > "$5"; fi')
    cli("submission", "build", SUBMISSIONS / "pan19", "-o", out)
    assert "Passed in Docker" in cli("submission", "check", out, "-i", pan).out
    _, _, run, validate = (tmp_path / "calls").read_text().splitlines()
    for part in (
        "--network none --cpus 1 --memory 1024m",
        f"{pan}:/tira-data/input:ro",
        "image1 -c profiler run -i $inputDataset",
    ):
        assert part in run
    assert "profiler validate" in validate
