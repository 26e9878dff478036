"""Measure what a notebook's user meets: `Classifier` beside scikit-learn, rare labels, why, a lexicon, one text."""

import argparse
import os
import re
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from timing import PROFILER, timed

import profiler

SETS = {
    "labelled/emoevent.csv": "emotion",
    "labelled/empathetic.csv": "emotion",
    "streams/congress2022": "party",
}
PLANTED = "quokka"


def labelled(name):
    """At most 20,000 texts of a set, and their labels."""
    corpus = profiler.read(arguments.data / name)
    table = pd.DataFrame({"text": corpus.posts["text"], "y": corpus.labels[SETS[name]]}).dropna()
    return table.sample(frac=1, random_state=0).head(20_000)


def seconds(function, *given):
    """Wall and CPU time."""
    starts = time.perf_counter(), time.process_time()
    function(*given)
    return time.perf_counter() - starts[0], time.process_time() - starts[1]


def classifier():
    for name in SETS:
        table = labelled(name)
        train, test = train_test_split(table, test_size=0.25, random_state=0)
        many = table["text"].sample(arguments.texts, replace=True, random_state=0).tolist()
        models = {
            "scikit-learn": make_pipeline(TfidfVectorizer(), LinearSVC()),
            "ours": profiler.Classifier(n_jobs=1),
            "ours with characters": profiler.Classifier(settings={"characters": True}, n_jobs=1),
        }
        said = {who: model.fit(train["text"], train["y"]).predict(test["text"]) for who, model in models.items()}
        times = np.median([[seconds(model.predict, many) for model in models.values()] for _ in range(3)], axis=0)
        for (who, labels), (_, cpu) in zip(said.items(), times, strict=True):
            accuracy, f1 = np.mean(labels == test["y"]), f1_score(test["y"], labels, average="macro")
            print(f"{name}, {who}: accuracy {accuracy:.3f}, macro F1 {f1:.3f}, {cpu:.2f} s on one core")


def rare():
    table, rows = profiler.read(arguments.data / "labelled/goemotions/train.csv"), []
    for seed, flag in enumerate(table.labels.astype(int).sum().nlargest(9).index[1:]):
        posts = pd.DataFrame({"text": table.posts["text"], "y": table.labels[flag].astype(int)})
        train, test = train_test_split(posts, train_size=min(500, len(posts) // 2), random_state=seed)
        test = test[:10_000]
        for decision in ("likeliest", "auto"):
            fitted = profiler.Classifier(settings={"decision": decision, "characters": True}).fit(
                train["text"], train["y"]
            )
            said = fitted.predict(test["text"])
            rows.append(
                (decision, test["y"].mean(), said.mean(), f1_score(test["y"], said), np.mean(said == test["y"]))
            )
    print(pd.DataFrame(rows, columns=["decision", "occurs", "said", "F1", "accuracy"]).groupby("decision").mean())


def planted():
    for name in SETS:
        table = labelled(name).head(4000)
        label = table["y"].value_counts().index[1]
        marked = table["y"] == label
        table.loc[marked, "text"] = table["text"][marked].str.replace(" ", f" {PLANTED} ", n=1)
        train, test = train_test_split(table.assign(lang="en"), test_size=0.25, random_state=0)
        model = profiler.train(train, target="y", unit="post")
        words = profiler.inspect(model, test).tables["features"].query("label == @label")["feature"].tolist()
        explained = profiler.run(test[test["text"].str.contains(PLANTED)], model=model, explain=True)["y"]
        firsts = [each["y"]["words"][0]["name"] == PLANTED for each in explained["explanation"].dropna()]
        print(f"{name}: number {words.index(PLANTED) + 1} in inspect, first in {sum(firsts)} of {len(firsts)} rows")


def lexicon():
    random = np.random.default_rng(0)
    words = np.unique(["".join(random.choice(list("bdefghilmnoprstu"), 6)) for _ in range(20_000)])
    words = np.array([word for word in words if not re.search(r"(.)\1\1", word)])
    terms = pd.DataFrame({"word": words[:6000], "category": [f"c{number % 70}" for number in range(6000)]})
    drawn = random.choice(words, (2 * arguments.texts, 18))
    posts = pd.DataFrame({"text": [f"The {' '.join(row)}, and this!" for row in drawn]})
    category = terms.set_index("word")["category"].to_dict()
    counted = (Counter(map(category.get, re.findall(r"\w+", text.lower()))) for text in posts["text"][:5000])
    plain = pd.DataFrame([{name: 100 * count / each.total() for name, count in each.items()} for each in counted])
    plain = plain.reindex(columns=terms["category"].unique()).fillna(0)
    with tempfile.TemporaryDirectory() as folder:
        dump, dictionary, output = (Path(folder, name) for name in ("posts.csv", "words.csv", "counts.csv"))
        terms.to_csv(dictionary, index=False)
        options = "--per", "post", "--set", "features=lexicon", "--set", f"lexicon={dictionary}"
        for name, table in {"texts alone": posts, "with authors": posts.assign(author=posts.index // 100)}.items():
            table.to_csv(dump, index=False)
            before = sum(os.times()[2:4])
            cost = timed(*PROFILER, "features", "-i", dump, "-o", output, *options)
            cpu = sum(os.times()[2:4]) - before
            furthest = (pd.read_csv(output, nrows=5000)[plain.columns] - plain).abs().max().max()
            print(
                f"{len(posts):,} posts, {name}: {cost} ({cpu:.2f} s of CPU), at most {furthest:.1g} from a plain count"
            )


def one_text():
    for task in ("affect", "emotion", "circumplex", "valueeval", "values", "bot-gender"):
        times = [seconds(lambda: profiler.run([f"What a lovely day, number {n}!"], task=task)) for n in range(21)]  # noqa: B023
        wall, cpu = (1000 * statistics.median(each) for each in zip(*times[1:], strict=True))
        print(f"{task}: {wall:.1f} ms ({cpu:.1f} ms of CPU), and {1000 * times[1][0]:.1f} ms for the second call")


MEASURES = {each.__name__: each for each in (classifier, rare, planted, lexicon, one_text)}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="The folder of corpora.")
parser.add_argument("--only", nargs="+", choices=MEASURES, default=MEASURES)
parser.add_argument("--texts", type=int, default=100_000, help="How many to predict. The lexicon gets twice as many.")
arguments = parser.parse_args()
for measure in arguments.only:
    MEASURES[measure]()
