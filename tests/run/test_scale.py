"""Dumps that wait on disk, Dask, and faults. Each must give what one process in memory gives."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pandas as pd
import pytest

import invented
import profiler
from conftest import TESTS, files_of, set_in

resource = pytest.importorskip("resource")
PROFILER = [sys.executable, "-m", "profiler"]


@pytest.fixture
def on_disk(monkeypatch):
    @contextmanager
    def small_limits():
        with monkeypatch.context() as patch:
            for name, value in {
                "run.plan.MOST_POSTS_IN_MEMORY": 0,
                "read.partitions.PARTITION_POSTS": 150,
                "read.spill.FETCHED_ROWS": 50,
                "read.tables.BATCH_ROWS": 40,
                "read.tidy.CHUNK_ROWS": 80,
                "run.spilled.PART_ROWS": 100,
            }.items():
                set_in(patch, name, value)
            yield

    return small_limits


@pytest.fixture
def messy(tmp_path):
    """Two files with copies of posts, clashing and missing ids, missing authors, and dates in an unclear order."""
    posts = invented.timelines(5).sort_values("created_at").rename(columns={"user": "handle"})
    posts = posts.assign(
        post_id=range(len(posts)),
        author_id="id" + posts["handle"],
        created_at=posts["created_at"].dt.strftime("%d/%m/%Y"),
    )
    first, second = (
        posts[:300].sort_values("created_at"),
        pd.concat([posts[280:], posts[:5].assign(text="Otro texto con el mismo número")]),
    )
    second = second.assign(handle=second["handle"].str.upper(), lang=None).astype({"post_id": object})
    second.iloc[40:80, second.columns.get_indexer(["author_id"])] = None
    second.iloc[70:90, second.columns.get_indexer(["post_id", "handle"])] = None
    (folder := tmp_path / "in [1]").mkdir()
    first.to_csv(folder / "a.csv", index=False)
    pd.concat([second, second[85:88]]).to_csv(folder / "b.csv", index=False)
    return folder


@pytest.mark.parametrize("options", [(), ("--format", "csv", "--per", "author"), ("--format", "parquet", "--explain")])
def test_a_dump_on_disk_gives_what_it_gives_in_memory(cli, on_disk, messy, tmp_path, options):
    whole = cli("run", "-i", messy, "-o", tmp_path / "whole", *options)
    with on_disk():
        parts = cli("run", "-i", messy, "-o", tmp_path / "parts's [1]", *options)
    first, second = files_of(tmp_path / "whole"), files_of(tmp_path / "parts's [1]")
    assert (
        first.keys() == second.keys()
        and len(first) == 8
        and sorted(whole.err.split("\n")) == sorted(parts.err.split("\n"))
    )
    for name in first.keys() - {".profiler-tables.json"}:
        if name.endswith(".parquet"):
            pd.testing.assert_frame_equal(
                *(pd.read_parquet(tmp_path / each / name) for each in ("whole", "parts's [1]")), atol=2e-4
            )
        else:
            assert first[name] == second[name], name


@pytest.mark.parametrize(
    "command", [("convert",), ("features", "--per", "post", "--carry", "mood"), ("features", "--carry", "handle")]
)
def test_other_tables_of_a_dump_on_disk_are_the_same_too(cli, on_disk, messy, tmp_path, command):
    labelled = pd.read_csv(messy / "a.csv", dtype=str).assign(mood="calm", Mood="other", empty=None)
    labelled.to_csv(messy / "a.csv", index=False)
    whole = cli(*command, "-i", messy, "-o", tmp_path / "table.csv"), (tmp_path / "table.csv").read_bytes()
    with on_disk():
        parts = cli(*command, "-i", messy, "-o", tmp_path / "table.csv"), (tmp_path / "table.csv").read_bytes()
    assert parts == whole and len(whole[1].splitlines()) > 10


def test_a_system_that_looks_back_gets_the_whole_dump(on_disk, write):
    plugin = """
import profiler
from sklearn.linear_model import LinearRegression

class Crowd:
    def transform(self, examples):
        stream = examples.history.stream
        everyone = profiler.Events(stream.authors * 0, stream.times)
        return examples.history.before(everyone, examples.history.rows * 0).count()[:, None]

@profiler.hookimpl
def profiler_declare():
    return [profiler.System("crowd", Crowd, LinearRegression, kinds=("number",))]
"""
    profiler.load_plugin(write("crowd.py", plugin))
    posts = invented.timelines(5).assign(day=lambda posts: posts["created_at"].dt.day_of_year + 0.5)
    model = profiler.train(posts, target="day", unit="post", system="crowd")
    whole = profiler.run(posts, model=model)["day"]
    with on_disk():
        pd.testing.assert_frame_equal(profiler.run(posts, model=model)["day"], whole)


def test_a_huge_timeline_is_sampled_whatever_its_order(override):
    override("corpus.corpus.MOST_TIMELINE_POSTS", 30)
    posts = invented.timelines(2)
    first, second = (profiler.features(each, settings={"features": "timeline"}) for each in (posts, posts[::-1]))
    pd.testing.assert_frame_equal(first, second, atol=1e-5)
    assert len(profiler.read(posts).of_authors(pd.Index([0, 1]).to_numpy()).posts) == 60


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
    ) as made:
        yield made


@pytest.mark.extra
def test_dask_gives_the_same_even_if_a_worker_is_killed(cli, cluster, on_disk, messy, tmp_path, monkeypatch):
    from profiler.run.spilled import SpilledTable

    tasks, killed, add = ("--task", "bot-gender", "--task", "affect"), [], SpilledTable.append

    def add_and_kill(table, part):
        if not killed:
            killed.append(cluster.workers[0].process.pid)
            os.kill(killed[0], signal.SIGKILL)
        add(table, part)

    cli("run", "-i", messy, "-o", tmp_path / "here", *tasks)
    monkeypatch.setattr(SpilledTable, "append", add_and_kill)
    with on_disk():
        cli("run", "-i", messy, "-o", tmp_path / "there", *tasks, "--scheduler", cluster.scheduler_address)
    assert killed and files_of(tmp_path / "here") == files_of(tmp_path / "there")


@pytest.mark.extra
def test_pan_input_and_comparisons_run_on_dask(cli, cluster, pan, tmp_path):
    for name, options in {"here": (), "there": ("--scheduler", cluster.scheduler_address)}.items():
        cli("run", "-i", pan, "-o", tmp_path / name, *options)
    assert files_of(tmp_path / "here") == files_of(tmp_path / "there")
    profiler.load_plugin(TESTS.parent / "submissions/own-plugin/plugin/centroids.py")
    for given in (
        {"input": invented.labelled_posts(), "target": "mood", "unit": "post", "system": "centroids"},
        {"input": invented.network(), "task": "cascade", "system": "default", "settings": {"cuts": "2,5"}},
    ):
        (here,), (there,) = (
            profiler.compare(**given, intervals=False, scheduler=at) for at in (None, cluster.scheduler_address)
        )
        pd.testing.assert_frame_equal(here.predictions, there.predictions)


def commands(pan, posts, out):
    own = ["-i", posts, "--target", "mood", "--unit", "post"]
    return {
        "run on PAN": ["run", "-i", pan, "-o", out],
        "run on a dump": ["run", "-i", posts, "-o", out, "--task", "affect"],
        "train": ["train", *own, "--system", "baseline", "-o", out / "model"],
        "compare": ["compare", *own, "--system", "baseline", "-o", out],
    }


# Has a process stop itself at the worst moment: when its new output is written, and is about to replace the old.
STOPPING = """
import os, pathlib, signal, sys, time
from profiler.cli.main import program
def stop(*_):
    os.kill(os.getpid(), int(os.environ["SIGNAL"]))
    time.sleep(30)
pathlib.Path.replace = stop
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it as ignored.
program()
"""


@pytest.mark.parametrize("name", commands(None, None, TESTS))
def test_a_fault_leaves_earlier_output_whole_and_a_rerun_is_right(cli, name, pan, tmp_path, out):
    def results(folder):
        return {path: data for path, data in files_of(folder).items() if not path.endswith("scores.json")}

    invented.labelled_posts(60).to_csv(posts := tmp_path / "posts.csv", index=False)
    command = list(map(str, commands(pan, posts, out)[name]))
    cli(*command)
    before = results(out)
    if name != "compare":  # Other data would go to a folder of its own.
        invented.labelled_posts(60, seed=1).to_csv(posts, index=False)
        invented.write_pan(pan, 5, seed=2)

    def full_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

    # Every command but `run` on PAN writes through one function, so each of them meets one kind of fault.
    faults = {"run on a dump": [signal.SIGINT], "train": [None], "compare": [signal.SIGKILL]}
    for stopped_by in faults.get(name, [None, signal.SIGINT, signal.SIGKILL]):
        start = [sys.executable, "-c", STOPPING] if stopped_by else PROFILER
        environment = os.environ | {"SIGNAL": str(int(stopped_by or 0)), "PYTHONDONTWRITEBYTECODE": "1"}
        done = subprocess.run(
            [*start, *command],
            capture_output=True,
            text=True,
            env=environment,
            preexec_fn=None if stopped_by else full_disk,
        )
        assert done.returncode and "Traceback" not in done.stderr and (stopped_by or "too large" in done.stderr)
        assert {path: data for path, data in results(out).items() if path in before} == before
    cli(*command)
    cli(*commands(pan, posts, tmp_path / "clean")[name])
    assert results(out) == results(tmp_path / "clean")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap")
@pytest.mark.parametrize(
    ("name", "cause"), [("line.jsonl.gz", "32 MB|times its size"), ("cell.csv", "32 MB"), ("deep.xml", "malformed")]
)
def test_input_past_a_limit_is_refused_quickly_under_a_memory_cap(write, tmp_path, name, cause):
    import gzip
    import re

    data = {
        "line.jsonl.gz": lambda: gzip.compress(b'{"text": "') + gzip.compress(b"a" * 2**24) * 500,
        "cell.csv": lambda: b"text\n" + b"a" * 2**26,
        "deep.xml": lambda: b"<author>" + b"<a>" * 10**6,
    }[name]()

    def capped():
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))

    start, command = time.perf_counter(), [*PROFILER, "convert", "-i", write(name, data), "-o", tmp_path / "a.csv"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=capped, timeout=120)
    assert done.returncode == 1 and re.search(cause, done.stderr) and "Traceback" not in done.stderr, (
        time.perf_counter() - start
    )


def test_tasks_in_one_run_share_tokens_and_features(monkeypatch):
    from profiler.text import tokens
    from profiler_affect.network import Network

    models, calls = [profiler.shipped_model(task) for task in ("affect", "circumplex", "emotion", "bot-gender")], []
    corpus = profiler.read(invented.timelines(2))
    for owner, name in ((Network, "encode"), (tokens, "scan")):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, real=real, name=name: calls.append(name) or real(*given))
    assert len(profiler.predict(corpus, *models, jobs=1)) == 4 and sorted(calls) == ["encode", "scan"]


def test_tasks_on_authors_and_on_posts_share_each_batchs_tokens(pan, monkeypatch, override):
    from profiler.text import tokens

    (pan / "es/zz.xml").write_text("")  # Its batch has no posts.
    corpus, models = profiler.read(pan), [profiler.shipped_model(task) for task in ("bot-gender", "affect")]
    apart = {task: table for model in models for task, table in profiler.predict(corpus, model).items()}
    sizes, tokenize = [], tokens.tokenize
    monkeypatch.setattr(tokens, "tokenize", lambda texts: sizes.append(len(texts)) or tokenize(texts))
    override("corpus.examples.BATCH_POSTS", 60)
    for task, table in profiler.predict(corpus, *models).items():
        pd.testing.assert_frame_equal(table, apart[task])
    assert sorted(sizes) == [0, 60, 60, 60, 60]


@pytest.mark.skipif(sys.platform != "linux", reason="Only there can a name be other than Unicode")
def test_a_dump_on_disk_can_go_to_a_folder_with_a_latin_1_name(cli, on_disk, messy, tmp_path):
    with on_disk():
        cli("run", "-i", messy, "-o", tmp_path / os.fsdecode(b"caf\xe9"), "--task", "affect")
    assert profiler.validate(tmp_path / os.fsdecode(b"caf\xe9"), messy)
