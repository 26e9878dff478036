"""Teach the network on the labels that teach.py made, and save the four shipped models that hold it."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from language_lists import LANGUAGES
from posts import labelled_posts, own_posts
from scipy.special import logit
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from student import Student, documents
from student_examples import columns, cued_labels, student_examples
from teacher import COLUMNS
from teacher_examples import RATING_SPREAD, emobank, goemotions

import profiler
import profiler_affect
from profiler import Linear
from profiler_affect.distilled import BITS, Head, NetworkFeatures
from profiler_affect.network import Network
from profiler_affect.wordlists import vader

HELD_OUT = 4000  # Of GoEmotions' training comments, for the thresholds.
EVENING = 0.3  # This much of the affects' rarity is evened out, or the rarer ones would hardly ever be said.
CUED_SHARES = {"emotion": 0.6, "circumplex": 0.4}
CORRECTED_POSTS = 50_000
HEAD_OF = {"sentiment": "sentiment", "affect": "affect", "emotion": "emotions", "circumplex": "circumplex"}


def known_of_words(work: Path) -> np.ndarray:
    """For each word of the vocabulary: the teacher's vector and scores, our English vector, and VADER's rating."""
    words, vectors = pd.read_parquet(work / "words.parquet"), np.load(work / "words.npy").astype(np.float32)
    axes = PCA(128, random_state=0).fit(vectors[::4])
    taught = axes.transform(vectors) / axes.explained_variance_**0.25
    english = profiler.word_vectors().reindex(words["text"]).fillna(0).drop(columns="weight").to_numpy()
    ratings = vader().groupby(level=0).first().reindex(words["text"]).fillna(0).to_numpy()[:, None] / 4
    return np.hstack([0.25 * taught / taught.std(), 2 * english, ratings, np.abs(ratings)])


def heads(network: Network, outputs: Linear, comments: pd.DataFrame, posts: pd.DataFrame) -> dict[str, Head]:
    """Each task's part of the network's outputs. `comments` set the thresholds, and labelled `posts` calibrate."""
    found = {}
    for task in profiler_affect.TASKS:
        places = [COLUMNS.index(name) for name in columns(HEAD_OF[task.name])]
        found[task.name] = head = Head(task)
        head.dense_ = Linear(outputs.weights[:, places], outputs.bias[places])
    ratings, emotion, affect, sentiment = (found[name] for name in ("circumplex", "emotion", "affect", "sentiment"))
    ratings.dense_, ratings.range_ = ratings.dense_.scaled(RATING_SPREAD, 3), np.array([[1.0, 1.0], [5.0, 5.0]])

    chances = profiler.sigmoid(emotion.dense_(network.read(documents(comments["text"])).vectors))
    flags = comments[columns("emotions")].to_numpy(bool)
    emotion.thresholds_ = np.array(
        [profiler.best_threshold(*each, least=0.12) for each in zip(chances.T, flags.T, strict=True)]
    )

    vectors = network.read(documents(posts["text"])).vectors
    fitted = profiler.calibrate(sentiment.dense_(vectors), pd.Index(sentiment.labels).get_indexer(posts["sentiment"]))
    sentiment.dense_ = sentiment.dense_.scaled(fitted.scale, fitted.offsets)
    affect.dense_ = affect.dense_.scaled(1, -EVENING * np.log(profiler.softmax(affect.dense_(vectors)).mean(axis=0)))
    return found


def correct(network: Network, found: dict[str, Head], posts: pd.DataFrame, cued: Path) -> np.ndarray:
    """Give `emotion` and `circumplex` weights of n-grams, which move English scores towards the `cued` models'.

    The result is the n-grams' IDF.
    """
    read, english = documents(posts["text"]), (posts["lang"] == "en").to_numpy()
    features = NetworkFeatures()
    features.network_ = network
    described = features.fit_ngrams(read, min_df=5).transform(read)
    vectors, ngrams = described.vectors, described.ngrams()
    rows, used = profiler.without_empty_columns(ngrams)
    theirs = cued_labels(posts["text"][english], cued, "[ce]*").reindex(posts.index)
    goals = {
        "emotion": (logit(theirs[columns("emotions")].clip(0.002, 0.998).to_numpy()), 1 / 8),
        "circumplex": (3 + RATING_SPREAD * theirs[columns("circumplex")].to_numpy(), 1 / 512),
    }
    for task, (goal, step) in goals.items():
        scores = found[task].dense_(vectors)
        gaps = CUED_SHARES[task] * np.nan_to_num(goal - (scores.clip(-6.2, 6.2) if task == "emotion" else scores))
        weights = Ridge(0.7, fit_intercept=False, tol=0.01).fit(rows, gaps).coef_.T
        found[task].sparse_ = Linear((weights / step).round() * step + 0, 0).widened(used, 1 << BITS)
    return features.idf_


def save(network: Network, outputs: Linear, found: dict[str, Head], idf: np.ndarray, folder: Path) -> None:
    for task in profiler_affect.TASKS:
        features = NetworkFeatures()
        features.network_, features.foreign_ = network, Linear(outputs.weights[:, -1], outputs.bias[-1])
        features.idf_ = idf if found[task.name].sparse_ else None
        (system,) = (each for each in profiler_affect.SYSTEMS if each.task == task.name and each.model)
        parts = {"*": {"features": features, "classifier": found[task.name]}}
        settings = {option.name: option.default for option in task.options}
        fallback = {
            each.name: {"label": "neutral", "number": 3.0}[each.kind] for each in task.targets if each.kind != "labels"
        }
        profiler.Model(task, system, settings, parts, tuple(LANGUAGES), fallback).save(folder / f"{task.name}.model")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of corpora.")
    parser.add_argument("work", type=Path, help="The work folder of teach.py.")
    parser.add_argument("cued", type=Path, help="A folder with a `cued` model of affect, circumplex and emotion.")
    parser.add_argument("--epochs", type=int, default=5)
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    torch.manual_seed(0)

    words, comments = pd.read_parquet(work / "words.parquet"), goemotions(data).sample(frac=1, random_state=0)
    network, student = Network(words["key"].to_numpy(), words["role"].to_numpy()), Student(known_of_words(work))
    if not (kept := work / "student.pt").exists():
        examples = student_examples(data, work, arguments.cued, comments[HELD_OUT:])
        for epoch, cost in enumerate(student.learn(network, examples, arguments.epochs)):
            print(f"Epoch {epoch + 1} of {len(examples):,} examples: loss {cost:.3f}", flush=True)
        torch.save(student.state_dict(), kept)
    student.load_state_dict(torch.load(kept, weights_only=True))
    outputs = student.export(network)
    found = heads(network, outputs, comments[:HELD_OUT], labelled_posts(data).query("split == 'dev'"))
    tweets = own_posts(data).head(CORRECTED_POSTS)
    posts = pd.concat([comments, emobank(data), tweets], ignore_index=True)[["text", "lang"]].fillna({"lang": "en"})
    save(network, outputs, found, correct(network, found, posts, arguments.cued), Path(profiler_affect.__file__).parent)
