"""The command runs PAN input in copies of its process. They must give what one thread gives, and end with it."""

import shutil
import signal
import subprocess
import sys

import psutil
import pytest

import invented
from conftest import TESTS, files_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only there does the command fork")

IN_SMALL_BATCHES = """
import os, signal, sys, time
from profiler.cli.main import program
from profiler.run import plan
plan.PAN_PARTITION_BYTES, parent, read = 5000, os.getpid(), plan.read_authors

def watched(files):
    print(os.getpid() != parent, os.getpid(), flush=True)
    {}
    return read(files)

plan.read_authors = watched
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it as ignored.
program()
"""


def forked(*arguments, fault=""):
    command = [sys.executable, "-c", IN_SMALL_BATCHES.format(fault), "run", "--jobs", "2", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("zipped", [False, True])
def test_the_output_and_the_skips_are_those_of_one_thread(cli, pan, tmp_path, out, zipped):
    for name in ("en/en1x0.xml", "es/es1x3.xml"):
        (pan / name).write_text("<author>")
    given = shutil.make_archive(tmp_path / "pan", "zip", pan) if zipped else pan
    alone = cli("run", "-i", given, "-o", tmp_path / "alone", "--format", "csv", "--jobs", 1)
    done = forked("-i", given, "-o", out, "--format", "csv")
    assert done.stderr == alone.err and "Skipped 2" in alone.err and files_of(out) == files_of(tmp_path / "alone")
    assert ("True" in done.stdout) != zipped
    assert "leave out --strict" in forked("-i", given, "-o", out, "--strict").stderr


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("os.kill(os.getpid(), signal.SIGKILL)", "was killed"),
        ("os.kill(parent, signal.SIGKILL); time.sleep(99)", ""),
        ("if 'en1x0' in [file.author_id for file in files]: os.kill(parent, signal.SIGINT)", "Aborted"),
    ],
)
def test_a_fault_leaves_no_process_and_no_prediction(pan, out, fault, said):
    done = forked("-i", pan, "-o", out, fault=fault)
    assert done.returncode in (1, -signal.SIGKILL) and said in done.stderr and "Traceback" not in done.stderr
    workers = [each for each in psutil.process_iter() if str(each.pid) in done.stdout.split()]
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(workers, 1)[1])
    assert not list(out.glob("[!.]*"))


def test_a_system_that_does_not_declare_it_stays_in_one_process(pan, out):
    done = forked("-i", pan, "-o", out, "--model", TESTS / "data/models/format-1/ngram-svm.model")
    assert not done.returncode and "False" in done.stdout and "True" not in done.stdout


BROKEN = """
import profiler

@profiler.hookimpl
def profiler_declare():
    return [profiler.System("broken", None, lambda: 1 / 0)]
"""


def test_folds_in_several_processes_give_the_same_results_and_failures(write, tmp_path):
    invented.labelled_posts().to_csv(tmp_path / "posts.csv", index=False)
    systems = ["--plugin", write("faulty.py", BROKEN), "--system", "broken", "--system", "linear"]

    def compare(jobs):
        arguments = [
            "-i",
            tmp_path / "posts.csv",
            "--target",
            "team",
            "--unit",
            "post",
            *systems,
            "-o",
            tmp_path / jobs,
            "--jobs",
            jobs,
        ]
        command = [sys.executable, "-m", "profiler", "compare", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=100)
        return done.stderr, [path.read_bytes() for path in (tmp_path / jobs).rglob("predictions*")]

    said, predictions = compare("2")
    assert (said, predictions) == compare("1") and len(predictions) == 1 and "broken: ZeroDivisionError" in said
