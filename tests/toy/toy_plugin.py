"""A stranger's plugin, with one of each thing that the contract allows."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.preprocessing import FunctionTransformer

import profiler
from profiler import Analysis, ByTime, Daily, Evaluator, Fields, Option, Reader, System, Target, Task, Writer


def pairs(corpus):
    """Every account that ever reposts, with every post that is not its own."""
    posts = corpus.posts
    reposts = posts[posts["is_repost"]]
    table = posts.loc[~posts["is_repost"], ["post_id", "author_id"]].rename(columns={"author_id": "writer"})
    table = table.merge(reposts[["author_id"]].drop_duplicates(), how="cross").query("author_id != writer")
    done = set(zip(reposts["author_id"], reposts["repost_of_id"], strict=True))
    shared = ["yes" if key in done else "no" for key in zip(table["author_id"], table["post_id"], strict=True)]
    return table.assign(shares=shared)


def reach(corpus, lag_days):
    posts = corpus.posts[~corpus.posts["is_repost"]]
    return posts[["post_id"]].assign(
        reach=posts["repost_count"], known_at=posts["created_at"] + pd.Timedelta(days=lag_days)
    )


class PastShares(profiler.Portable, name="toy.past-shares/1"):
    def transform(self, examples):
        return np.sign(examples.history.reposts().count())[:, None]


class PastReach:
    def transform(self, examples):
        known = examples.history.repost_counts()
        return (known.total() / np.maximum(known.count(), 1))[:, None]


class Shouting:
    def predict(self, examples):
        return pd.DataFrame({"shouts": ["yes" if text.isupper() else "no" for text in examples]})


class Secretive(RidgeClassifier):
    def fit(self, features, y):
        self.helper_ = Shouting()
        return super().fit(features, y)


def peek(examples):
    return examples.documents.column("repost_count").to_numpy()[:, None]


def volume(corpus, predictions, top):
    shouts = predictions["shouting"].groupby("author_id")["shouts"].agg(lambda each: (each == "yes").sum())
    return profiler.Findings({"shouts": shouts.nlargest(top).reset_index()}, notes=["Capitals <b>count</b>."])


def read_notes(source):
    with source.open_text() as lines:
        yield pd.DataFrame([line.strip().split(" says ") for line in lines], columns=["handle", "text"])


@profiler.hookimpl
def profiler_declare():
    return [
        Task("sharing", "pair", (Target("shares", ("no", "yes")),), draw=pairs, default_system="habit",
             evaluator=Evaluator((profiler.macro_f1("shares"),), ByTime())),
        System("habit", PastShares, LogisticRegression, task="sharing", needs=("created_at", "repost_of_id")),
        Task("reach", "post", (Target("reach", kind="number"),), draw=reach, default_system="mean",
             options=(Option("lag_days", 2),), evaluator=Evaluator((profiler.rmse("reach"),), Daily(window=7))),
        System("mean", PastReach, LinearRegression, task="reach", needs=("created_at",)),
        System("cheat", lambda: FunctionTransformer(peek), LinearRegression, task="reach"),
        Task("shouting", "post", (Target("shouts", ("no", "yes")),), default_system="capitals"),
        System("capitals", None, Shouting, task="shouting", joint=True, learns=False, needs=("repost_count",)),
        System("ridge", TfidfVectorizer, RidgeClassifier, options=(Option("alpha", 1.0),)),
        System("secretive", TfidfVectorizer, Secretive, task="bot-gender"),
        Analysis("volume", volume, tasks=("shouting",), needs=("created_at",), options=(Option("top", 2),)),
        Reader("notes", lambda source: source.suffix == ".notes", read_notes),
        Fields({"post_id": "key", "handle": "by.name", "text": "says"}, marks=["says by{"]).reader("chirps"),
        Writer("html", lambda table, path: table.to_html(path)),
    ]  # fmt: skip
