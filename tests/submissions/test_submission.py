"""Submissions. Installing needs an index, so `.ci/run` does the real rehearsal, and these use this environment."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest

import profiler
from conftest import TESTS, files_of
from invented_tasks import OWN_TASK, write_task
from test_docs import commands_in

SUBMISSIONS = TESTS.parent / "submissions"
BUILT = shutil.ignore_patterns("build", "*.model")


@pytest.fixture
def docker(write, monkeypatch):
    """Put a stand-in for Docker's client on the path."""

    if os.name != "posix":
        pytest.skip("The stand-in is a shell script")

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


@pytest.fixture
def client(write, monkeypatch):
    """TIRA's client if it is installed, and otherwise a stand-in with the same rule."""
    if not shutil.which("tira-cli"):
        write("client/tira-cli", "").chmod(0o755)
        python = write("client/python", '#!/bin/sh\ntest "$5" = "*.jsonl" && ls "$4"/*.jsonl\n')
        python.chmod(0o755)
        monkeypatch.setenv("PATH", str(python.parent), prepend=os.pathsep)


def test_a_task_that_we_do_not_ship_goes_through_a_rehearsal(cli, docker, client, write, tmp_path, out):
    assert len(OWN_TASK.splitlines()) <= 20
    docker("exit 1")
    task, plan = write("entry/my task.toml", OWN_TASK), 'task = "my task.toml"\nmodel = "m"\n'
    cli("train", "-i", write_task(tmp_path / "train", "own", 12), "--task", task, "-o", task.with_name("m"))
    cli("submission", "build", write("entry/submission.toml", plan).parent, "-o", out)
    installed_as(out, "")
    said = cli("submission", "check", out).out
    assert "valid run of sarcasm27, with 6 predictions" in said and "client takes it as *.jsonl" in said
    assert json.loads((out / "built.json").read_text())["fields"] == ["item", "sarcastic"]
    docker('if [ "$1" = build ]; then echo image > "$5"; fi')  # This run writes nothing.
    assert "does not take the output as *.jsonl" in cli.fails("submission", "check", out)
    task.write_text(OWN_TASK.replace("answers", "other"))
    assert "has changed since" in cli.fails("submission", "build", task.parent)


def test_the_worked_example_and_its_printed_steps_commit_the_whole_build(cli, docker, write, tmp_path, monkeypatch):
    entry = shutil.copytree(SUBMISSIONS / "voight-kampff", tmp_path / "submissions/voight-kampff", ignore=BUILT)
    monkeypatch.chdir(tmp_path)
    docker('if [ "$1" = build ]; then echo image > "$5"; fi')
    subprocess.run(["git", "init", "--quiet"], check=True)
    write(".gitignore", "build/\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write("gitconfig", f"[core]\nexcludesFile = {write('x', '*.whl')}")))
    for command in commands_in((entry / "README.md").read_text()):
        if "submission check" not in command:
            steps = cli(*command.split()[1:]).out.partition("\n")[2]
    # What the client asks of the repository, and then what it packs.
    asks = 'test -z "$(git status --porcelain)" && git remote && git branch --show-current && git ls-files'
    write("bin/tira-cli", f"#!/bin/sh\n{asks}").chmod(0o755)
    for _ in range(2):
        said = subprocess.run(["sh", "-c", steps], check=True, capture_output=True, text=True).stdout.split()
    assert said[0] == "origin" and {"Dockerfile", "model.zip", "sample/sample.jsonl"} < set(said)
    assert {*said[2:]} == {"built.json", *json.loads((entry / "build/built.json").read_text())["files"]}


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
