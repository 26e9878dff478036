"""A model file holds all that it needs, outlives its code, and says truly why it cannot be used."""

import subprocess
import sys

import pandas as pd
import pytest

import invented
import profiler
from conftest import TESTS, rows_of

SAVED = TESTS / "data" / "models"


def fresh(*arguments):
    return subprocess.run([sys.executable, "-m", "profiler", *map(str, arguments)], capture_output=True, text=True)


@pytest.fixture
def labelled(tmp_path):
    invented.labelled_posts().to_csv(tmp_path / "posts.csv", index=False)
    return tmp_path / "posts.csv"


@pytest.mark.parametrize("system", ["affect-features", "value-features"])
def test_a_model_with_a_copy_of_a_shipped_one_opens_in_a_new_process(labelled, tmp_path, out, system):
    model = profiler.train(labelled, tmp_path / "m", target="mood", unit="post", system=system)
    done = fresh("run", "-i", labelled, "--model", tmp_path / "m", "-o", out)
    assert not done.returncode, done.stderr
    expected = profiler.run(labelled, model=model)["mood"]["mood"].tolist()
    assert [row["mood"] for row in rows_of(out / "mood.jsonl")] == expected


@pytest.mark.parametrize(
    ("task", "system", "option", "words"),
    [
        ("affect", "lexicon", "lexicon", "word,affect\nthe,Fear\nand,Guilt\n"),
        ("values", "kakar", "lexicon", "word,value\nthe,power\nand,hedonism\n"),
        ("retweet", "kakar-values", "lexicon", "word,value\nthe,power\nand,hedonism\n"),
        ("cascade", "daroczy", "liwc", "word,category\nthe,article\nand,conjunction\n"),
    ],
)
def test_a_model_holds_its_lexicon(cli, write, tmp_path, out, task, system, option, words):
    posts, lexicon = SAVED / "stream.csv", write("words.csv", words)
    model = profiler.train(posts, tmp_path / "m", task=task, system=system, settings={option: lexicon})
    moved = lexicon.rename(tmp_path / "moved.csv")
    pd.testing.assert_frame_equal(*(profiler.run(posts, model=each)[task] for each in (model, tmp_path / "m")))
    run = ("run", "-i", posts, "--model", tmp_path / "m", "-o", out, "--set")
    cli(*run, f"{option}={moved}")
    assert "train again" in cli.fails(*run, f"{option}={write('other.csv', words.replace('the', 'a'))}")


READS_A_FILE = """
import numpy as np, profiler
from pathlib import Path
from sklearn.linear_model import LogisticRegression

class Listed(profiler.Portable, name="listed/1"):
    def __init__(self, words):
        self.path = words

    def transform(self, examples):
        return np.array([[word in text for word in Path(self.path).read_text().split()] for text in examples], float)

@profiler.hookimpl
def profiler_declare():
    return [profiler.System("listed", Listed, LogisticRegression, options=(profiler.Option("words", ""),))]
"""


def test_a_model_saved_without_its_file_says_which_it_wants_and_takes_it(cli, write, labelled, tmp_path, out):
    profiler.load_plugin(write("listed.py", READS_A_FILE))
    words = write("words.txt", "the and")
    profiler.train(labelled, tmp_path / "m", target="mood", unit="post", system="listed", settings={"words": words})
    moved, run = words.rename(tmp_path / "moved.txt"), ("run", "-i", labelled, "--model", tmp_path / "m", "-o", out)
    assert f"it wants the file {words}. Say where that is with --set words=FILE" in cli.fails(*run)
    cli(*run, "--set", f"words={moved}")


@pytest.mark.parametrize("fault", [TypeError, AttributeError, RuntimeError, ValueError, OSError])
def test_a_librarys_fault_is_not_called_damage(cli, monkeypatch, out, fault):
    def changed(*arguments):
        raise fault("the library has changed")

    monkeypatch.setattr("numpy.einsum", changed)
    said = cli.fails("run", "-i", SAVED / "posts.csv", "--model", SAVED / "format-1/stack.model", "-o", out)
    assert "fails with the installed libraries" in said and "the library has changed" in said
    assert "damaged" not in said


FIRST = """
import numpy as np, profiler

class Lengths(profiler.Portable, version=1, fields="mean"):
    def fit(self, examples, y):
        self.mean, self.scratch = np.mean(list(map(len, examples))), lambda: "cannot be saved"

    def transform(self, examples):
        return np.array([[len(text) / self.mean] for text in examples])

@profiler.hookimpl
def profiler_declare():
    system = profiler.System("lengths", Lengths, lambda: profiler.Predictor(profiler.Linear.logistic))
    return [system, profiler.SavedClasses(__name__, {"lengths": "Lengths"})]
"""
SECOND = (
    FIRST.replace("Lengths", "Sizes")
    .replace("self.mean", "self.usual")
    .replace(
        'version=1, fields="mean"):',
        """version=2, fields="usual"):
    def __init__(self):
        raise AssertionError("Loading runs no constructor.")

    @classmethod
    def upgrade(cls, version, fields):
        return {"usual": fields["mean"]}
""",
    )
)


def test_a_model_outlives_the_renaming_of_a_class_and_of_its_fields(write, labelled, tmp_path, out):
    profiler.load_plugin(write("lengths.py", FIRST))
    model = profiler.train(labelled, tmp_path / "m", target="mood", unit="post", system="lengths")
    done = fresh(
        "run", "-i", labelled, "--plugin", write("later/lengths.py", SECOND), "--model", tmp_path / "m", "-o", out
    )
    assert not done.returncode, done.stderr
    expected = profiler.run(labelled, model=model)["mood"]["mood"].tolist()
    assert [row["mood"] for row in rows_of(out / "mood.jsonl")] == expected
