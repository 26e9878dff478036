"""Train the shipped models of `valueeval` and `values`, with their gate."""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from language_lists import list_examples
from posts import labelled_posts, own_posts

import profiler
import profiler_values
from profiler_values.categories import FADING
from profiler_values.gate import Gate

FOLDER = Path(profiler_values.__file__).parent
TIMELINES, AUTHORS, POSTS_EACH = ("editions/pan17/en", "streams/congress2022"), 500, 100
LENIENCE = 1.2  # In log-odds. With it, the gate passes about as many dev tweets as our labels do.
EAGERNESS = 0.8  # Of each threshold. It is best for the official F1 on held-out topics and the dev split together.


def moral_comments(data: Path) -> pd.DataFrame:
    """MFRC's comments. A fifth are `held_out`, and only measure."""
    table = pd.read_csv(data / "wild/labelled/mfrc.csv", keep_default_na=False)
    return table.assign(appeals=1 - table["non-moral"], held_out=np.arange(len(table)) % 5 == 0)


def taught_posts(work: Path) -> pd.DataFrame:
    """English posts, labelled by a logistic regression that learned our labels from the teacher's vectors."""
    labelled = pd.read_parquet(work / "labelled.parquet")
    train = (labelled["split"] == "train").to_numpy()
    vectors = np.load(work / "labelled.npy")[train].astype(float)
    teacher = profiler.Linear.logistic(vectors, labelled["value"][train], cost=0.02, max_iter=500)
    paths = sorted(work.glob("posts-en-*.parquet"))
    chances = [profiler.sigmoid(teacher(np.load(path.with_suffix(".npy")).astype(np.float32)))[:, 0] for path in paths]
    return pd.concat(map(pd.read_parquet, paths))[["text"]].assign(appeals=np.concatenate(chances))


def gate_examples(data: Path, work: Path) -> pd.DataFrame:
    """`text`, whether it `appeals` to a value, and its `weight`."""
    arguments = pd.read_csv(data / "labelled/valueeval/train.csv")["text"]
    premises = arguments.str.replace(r" \((?:in favor of|against): .*", "", regex=True)
    invented = profiler.word_lists(Path(__file__).with_name("value_posts.toml"))
    plain = [*map(" ".join, product(invented["subjects"], invented["statements"])), *invented["plain"] * 3]
    parts = [
        moral_comments(data).query("not held_out").assign(weight=1.0),
        pd.DataFrame({"text": pd.concat([arguments, premises]), "appeals": 1, "weight": 0.25}),
        labelled_posts(data).query("split == 'train' and lang == 'en'").eval("appeals = value").assign(weight=2.0),
        taught_posts(work).assign(weight=0.2),
        pd.DataFrame({"text": invented["appeals"], "appeals": 1, "weight": 5.0}),
        pd.DataFrame({"text": plain, "appeals": 0, "weight": 1.0}),
        list_examples("en").assign(appeals=0, weight=0.5),
    ]
    return pd.concat(parts, ignore_index=True)[["text", "appeals", "weight"]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of corpora.")
    parser.add_argument("work", type=Path, help="The work folder of teach.py.")
    arguments = parser.parse_args()
    data = arguments.data

    examples = gate_examples(data, arguments.work)
    posts = profiler.read(examples[["text"]].assign(lang="en")).own_posts().normalised()
    gate = Gate(posts, profiler.meanings(posts, FADING), *examples[["appeals", "weight"]].to_numpy(float).T)
    gate.dense = gate.dense.scaled(1, LENIENCE)
    model = profiler.train(data / "labelled/valueeval/train.csv", task="valueeval")
    (part,) = model.parts.values()
    part["features"].gate_ = gate
    part["classifier"].thresholds_ *= EAGERNESS
    model.save(FOLDER / "valueeval.model")

    usual = own_posts(data).query("lang == 'en' and source in @TIMELINES")
    authors = usual.drop_duplicates("author_id").groupby("source").head(AUTHORS)["author_id"]
    usual = usual[usual["author_id"].isin(authors)].groupby("author_id").head(POSTS_EACH)
    profiler.train(usual[["author_id", "text", "lang"]], FOLDER / "values.model", task="values")
