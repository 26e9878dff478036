"""A stranger's plugin can declare every kind of task, and is kept from the truth and the future."""

import ast
import importlib
import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import invented
import profiler
from conftest import TESTS, rows_of
from profiler.corpus.examples import every


@pytest.fixture
def dump(toy, tmp_path):
    invented.stream().to_parquet(tmp_path / "stream.parquet")
    return tmp_path / "stream.parquet"


def test_pair_task(cli, dump, tmp_path, out):
    habit, baseline = profiler.compare(dump, task="sharing")
    assert (habit.system, habit.scores["shares_macro_f1"], habit.scores.examples) == ("habit", 1, 36)
    assert baseline.scores["shares_macro_f1"] == pytest.approx(0.4)
    cli("train", "-i", dump, "--task", "sharing", "-o", tmp_path / "m")
    cli("run", "-i", dump, "-o", out, "--model", tmp_path / "m")
    last = {(row["author_id"], row["post_id"]): row["shares"] for row in rows_of(out / "sharing.jsonl")}
    assert (last["fay", "ann19"], last["fay", "bob19"]) == ("yes", "no")
    assert profiler.evaluate(out, dump).examples == 120


def test_daily_task(cli, dump, out):
    cli("compare", "-i", dump, "--task", "reach", "--system", "mean", "--system", "baseline", "-o", out)
    mean, baseline = (
        json.loads(next(out.glob(f"reach/*/{name}/scores.json")).read_text()) for name in ("mean", "baseline")
    )
    assert (mean["folds"], mean["examples"], mean["split"]) == (13, 39, "Daily(window=7, start=None, end=None)")
    assert mean["metrics"][0]["value"] < baseline["metrics"][0]["value"] / 3
    assert (
        "18 examples"
        in cli("compare", "-i", dump, "--task", "reach", "--system", "mean", "--test-from", "2024-01-15").out
    )
    assert "nothing to test" in cli.fails("compare", "-i", dump, "--task", "reach", "--test-from", "2030-01-01")


def test_daily_folds_train_only_on_truth_that_was_known():
    examples = every("post", profiler.read(invented.stream()))
    times = examples.table["created_at"]
    folds = list(profiler.Daily(window=7)(examples, pd.DataFrame({"known_at": times + pd.Timedelta(days=2)})))
    assert len(folds) == 13
    for train, test, _ in folds:
        assert set((times[test].min().floor("D") - times[train].dt.floor("D")).dt.days) == {3, 4, 5, 6, 7}


def test_the_future_changes_no_prediction(dump):
    model, posts = profiler.train(dump, task="reach"), invented.stream()
    moment = pd.Timestamp("2024-01-12", tz="UTC")
    changed = posts.assign(
        repost_count=posts["repost_count"].mask(posts["created_at"] >= moment - pd.Timedelta(days=2), 9999)
    )
    before, after = (
        profiler.run(table, model=model)["reach"]["reach"].set_axis(table["created_at"]) for table in (posts, changed)
    )
    assert before[:moment].equals(after[:moment]) and not before.equals(after)


def test_history_comes_from_another_dump(dump):
    model = profiler.train(dump, task="reach")
    draft = pd.DataFrame({"author_id": ["cy"], "created_at": "2024-02-01", "text": "new post", "lang": "en"})
    alone, informed = (profiler.run(profiler.Input(draft, history=each), model=model)["reach"] for each in (None, dump))
    assert len(informed) == 1 and alone["reach"][0] < 20 and informed["reach"][0] > 180


@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 9), st.integers(0, 50)), min_size=1, max_size=12))
def test_history_matches_looking_back_by_hand(rows):
    day = pd.Timedelta(days=1)
    table = pd.DataFrame(rows, columns=["author_id", "day", "repost_count"]).reset_index(names="post_id")
    corpus = profiler.read(
        table.assign(created_at=pd.Timestamp("2024-01-01") + table["day"] * day, text="hi", lang="en")
    )
    found = every("post", corpus).history.repost_counts(lag=profiler.DAY)
    known = [[count for other, then, count in rows if other == author and then + 1 < now] for author, now, _ in rows]
    np.testing.assert_array_equal([found.count(), found.total()], [list(map(len, known)), list(map(sum, known))])


def test_a_feature_cannot_read_the_final_count(cli, dump, tmp_path):
    assert "known only later" in cli.fails(
        "train", "-i", dump, "--task", "reach", "--system", "cheat", "-o", tmp_path / "m"
    )


def test_run_takes_the_tasks_that_suit_a_dump(cli, dump, out):
    cli("run", "-i", dump, "-o", out)
    assert {row["shouts"] for row in rows_of(out / "shouting.jsonl") if row["author_id"] == "cy"} == {"yes"}
    assert "no truth" in cli.fails("compare", "-i", dump, "--task", "shouting")
    plain = TESTS.parent / "examples/tweets.csv"
    assert "Left out shouting: the input has no repost_count" in cli("run", "-i", plain, "-o", out).err
    assert (out / "shouting.jsonl").exists()  # It is another input's.
    assert "needs repost_count" in cli.fails("run", "-i", plain, "-o", out, "--task", "shouting")
    assert "not shipped trained" in cli.fails("run", "-i", dump, "-o", out, "--task", "reach")


def test_analysis(cli, dump, out):
    cli("analyze", "volume", "-i", dump, "-o", out, "--set", "top=1")
    assert pd.read_csv(out / "volume-shouts.csv").to_numpy().tolist() == [["cy", 20]]
    assert "takes a whole number" in cli.fails("analyze", "volume", "-i", dump, "-o", out, "--set", "top=many")


def test_readers_and_writers(cli, toy, write, tmp_path):
    write("dump/a.notes", "ann says fish &amp; chips\n")
    write("dump/b.jsonl", '{"key": 5, "by": {"name": "bob"}, "says": "RT @ann: fish"}')
    found = profiler.convert(tmp_path / "dump", tmp_path / "a.html")
    assert found.formats == {"notes": 1, "chirps": 1}
    assert found.posts[["author_id", "text", "is_repost"]].to_numpy().tolist() == [
        ["ann", "fish & chips", False],
        ["bob", "fish", True],
    ]
    assert "<table" in (tmp_path / "a.html").read_text()


def test_any_scikit_learn_pair_is_a_system(cli, toy, pan_train, pan, tmp_path, out):
    cli("train", "-i", pan_train, "--system", "ridge", "--set", "alpha=0.5", "-o", tmp_path / "m")
    cli("run", "-i", pan, "-o", out, "--model", tmp_path / "m")
    assert profiler.evaluate(out, pan)["accuracy"] == 1
    assert profiler.load_model(tmp_path / "m").settings == {"alpha": 0.5}
    assert profiler.run(pan, model=tmp_path / "m", explain=True)["bot-gender"]["explanation"][0]["type"]["words"]
    assert "toy_plugin.Shouting" in cli.fails("train", "-i", pan_train, "--system", "secretive", "-o", tmp_path / "n")
    assert not (tmp_path / "n").exists()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("import absent_library", "absent_library"),
        ("", "no `profiler_declare`"),
        ("import profiler\n@profiler.hookimpl\ndef profiler_declare(): return [1]", "declared 1"),
    ],
)
def test_a_broken_plugin_stops_only_what_needs_it(cli, install, write, tmp_path, pan, out, body, cause):
    module = f"broken{len(body)}"
    write(f"site/{module}.py", body)
    write("site/broken-1.dist-info/METADATA", "Name: broken\nVersion: 1\n")
    write("site/broken-1.dist-info/entry_points.txt", f"[profiler]\nbroken = {module}\n")
    install(tmp_path / "site")
    assert cause in cli("plugins").out
    cli("run", "-i", pan, "-o", out)
    assert "'broken' is broken" in cli.fails("run", "-i", pan, "-o", out, "--task", "theirs")


def test_our_plugins_use_only_the_public_api_and_the_core_names_none():
    root = TESTS.parent
    for path in root.glob("plugins/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "profiler":
                assert node.module == "profiler" and {name.name for name in node.names} <= set(profiler.__all__), path
            if isinstance(node, ast.Import):
                assert not any(name.name.startswith("profiler.") for name in node.names), path
            if isinstance(node, ast.Attribute):
                assert getattr(node.value, "id", "") != "profiler" or node.attr in profiler.__all__, path
                assert node.attr not in ("_corpus", "_whole", "_rows", "_table", "_made") or node.value.id == "self", (
                    path
                )
    for path in set(root.glob("src/**/*.py")) - {root / "src/profiler/models/migrations.py"}:
        code = re.sub(r'(?s)>>> .*?"""', "", path.read_text(encoding="utf-8"))  # Examples may.
        assert not any(name in code for name in ("bot-gender", "bot_gender")), path


def test_a_plugin_that_builds_on_another_declares_it(cli, write):
    code = "import profiler, profiler_affect\n@profiler.hookimpl\ndef profiler_declare():\n    return [{}]"
    said = cli.fails("plugins", "check", write("silent.py", code.format("profiler.BuildsOn('absent')")))
    assert "BuildsOn('affect')" in said and "builds on the plugin 'absent', which is missing" in said
    assert "passed" in cli("plugins", "check", write("honest.py", code.format("profiler.BuildsOn('affect')"))).out


def test_importing_a_folder_does_not_hide_the_function_of_its_name():
    names = ["run", "read", "evaluate", "analyze", "plugins"]
    assert all(importlib.import_module(f"profiler.{name}") and callable(getattr(profiler, name)) for name in names)
