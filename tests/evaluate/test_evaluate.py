import json
import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

import profiler
from conftest import TESTS
from profiler import Target
from profiler.corpus.copies import fold_groups
from profiler.corpus.examples import every
from profiler.evaluate import scores as scoring
from profiler.plugins.own_tasks import own_task


def predict(folder, lang, author, kind, gender, name=None):
    (folder / lang).mkdir(parents=True, exist_ok=True)
    (folder / lang / f"{name or author}.xml").write_text(
        f'<author id="{author}" lang="{lang}" type="{kind}" gender="{gender}"/>'
    )


@pytest.fixture
def perfect(pan, out):
    for truth in pan.glob("*/truth.txt"):
        for line in truth.read_text().split():
            predict(out, truth.parent.name, *line.split(":::"))
    return out


def test_pan_ranking_is_the_mean_of_four_accuracies(cli, write, out, tmp_path):
    write("truth/en/truth.txt", "a:::bot:::bot\nb:::human:::male\nc:::human:::female\nd:::human:::male\n")
    write("truth/es.txt", "ignored, since there is a truth.txt")
    write("truth/es/truth.txt", "\ufeffa:::Human:::Female\r\n")
    for row in [
        ("en", "a", "BOT", "bot"),
        ("en", "b", "human", "female"),
        ("en", "c", "bot", "female"),
        ("es", "a", "human", "F"),
    ]:
        predict(out, *row)
    said = cli("evaluate", "-i", out, "--truth", tmp_path / "truth", "-o", tmp_path / "scores")
    text = (tmp_path / "scores/evaluation.prototext").read_text()
    for key, value in {
        "accuracy": 0.5,
        "en_type_accuracy": 0.5,
        "en_gender_accuracy": 0.5,
        "es_type_accuracy": 1,
        "es_gender_accuracy": 0,
    }.items():
        assert f'measure{{\n  key: "{key}"\n  value: "{value:.4f}"\n}}\n' in text
    assert "Missing from the run (1): en/d" in said.err
    assert all(word in said.out for word in ("precision", "recall", "95% interval", "(none)"))


def test_a_skipped_language_counts_as_zero(pan, perfect):
    shutil.rmtree(perfect / "es")
    assert profiler.evaluate(perfect, pan)["accuracy"] == 0.5
    assert profiler.evaluate(perfect, pan / "en/truth.txt")["accuracy"] == 1


def test_truth_in_a_file_for_each_language(write, perfect, pan, tmp_path):
    for lang in ("en", "es"):
        write(f"truth/{lang}.txt", (pan / lang / "truth.txt").read_text())
    assert profiler.evaluate(perfect, tmp_path / "truth")["es_accuracy"] == 1


def test_evaluate_refuses_duplicates_and_other_truth(cli, pan, perfect, write):
    assert "no id in common" in cli.fails("evaluate", "-i", perfect, "--truth", write("other.txt", "z:::bot:::bot"))
    predict(perfect, "en", "en1x0", "bot", "bot", name="again")
    assert "predicts twice" in cli.fails("evaluate", "-i", perfect, "--truth", pan)


FAULTS = {
    "not directly in a language folder": lambda run: (run / "en/en1x0.xml").rename(run / "en1x0.xml"),
    "Missing from the run (1): en/en1x0": lambda run: (run / "en/en1x0.xml").unlink(),
    "more than once (1): en/en1x0": lambda run: predict(run, "en", "en1x0", "bot", "bot", name="again"),
    "not in the input (1): en/zz": lambda run: predict(run, "en", "zz", "bot", "bot"),
    "gender is not one of bot, female, male": lambda run: predict(run, "en", "en1x1", "human", "F"),
    "type is not one of": lambda run: (run / "en/en1x0.xml").write_text('<author id="en1x0" lang="en" gender="bot"/>'),
    "crash the official evaluators (1): en/notes.txt": lambda run: (run / "en/notes.txt").write_text("x"),
    "crash the official evaluators (1): en/.DS_Store": lambda run: (run / "en/.DS_Store").write_text("x"),
    "Unreadable files": lambda run: (run / "en/en1x0.xml").write_text("<author"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_validate(cli, pan, perfect, fault):
    (perfect / ".tracking-results.yml").write_text("TIRA's own")
    assert "valid run" in cli("validate", "-i", perfect, "--input", pan).out
    FAULTS[fault](perfect)
    assert fault in cli.fails("validate", "-i", perfect, "--input", pan)


def score(target, truth, predicted, authors=None):
    keys = {"author_id": range(len(truth)) if authors is None else authors, "lang": "en"}
    return scoring.score(own_task([target], "post"), pd.DataFrame({"y": truth} | keys), pd.DataFrame({"y": predicted}))


@pytest.fixture(scope="module")
def few_resamples():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scoring, "MOST_RESAMPLES", 3)
        yield


class TestAgainstScikitLearn:
    pytestmark = pytest.mark.usefixtures("few_resamples")

    @given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["a", "b", "c", None])), min_size=1, max_size=20))
    def test_labels(self, pairs):
        truth, predicted = map(list, zip(*pairs, strict=True))
        found, filled = score(Target("y", tuple("abc")), truth, predicted), [each or "?" for each in predicted]
        assert found["y_accuracy"] == pytest.approx(metrics.accuracy_score(truth, filled))
        assert found["y_macro_f1"] == pytest.approx(
            metrics.f1_score(truth, filled, labels=sorted(set(truth)), average="macro")
        )
        each = metrics.precision_recall_fscore_support(truth, filled, labels=list("abc"), zero_division=0)
        np.testing.assert_allclose(found.labels.to_numpy().T, each)

    @given(st.lists(st.tuples(*[st.sets(st.sampled_from("ab"))] * 2), max_size=20))
    def test_label_sets(self, pairs):
        truth, predicted = ([sorted(each) for each in side] for side in zip(*pairs, ("ab", "a"), strict=True))
        flags = ([[label in each for label in "ab"] for each in side] for side in (truth, predicted))
        found = score(Target("y", tuple("ab"), "labels"), truth, predicted)
        assert found["y_macro_f1"] == pytest.approx(metrics.f1_score(*flags, average="macro", zero_division=0))

    @given(st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), max_size=20))
    def test_numbers(self, pairs):
        truth, predicted = np.array([*pairs, (0, 1), (1, 0)], float).T
        found = score(Target("y", kind="number"), truth, predicted)
        assert found["y_rmse"] == pytest.approx(metrics.root_mean_squared_error(truth, predicted))
        assert found["y_r"] == pytest.approx(np.corrcoef(truth, predicted)[0, 1], abs=1e-9)


def test_intervals_resample_authors_not_posts(monkeypatch):
    monkeypatch.setattr(scoring, "MOST_RESAMPLES", 500)
    right = np.repeat(np.arange(20) % 2 == 0, 20)
    arguments = Target("y", ("a", "b")), ["a"] * 400, np.where(right, "a", "b")
    posts, authors = (score(*arguments, who).metrics.iloc[0] for who in (None, np.arange(400) // 20))
    assert posts.high - posts.low == pytest.approx(2 * 1.96 * (0.25 / 400) ** 0.5, rel=0.2)
    assert authors.high - authors.low == pytest.approx(2 * 1.96 * (0.25 / 20) ** 0.5, rel=0.2)


def test_a_missing_author_of_a_lone_truth_file_is_not_a_language(write, pan, perfect):
    (perfect / "en/en1x0.xml").unlink()
    assert profiler.evaluate(perfect, write("labels.txt", (pan / "en/truth.txt").read_text()))["accuracy"] == 0.75


def test_a_dump_is_scored_over_all_its_authors(out):
    posts = pd.read_csv(TESTS.parent / "examples/tweets.csv")
    genders = posts["username"].map({"zz_a1": "bot", "zz_a2": "female", "zz_a3": "male", "zz_a6": "male"})
    truth = posts.assign(gender=genders, type=genders.mask(genders.isin(["female", "male"]), "human"))
    profiler.run(posts, out, task="bot-gender")
    assert profiler.evaluate(out, truth)["accuracy"] == 0.75


@pytest.mark.parametrize("ids", [[1625423379841851395, 7, 8], ["2020-01-01", "2020-01-02", "2020-01-03"]])
def test_another_programs_json_keeps_its_ids_and_labels(write, ids):
    days = ["2021-05-01", "2021-05-02", "2021-05-02"]
    truth = pd.DataFrame({"post_id": list(map(str, ids)), "text": "a post", "day": days})
    rows = [json.dumps({"post_id": id_, "day": day}) for id_, day in zip(ids, [None, *days[1:]], strict=True)]
    run = write("theirs/day.jsonl", "\ufeff" + "\r\n\r\n".join(rows[:1] + rows[:0:-1]))
    found = profiler.evaluate(run.parent, truth, target="day", unit="post")
    assert (found["day_accuracy"], found.missing) == (pytest.approx(2 / 3), 1)


def test_a_run_and_its_truth_as_a_spreadsheet_saves_them(write):
    truth = write("truth.csv", "post_id,text,stars,a,b\n1,x,1.5,1E+00,0\n2,y,2.5,0,1\n3,z,4.5,1.0,0\nTotal,,8.5,2,1\n")
    run = write("run/stars.csv", "My run\n\nPost ID; Stars\n1.0; 1,5\n;\n2.0; 2,5\n3.0; 4,5\n").parent
    assert profiler.evaluate(run, truth, target="stars", unit="post")["stars_rmse"] == 0
    run = write(
        "flags/labels.jsonl", "\n".join(json.dumps({"post_id": i + 1, "labels": [x]}) for i, x in enumerate("aba"))
    )
    assert profiler.evaluate(run, truth, target=["a", "b"], unit="post")["labels_macro_f1"] == 1


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 60)), min_size=1, max_size=80))
@settings(max_examples=15)
def test_inner_folds_keep_copies_together_and_otherwise_authors(posts):
    table = pd.DataFrame([(f"p{n}", f"u{author}", f"text {text}") for n, (author, text) in enumerate(posts)])
    examples = every("post", profiler.read(table.set_axis(["post_id", "author_id", "text"], axis=1).assign(lang="en")))
    found = examples.table.assign(text=list(examples), group=fold_groups(examples))
    assert (found.groupby("text")["group"].nunique() == 1).all()
    assert (found.drop_duplicates("text", keep=False).groupby("author_id")["group"].nunique() == 1).all()
