"""The shared tasks that are JSON, and a user's own, on invented files. Scores are worked out apart from the code."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import invented
import profiler
from conftest import TESTS, files_of, rows_of
from invented_tasks import FILES, OWN_TASK, lines, write_task

CELEBRITY = {"id": 0, "gender": "female", "occupation": "sports"}
# The output's name, and its first record without the numbers that vary.
OUTPUTS = {
    "celebrity19": ("labels.ndjson", CELEBRITY | {"fame": "rising", "birthyear": int}),
    "celebrity20": ("labels.ndjson", CELEBRITY | {"birthyear": int}),
    "pan23": ("subtask1.json", {"twitter user id": "x0", "class": "no influencer", "probability": float}),
    "pan23-2": ("subtask2.json", {"twitter user id": "x0", "class": "gaming", "probability": float}),
    "oppositional": ("predictions.json", {"id": "x0", "category": "CONSPIRACY"}),
    "voight-kampff": ("predictions.jsonl", {"id": "x0", "label": float}),
}


@pytest.mark.parametrize("name", OUTPUTS)
def test_train_run_validate_and_evaluate(cli, name, tmp_path, out):
    train, test = write_task(tmp_path / "train", name, 16), write_task(tmp_path / "test", name, 4, seed=100)
    task = ["pan23", "--set", "subtask=2"] if name == "pan23-2" else [name]
    cli("train", "-i", train, "--task", *task, "-o", tmp_path / "m")
    cli("run", "-i", test, "--model", tmp_path / "m", "-o", out)
    file, wanted = OUTPUTS[name]
    assert list(files_of(out)) == [file]
    first = (json.loads((out / file).read_text()) if name == "oppositional" else rows_of(out / file))[0]
    assert {key: type(value) if wanted[key] in (int, float) else value for key, value in first.items()} == wanted
    (out / ".tracking-results.yml").write_text("TIRA's own")
    assert f"valid run of {task[0]}, with 4" in cli("validate", "-i", out, "--input", test).out
    cli("evaluate", "-i", out, "--truth", test / FILES[name][1], "-o", tmp_path / "scores")
    assert float((tmp_path / "scores/evaluation.prototext").read_text().split('"')[3]) > 0.8


def test_a_subtask_has_its_own_labels_and_is_fixed_by_training(cli, tmp_path, out):
    data, model = write_task(tmp_path / "in", "pan23-2", 8), tmp_path / "m"
    assert "'gaming', not one of no influencer" in cli.fails("train", "-i", data, "--task", "pan23", "-o", model)
    profiler.train(data, model, task="pan23", system="baseline", settings={"subtask": 2})
    assert "trained with subtask=2" in cli.fails("run", "-i", data, "--model", model, "-o", out, "--set", "subtask=1")
    for subtask, folder, winner in ((2, data, "stellar"), (1, write_task(tmp_path / "one", "pan23", 8), "holo")):
        profiler.compare(folder, tmp_path / winner, task="pan23", system="baseline", settings={"subtask": subtask})
        cited = profiler.leaderboard(tmp_path / winner).rankings[0].published["system"].tolist()
        assert cited[0] == winner and len(cited) == 2


def scored(write, task, file, truth, said):
    run = write(f"run/{file}", json.dumps(said) if task == "oppositional" else lines(said))
    return profiler.evaluate(run.parent, write("truth.jsonl", lines(truth)), task=task)


def test_voight_kampff_with_unanswered_and_missing_cases(write):
    # Two machines found, one missed and one left open. One person found, one accused and one missing.
    truth = [{"id": key, "label": int(key in "abcd")} for key in "abcdefg"]
    said = [{"id": key, "label": p} for key, p in zip("abcdef", [0.9, 1, 0.2, 0.5, 0.1, 0.7], strict=True)]
    scores = scored(write, "voight-kampff", "mine.jsonl", truth, said)
    wanted = {
        "roc_auc": (3 + 3 + 1 + 1.5) / 12,
        "brier": 1 - (0.01 + 0 + 0.64 + 0.25 + 0.01 + 0.49 + 0.25) / 7,
        "c_at_1": (3 + 2 * 3 / 7) / 7,
        "f1": 4 / 7,
        "f05u": 2.5 / (2.5 + 0.25 * 3 + 1),
    }
    assert scores.metrics["value"].to_dict() == pytest.approx({"mean": sum(wanted.values()) / 5} | wanted)


def test_an_undefined_measure_counts_as_zero(write):
    scores = scored(write, "voight-kampff", "a.jsonl", [{"id": 1, "label": 0}], [{"id": 1, "label": 0.0}])
    assert scores["mean"] == pytest.approx(2 / 5)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1))
@pytest.mark.filterwarnings("ignore:A single label")
def test_matthews_is_scikit_learns(pairs):
    truth, said = (pd.DataFrame({"y": pd.Categorical(each, list("abc"))}) for each in zip(*pairs, strict=True))
    assert profiler.matthews("y").score(truth, said) == pytest.approx(metrics.matthews_corrcoef(truth["y"], said["y"]))


def test_oppositional_counts_a_missing_text_as_wrong(write):
    truth = [{"id": i, "category": "CONSPIRACY" if i < 3 else "CRITICAL"} for i in range(8)]
    said = [{"id": i, "category": "CONSPIRACY" if i in (0, 1, 3) else "CRITICAL"} for i in range(7)]
    scores = scored(write, "oppositional", "a.json", truth, said)
    assert scores["category_matthews"] == pytest.approx((2 * 3 - 2 * 1) / (4 * 3 * 5 * 4) ** 0.5)
    assert (scores["conspiracy_f1"], scores["critical_f1"]) == pytest.approx((2 / 3, 6 / 9))


def test_2023_is_macro_f1(write):
    truth, said = (
        [{"twitter user id": f"u{i}", "class": label, "probability": 1.0} for i, label in enumerate(labels.split())]
        for labels in ("nano nano mega mega null", "nano mega mega mega")
    )
    assert scored(write, "pan23", "subtask1.json", truth, said)["class_macro_f1"] == pytest.approx((2 / 3 + 0.8) / 3)


@pytest.mark.parametrize("task", ["celebrity19", "celebrity20"])
def test_celebrities_rank_by_harmonic_means_with_a_window_of_years(write, task):
    def people(genders, years):
        same = {"occupation": "sports", "fame": "star"}
        return [{"id": i, "gender": each, "birthyear": years[i]} | same for i, each in enumerate(genders.split())]

    # 1980's window is 1975 to 1984, and 1950's is 1942 to 1957. The last person is missing from the run.
    truth = people("male male male female female", [1980, 1980, 1980, 1950, 1970])
    said = people("male male female female", [1975, 1985, 1950, 1957])
    scores = scored(write, task, "labels.ndjson", truth, said)

    def harmonic(*values):
        return len(values) / sum(1 / value for value in values)

    gender, year = harmonic((1 + 1 / 2) / 2, (2 / 3 + 1 / 2) / 2), harmonic((1 + 1 / 2) / 3, (1 / 3 + 1) / 3)
    others = [harmonic(1, 4 / 5)] * (2 if task == "celebrity19" else 1)
    assert (scores["gender_f1"], scores["birthyear_f1"]) == pytest.approx((gender, year))
    assert scores["c_rank"] == pytest.approx(harmonic(gender, year, *others))


GOOD = '{"id": 1, "label": 0.2}\n{"id": "b", "label": 1}\n'


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.jsonl": GOOD.splitlines()[0]}, "Missing from the run (1): b"),
        ({"a.jsonl": GOOD * 2}, "given more than once (2)"),
        ({"a.jsonl": GOOD + '{"id": "c", "label": 0}'}, "not in the input (1): c"),
        ({"a.jsonl": GOOD.replace("1,", '"1",')}, "strings where the input has numbers"),
        *(({"a.jsonl": GOOD.replace("0.2", bad)}, "not a number from 0 to 1") for bad in ('"0.2"', "NaN", "2", "true")),
        ({"a.jsonl": GOOD + "\n"}, "a.jsonl, line 3"),
        ({"a.jsonl": "\ufeff" + GOOD}, "plain UTF-8 (1): a.jsonl, line 1"),
        ({"a.jsonl": '[{"id": 1, "label": 0.2}, {"id": "b", "label": 1}]'}, "not one JSON object"),
        ({"a.json": GOOD}, "should be *.jsonl"),
        ({"inner/a.jsonl": GOOD}, "directly in the run's folder"),
        ({"a.jsonl": GOOD, "log.jsonl": "{}"}, "wants exactly one (1): log.jsonl"),
        ({"a.jsonl": GOOD, "b.jsonl": GOOD}, "Keep one"),
        ({"a.jsonl": ""}, "no *.jsonl with the fields 'id', 'label'"),
    ],
)
def test_validate_finds_what_an_evaluator_would_trip_on(cli, write, out, files, cause):
    data = write("dataset.jsonl", lines({"id": key, "text": "Some words"} for key in (1, "b")))
    for name, text in files.items():
        write(f"out/{name}", text)
    assert cause in cli.fails("validate", "-i", out, "--input", data, "--task", "voight-kampff")


def test_validate_wants_labels_exactly_and_one_array(cli, write, out):
    data = write("in.json", '[{"id": "a", "text": "Some words"}]')
    write("out/a.json", '{"id": "a", "category": "Critical"}\n')
    said = cli.fails("validate", "-i", out, "--input", data)
    assert "not one JSON array" in said and 'not one of "CONSPIRACY", "CRITICAL" (1): a (Critical)' in said


@pytest.fixture(scope="module")
def detector(tmp_path_factory):
    return profiler.train(write_task(tmp_path_factory.mktemp("vk"), "voight-kampff", 24), task="voight-kampff")


def test_no_case_influences_another_and_each_gets_an_answer(detector, write, tmp_path, out, override, caplog):
    cases = rows_of(write_task(tmp_path / "in", "voight-kampff", 4, seed=50) / "dataset.jsonl")
    odd = ["", None, "RT @a: " + cases[0]["text"], "Hoy llueve \ud83d\0", cases[1]["text"] * 300, cases[0]["text"]]
    cases += [{"id": number, "text": text} for number, text in enumerate(odd)]

    def answers(text):
        profiler.run(write("dataset.jsonl", text), out, model=detector)
        return rows_of(out / "predictions.jsonl")

    together = answers(lines(cases) + "{broken\n" + lines(cases[:1]))
    assert "line 11: it is not JSON" in caplog.text
    assert together == [answers(lines([case]))[0] for case in cases]
    override("run.plan.PAN_PARTITION_BYTES", 1000)
    assert together == answers(lines(cases[::-1]))[::-1]
    assert [row["label"] == 0.5 for row in together[:7]] == [False] * 4 + [True, True, False]
    with pytest.raises(profiler.ProfilerError, match="line 2: the id 1 was given before"):
        answers(lines({"id": 1, "text": text} for text in ("one", "two")))


def test_a_doubtful_case_is_left_open_but_not_in_a_table(cli, write, tmp_path, out):
    data = write("train.jsonl", lines({"id": i, "text": f"Text {i}", "label": int(i < 11)} for i in range(20)))
    model = profiler.train(data, task="voight-kampff", system="baseline")
    table = profiler.run(data, out, model=model)["voight-kampff"]
    assert set(table["label:1"]) == {0.55} and {row["label"] for row in rows_of(out / "predictions.jsonl")} == {0.5}
    (result,) = profiler.compare(data, task="voight-kampff", system="baseline")
    assert result.scores["mean"] == profiler.evaluate(out, data)["mean"] == pytest.approx((0.5 + 0.75) / 5)


def test_a_run_within_the_input_is_not_taken_for_truth(detector, tmp_path):
    data = write_task(tmp_path, "voight-kampff", 4)
    for _ in range(2):
        profiler.run(data, data / "run", model=detector)
    assert profiler.validate(data / "run", data) and profiler.evaluate(data / "run", data)["f1"] == 1
    assert profiler.train(data, task="voight-kampff", system="baseline").fallback == {"label": "0"}


def test_errors_are_listed_with_their_texts(write, tmp_path):
    data = write_task(tmp_path / "in", "pan23", 2)
    run = write("run/subtask1.json", lines({"twitter user id": key, "class": "mega"} for key in ("x0", "x1")))
    (row,) = profiler.evaluate(run.parent, data, errors=True).errors.to_dict("records")
    assert row["author_id"] == "x0" and len(row["text"]) > 20


def test_any_task_takes_truth_of_ids_and_labels(write):
    run = write("mood.csv", "post_id,mood,reason,mood:up\na,up,,1\nb,up,,1\n")
    assert profiler.evaluate(run, write("t.jsonl", lines([{"id": "a", "mood": "up"}])))["mood_accuracy"] == 1


def test_a_users_own_task(cli, write, tmp_path, out):
    assert OWN_TASK in (TESTS.parent / "docs/pan.md").read_text(encoding="utf-8")
    task, model = write("task.toml", OWN_TASK), tmp_path / "m"
    train, test = write_task(tmp_path / "train", "own", 16), write_task(tmp_path / "test", "own", 4, seed=100)
    cli("train", "-i", train, "--task", task, "-o", model)
    task.rename(moved := tmp_path / "moved.toml")
    subprocess.run([sys.executable, "-m", "profiler", "run", "-i", test, "--model", model, "-o", out], check=True)
    assert files_of(out) == {"answers.jsonl": (test / "gold.jsonl").read_bytes()}
    assert "--task" in cli.fails("validate", "-i", out, "--input", test)
    cli("validate", "-i", out, "--input", test, "--task", moved)
    assert profiler.evaluate(out, test, task=moved)["sarcastic_matthews"] == 1
    results = profiler.compare(train, tmp_path / "board", task=moved, system="default", test=test, runs={"r": out})
    assert [each.scores["sarcastic_macro_f1"] for each in results] == [1, 1]
    suite = write("suite.toml", '[[compare]]\ninput = "train"\ntask = "moved.toml"\nsystems = ["baseline"]')
    assert len(profiler.compare_suite(suite, tmp_path / "board")) == 1
    assert "sarcasm27" in cli("leaderboard", tmp_path / "board").out


def test_a_users_own_task_in_xml(cli, write, pan, tmp_path, out):
    targets = 'type = ["bot", "human"]\ngender = ["bot", "male", "female"]'
    task = write(
        "t.toml", f'name = "x27"\nunit = "author"\nshape = "xml"\nmetrics = ["accuracy"]\n[targets]\n{targets}'
    )
    profiler.train(invented.write_pan(tmp_path / "train", 12, seed=0), tmp_path / "m", task=str(task))
    cli("run", "-i", pan, "--model", tmp_path / "m", "--task", task, "-o", out)
    cli("validate", "-i", out, "--input", pan, "--task", task)
    scores = profiler.evaluate(out, pan, task=str(task))
    assert scores["accuracy"] == np.mean([scores["type_accuracy"], scores["gender_accuracy"]]) > 0.7


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('name = "sarcasm27"', "", "missing required field `name`"),
        ("sarcasm27", "pan23", "already is a task"),
        ("sarcasm27", "a b", "needs a name"),
        ("text =", "txet =", "unknown field `txet`"),
        ('"post"', "post", "line 2"),
        ("matthews", "os:system", "no metric 'os:system'"),
        ("matthews", "rmse", 'needs a target that is a "number"'),
        ("matthews", "verification", "needs the key `probability`"),
        ('unit = "post"', 'unit = "post"\nsystem = "os:system"', "no sarcasm27 system 'os:system'"),
        ('unit = "post"', 'unit = "post"\nprobability = 2', "`probability` names one"),
        ('unit = "post"', 'unit = "post"\nshape = "xml"', "is in XML"),
        ("answers.jsonl", "../answers.jsonl", "plain file name"),
        ('"body"', '"sarcastic"', "a different field"),
        ('"body"', '"absent"', "'item' and 'absent'"),
        *(("[0, 1]", bad, "two or more different labels") for bad in ("[0]", '[0, "a"]', "[1, 1]", "3", '"numbr"')),
        ("sarcastic = [0, 1]", "", "targets"),
        ("sarcastic =", "reason =", "a column of the output"),
    ],
)
def test_a_mistake_in_a_task_file_gets_a_sentence(cli, write, tmp_path, caplog, old, new, cause):
    task, data = write("task.toml", OWN_TASK.replace(old, new)), write_task(tmp_path / "in", "own", 2)
    assert cause in cli.fails("train", "-i", data, "--task", task, "-o", tmp_path / "m") + caplog.text
