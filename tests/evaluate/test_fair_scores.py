"""A score is fair or refused, and no result is lost."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import invented
import profiler
from conftest import TESTS

MOOD = {"target": "mood", "unit": "post"}
FORMAT_1 = TESTS / "data/results-1"


def gibberish(count, seed=0, words=8):
    letters = np.random.default_rng(seed).choice(list("abcdefghijklmnopqrstuvwxyz"), (count, words, 5))
    return [" ".join(map("".join, text)) for text in letters]


def coin_tosses(count, seed=0):
    """Posts whose labels cannot be learned, each by its own author."""
    ids = [f"s{seed}x{number}" for number in range(count)]
    moods = np.random.default_rng(seed).choice(["up", "down"], count)
    return pd.DataFrame({"post_id": ids, "author_id": ids, "text": gibberish(count, seed), "lang": "en", "mood": moods})


def numbered(table, prefix="p"):
    return table.assign(post_id=[f"{prefix}{number}" for number in range(len(table))]).reset_index(drop=True)


def accuracy(table, **options):
    (result,) = profiler.compare(table, **MOOD | options, system="linear", intervals=False)
    return result.scores["mood_accuracy"]


def saved(table, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_csv(path, index=False)
    return path


SPY = """
import profiler

class Spy:
    def fit(self, examples, y):
        self.seen = set(examples)
    def predict(self, examples):
        return ["down" if text in self.seen else "up" for text in examples]

@profiler.hookimpl
def profiler_declare():
    evaluator = profiler.Evaluator((profiler.auc("mood", "up"),), profiler.ByAuthor())
    return [
        profiler.System("spy", None, Spy, options=(profiler.Option("note", ""),)),
        profiler.Task("moods", "post", (profiler.Target("mood", ("down", "up")),), evaluator=evaluator),
    ]
"""


@pytest.fixture
def spy(write):
    """A system that says `down` for a text that it was trained on, and a task that is ranked by scores."""
    profiler.load_plugin(write("spy.py", SPY))


class TestNoResultReplacesAnother:
    def test_other_training_data(self, cli, tmp_path, out):
        test = saved(coin_tosses(40, 9), tmp_path / "test.csv")
        for seed, name in [(1, "a/train.csv"), (2, "a/train.tsv.csv"), (3, "b/train.csv"), (1, "a/train.csv")]:
            train = saved(coin_tosses(40, seed), tmp_path / name)
            cli(
                "compare",
                "-i",
                train,
                "--test",
                test,
                "--target",
                "mood",
                "--unit",
                "post",
                "--system",
                "baseline",
                "-o",
                out,
            )
        (ranking,) = profiler.leaderboard(out).rankings
        assert len(ranking.results) == len(list(out.rglob("scores.json"))) == 3
        assert sorted(ranking.table["trained_on"].dropna()) == ["a-train", "a-train", "b-train"]

    def test_similar_or_long_settings(self, spy, out):
        notes = ["a b", "a/b", "a" + "x" * 300, "b" + "x" * 300]
        for note in notes:
            profiler.compare(coin_tosses(20), out, **MOOD, system="spy", settings={"note": note}, intervals=False)
        assert {json.loads(path.read_text())["settings"]["note"] for path in out.rglob("scores.json")} == set(notes)

    def test_another_file_at_a_settings_path(self, spy, write, out):
        for content in ("one", "two", "two"):
            settings = {"note": str(write("words.txt", content))}
            profiler.compare(coin_tosses(20), out, **MOOD, system="spy", settings=settings, intervals=False)
        assert len(list(out.rglob("scores.json"))) == 2

    def test_other_runs_of_one_name(self, tmp_path, out):
        truth = coin_tosses(20)
        for mood in ("up", "down", "up"):
            run = saved(truth.assign(mood=mood), tmp_path / mood / "mood.csv")
            profiler.compare(truth, out, **MOOD, runs={"theirs": run}, intervals=False)
        assert len(profiler.leaderboard(out).rankings[0].results) == 2


class TestSpellings:
    @pytest.mark.parametrize(
        ("true", "said"),
        [
            (["Angry", "Calm"], ["angry", "CALM"]),
            (["very  sad", "ok"], [" Very sad", "ok "]),
            (["1", "2"], ["1.0", "2.00"]),
        ],
    )
    def test_a_label(self, write, true, said):
        truth = coin_tosses(2).assign(mood=true)
        rows = [json.dumps({"post_id": id_, "mood": mood}) for id_, mood in zip(truth["post_id"], said, strict=True)]
        scores = profiler.evaluate(write("run/mood.jsonl", "\n".join(rows)), truth, **MOOD)
        assert scores["mood_accuracy"] == 1 and len(scores.labels) == 2

    def test_a_set_of_labels(self, write):
        truth = coin_tosses(2).assign(Joy=[1, 0], Fear=[0, 1])
        run = write(
            "run/labels.jsonl", '{"post_id": "s0x0", "labels": ["joy"]}\n{"post_id": "s0x1", "labels": ["FEAR "]}'
        )
        assert profiler.evaluate(run, truth, target=["Joy", "Fear"], unit="post")["labels_macro_f1"] == 1

    def test_score_columns(self, spy, tmp_path):
        truth = coin_tosses(4).assign(mood=["up", "up", "down", "down"])
        run = truth.assign(mood="down", **{"mood:UP": [0.4, 0.3, 0.2, 0.1]})
        assert profiler.evaluate(saved(run, tmp_path / "moods.csv"), truth, task="moods")["auc"] == 1

    def test_a_test_set(self):
        test = invented.labelled_posts(40, seed=1)
        assert accuracy(invented.labelled_posts(120), test=test.assign(mood=test["mood"].str.upper())) > 0.9


class TestCopies:
    @pytest.mark.parametrize("authors", [600, 30])
    def test_of_a_post_teach_nothing(self, authors):
        posts = coin_tosses(120)
        forms = ["{}", "{}!", "{} https://example.org/1", "@someone {}", "{} ."]
        copies = numbered(pd.concat([posts.assign(text=posts["text"].map(form.format)) for form in forms]))
        assert accuracy(copies.assign(author_id=np.random.default_rng(0).permutation(600) % authors)) < 0.65

    def test_a_repost_that_was_cut_short_shares_its_originals_fold(self):
        posts = coin_tosses(100).assign(text=gibberish(100, words=30))
        reposts = posts.assign(author_id="r" + posts["author_id"], text="RT @a: " + posts["text"].str[:120] + "…")
        table = numbered(pd.concat([posts, reposts]))
        examples = profiler.train(table, **MOOD, system="baseline").examples(profiler.read(table))
        for _, test in profiler.ByAuthor()(examples, table[["mood"]]):
            assert len(test) >= 30 and set(test[test < 100]) == set(test[test >= 100] - 100)

    def test_of_a_timeline_teach_nothing(self):
        posts = coin_tosses(60).loc[np.repeat(range(60), 10)].assign(text=gibberish(600))
        copies = [posts.sample(frac=0.9, random_state=n) for n in range(4)]
        copies = [each.assign(author_id=each["author_id"] + f"-{n}") for n, each in enumerate(copies)]
        assert accuracy(numbered(pd.concat(copies)), unit="author") < 0.7

    def test_a_stock_phrase_chains_nobody_and_is_not_trained_on(self, spy):
        posts = coin_tosses(200).assign(author_id=np.arange(200) // 5)
        posts.loc[::5, "text"] = "Thanks!"
        (result,) = profiler.compare(posts, **MOOD, system="spy", intervals=False)
        assert result.details["folds"] == 5 and result.predictions["mood"].tolist() == ["up"] * 200

    def test_in_a_split_by_time(self, spy):
        posts = coin_tosses(40).assign(created_at=["2024-01-01"] * 30 + ["2024-02-01"] * 10)
        posts.loc[30:, "text"] = posts["text"][:10].to_numpy()
        (result,) = profiler.compare(posts, **MOOD, system="spy", test_from="2024-01-15", intervals=False)
        assert result.predictions["mood"].tolist() == ["up"] * 10


class TestAuthors:
    @pytest.fixture
    def posts(self):
        posts = coin_tosses(40).loc[np.repeat(range(40), 5)]
        posts = numbered(posts.assign(text=posts["text"] + " " + gibberish(200, 1, words=2)))
        return posts.rename(columns={"author_id": "speaker"})

    def test_a_task_on_authors_needs_them(self, cli, posts, tmp_path):
        table, options = saved(posts, tmp_path / "posts.csv"), ("--target", "mood", "--unit", "author")
        run = saved(pd.DataFrame({"author_id": ["a"], "mood": ["up"]}), tmp_path / "run/mood.csv")
        known = saved(posts.rename(columns={"speaker": "author_id"}), tmp_path / "known.csv")
        for command in [
            ("train", "-i", table, "-o", tmp_path / "model", *options),
            ("train", "-i", table, "-o", tmp_path / "model", "--task", "retweet"),
            ("compare", "-i", table, *options),
            ("compare", "-i", known, "--test", table, *options),
            ("evaluate", "-i", run, "--truth", table, *options),
        ]:
            assert "--column author_id=speaker" in cli.fails(*command)

    def test_posts_are_grouped_by_a_column_that_looks_like_the_author(self, posts):
        assert accuracy(posts) < 0.7


class TestOverlap:
    @staticmethod
    def result(train, test, unit="post"):
        return profiler.compare(train, test=test, target="mood", unit=unit, system="baseline", intervals=False)[0]

    def test_is_marked_everywhere_and_never_ranked(self, cli, tmp_path, out):
        test = coin_tosses(40, 1)
        options = "--test", saved(test, tmp_path / "test.csv"), "--target", "mood", "--unit", "post", "-o", out
        trains = {"clean": coin_tosses(40), "leaky": pd.concat([coin_tosses(40), test[:10]])}
        for name, train in trains.items():
            said = cli("compare", "-i", saved(train, tmp_path / f"{name}.csv"), "--system", "baseline", *options).out
            assert ("overlaps the training data" in said) == (name == "leaky")
        board = profiler.leaderboard(out)
        clean, leaky = board.rankings
        assert (clean.overlapping, leaky.overlapping) == (False, True) and board.overall["coverage"].tolist() == [1]
        assert leaky.table["rank"].isna().all() and leaky.table["overlap"][0] == 10 and len(clean.results) == 1
        for suffix in ("md", "tex", "html"):
            assert "overlapping the training" in cli("leaderboard", out, "-o", tmp_path / f"board.{suffix}").out
            assert "overlapping the training" in (tmp_path / f"board.{suffix}").read_text(encoding="utf-8")
        cli("leaderboard", out, "-o", tmp_path / "board.csv")
        table = pd.read_csv(tmp_path / "board.csv").query("system == 'baseline'")
        assert table["overlapping"].tolist() == table["rank"].isna().tolist() == [False, True]

    def test_a_board_of_nothing_else(self, cli, pan, out, tmp_path):
        cli("compare", "-i", pan, "--test", pan, "--system", "baseline", "--official", "-o", out)
        for suffix in ("md", "tex", "html", "csv"):
            assert "not ranked" in cli("leaderboard", out, "-o", tmp_path / f"board.{suffix}").out

    def test_by_text_by_id_and_by_author(self):
        train, test = coin_tosses(100), coin_tosses(100, 1)
        copied = self.result(train, pd.concat([test, numbered(train[:10], "other")]))
        assert copied.overlapping and copied.details["overlap"]["by_text"] == 10
        ids = [str(1_600_000_000_000_000_000 + number) for number in range(100)]
        assert self.result(train.assign(post_id=ids), test.assign(post_id=ids)).details["overlap"]["by_id"] == 100
        test.loc[0, "author_id"] = train["author_id"][0]
        assert self.result(train, test, "author").overlapping and not self.result(train, test).overlapping

    @pytest.mark.parametrize("ids", [numbered, lambda table: table.drop(columns=["post_id", "author_id"])])
    def test_stock_phrases_and_row_numbers_are_none(self, ids):
        train, test = coin_tosses(100), coin_tosses(100, 1)
        train.loc[:9, "text"], test.loc[:9, "text"] = "Thank you!", "thank you"
        result = self.result(ids(train), ids(test))
        assert not result.overlapping and result.details["overlap"]["stock"] > 0


def test_results_of_format_1_open_whole_in_a_fresh_process(tmp_path):
    command = [sys.executable, "-m", "profiler", "leaderboard", FORMAT_1 / "results", "-o", tmp_path / "board.csv"]
    subprocess.run(command, check=True, capture_output=True)
    released = pd.read_csv(FORMAT_1 / "board.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "board.csv").iloc[:, : released.shape[1]], released)


def test_a_new_result_stands_beside_one_of_format_1_and_is_tested_against_it(out):
    shutil.copytree(FORMAT_1 / "results", out)
    profiler.compare(
        FORMAT_1 / "train.csv", out, test=FORMAT_1 / "test.csv", **MOOD, system="baseline", dataset="invented"
    )
    (ranking,) = profiler.leaderboard(out).rankings
    assert len(ranking.results) == 3 and (ranking.table["p"] < 0.01).sum() == 2


def test_intervals_hold_the_true_value_with_a_label_of_one_percent(tmp_path, override):
    override("evaluate.scores.MOST_RESAMPLES", 40)
    random, truth, runs = np.random.default_rng(0), coin_tosses(200), {}
    truth["mood"] = ["rare"] * 2 + ["usual"] * 198
    recall, false_alarms = 0.7, 0.002
    for trial in range(50):
        said = random.random(200) < np.where(truth["mood"] == "rare", recall, false_alarms)
        runs[f"run{trial}"] = saved(truth.assign(mood=np.where(said, "rare", "usual")), tmp_path / f"{trial}.csv")
    hits, wrong = 0.01 * recall, 0.01 * (1 - recall) + 0.99 * false_alarms
    rest = 1 - hits - wrong
    true = {"mood_accuracy": 1 - wrong, "mood_macro_f1": hits / (2 * hits + wrong) + rest / (2 * rest + wrong)}
    found = pd.concat([each.scores.metrics for each in profiler.compare(truth, **MOOD, runs=runs)])
    for metric, widest in (("mood_accuracy", 0.05), ("mood_macro_f1", 0.55)):
        low, high = found.loc[metric, "low"], found.loc[metric, "high"]
        assert ((low <= true[metric]) & (true[metric] <= high)).mean() >= 0.92 and (high - low).median() < widest


class TestTargets:
    @staticmethod
    def learned(table, *target, unit="post"):
        return profiler.train(table, target=target, unit=unit, system="baseline").task.targets[0]

    def test_na_is_no_value(self):
        table = invented.labelled_posts(100).astype(str).assign(region=["EU", "AS", "NA", "NA"] * 25)
        table.loc[::5, ["stars", "mood", "is_pets"]] = "NA"
        assert self.learned(table, "stars").kind == "number"
        assert self.learned(table, "mood").labels == ("down", "up")
        assert self.learned(table, "is_pets").labels == ("0", "1")
        assert self.learned(table, "is_*").labels == ("is_pets", "is_food")
        assert self.learned(table, "region").labels == ("AS", "EU", "NA")
        assert profiler.compare(table, target="is_*", unit="post", system="baseline")[0].scores.examples == 80

    def test_a_column_of_x_and_blanks_is_yes_and_no(self, out):
        table = invented.labelled_posts(100)
        table["pets"] = np.where(table["is_pets"], "x", "")
        model = profiler.train(table, target="pets", unit="post")
        profiler.run(table, out, model=model)
        scores = profiler.evaluate(out, table)
        assert (
            model.task.targets[0].labels == ("no", "yes") and scores.examples == 100 and scores["pets_accuracy"] > 0.9
        )
        assert self.learned(table, "pets", unit="author").labels == ("no", "yes")

    @pytest.mark.parametrize("value", ["same", 2.5])
    @pytest.mark.parametrize("command", [profiler.train, profiler.compare])
    def test_one_value_is_refused(self, command, value):
        with pytest.raises(profiler.ProfilerError, match="same 'kind'"):
            command(coin_tosses(20).assign(kind=value), target=["mood", "kind"], unit="post", system="baseline")

    @pytest.mark.parametrize("name", ["lang", "withheld"])
    def test_a_name_of_the_output_is_refused(self, name):
        with pytest.raises(profiler.ProfilerError, match="Rename the column"):
            self.learned(coin_tosses(20).assign(withheld=["a", "b"] * 10), name)
