"""Any system may leave a label open and keep its scores."""

import pandas as pd
import pytest

import invented
import profiler
from conftest import rows_of

PLUGIN = """
import numpy as np, pandas as pd, profiler

TARGET = profiler.Target("pet", ("cat", "dog"))

class Counter(profiler.Portable, name="counter/1"):
    abstains = True

    def predict(self, examples, prior=1.0):
        counts = np.array([[text.count(label) for label in TARGET.labels] for text in examples], float)
        cats = counts + [prior, 1]
        table = pd.DataFrame(profiler.scored("pet", TARGET.labels, cats / cats.sum(axis=1, keepdims=True)))
        table["reason"] = np.where(counts.sum(axis=1) < 2, "too few pets", None)
        return table.assign(undecided=True, **{"as_trained:pet": np.where(counts[:, 0] > counts[:, 1], "cat", "dog")})

@profiler.hookimpl
def profiler_declare():
    evaluator = profiler.Evaluator((profiler.accuracy("pet"),), profiler.ByAuthor())
    about = dict(default_system="counter", evaluator=evaluator, min_tokens=3, pan=profiler.PanFormat())
    system = dict(task="pets", joint=True, learns=False, options=(profiler.Option("prior", 1.0),))
    return [profiler.Task("pets", "author", (TARGET,), **about), profiler.System("counter", None, Counter, **system)]
"""
POSTS = [
    ("a", "my cat sleeps", "cat"),
    ("a", "the cat eats", "cat"),
    ("b", "a dog went by", "dog"),
    ("c", "cat", "cat"),
]


@pytest.fixture
def posts(write, tmp_path):
    profiler.load_plugin(write("pets.py", PLUGIN))
    pd.DataFrame(POSTS, columns=["author_id", "text", "pet"]).assign(lang="en").to_csv(tmp_path / "p.csv", index=False)
    return tmp_path / "p.csv"


def test_open_labels_keep_their_scores_and_are_counted(cli, posts, out):
    said = cli("run", "-i", posts, "--task", "pets", "-o", out).err
    assert "1 author left open: too few pets" in said and "average the scores" in said and "got null" not in said
    rows = rows_of(out / "pets.jsonl")
    assert [(row["pet"], row["posts"]) for row in rows] == [("cat", 2), (None, 1), (None, 1)]
    assert [row["reason"] for row in rows] == [None, "too few pets", "too little of the author's own text"]
    assert [row["scores"]["pet"]["cat"] for row in rows] == pytest.approx([3 / 4, 1 / 3, 2 / 3], abs=1e-3)
    assert set(rows[0]) == {"author_id", "lang", "pet", "reason", "posts", "scores"}

    scores = profiler.evaluate(out, posts)
    assert scores["pet_accuracy"] == pytest.approx(1 / 3)
    assert scores.coverage.loc["pet"].tolist() == pytest.approx([1 / 3, 1])
    assert "accuracy_where_given" in cli("evaluate", "-i", out, "--truth", posts).out


def test_decide_labels_them(cli, posts, out):
    assert "left open" not in cli("run", "-i", posts, "--task", "pets", "--decide", "-o", out).err
    rows = rows_of(out / "pets.jsonl")
    assert [(row["pet"], row["reason"]) for row in rows] == [("cat", None), ("dog", None), ("cat", None)]


def test_pan_output_and_compare_decide_as_in_training(cli, write, posts, out):
    folder = write("pan/en/b.xml", invented.author_xml("en", ["a dog went by"])).parents[1]
    assert "left open" not in cli("run", "-i", folder, "--task", "pets", "--set", "prior=9", "-o", out).err
    assert 'pet="dog"' in (out / "en/b.xml").read_text()
    assert profiler.run(folder, task="pets", decide=True, settings={"prior": 9})["pets"]["pet"].tolist() == ["cat"]
    (result,) = profiler.compare(posts, test=posts, task="pets", system="counter", settings={"prior": 9})
    assert result.scores["pet_accuracy"] == 1
