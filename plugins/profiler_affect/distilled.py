"""The default system of all four tasks: the shipped network's reading of a post, and a linear layer over it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pandas as pd
import scipy

import profiler
from profiler import Array, Documents, Examples, Linear, Portable, Sequences, Task, label_flags
from profiler_affect.emotions import chosen_emotions
from profiler_affect.network import Network

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NO_TEXT = "only links and mentions"
FOREIGN, SURELY_FOREIGN = "its words are not in the model's languages", 0.85
BITS = 18
VECTOR_LENGTH, PENALTY = 2.0, 2.0  # The first is beside n-grams of length 1.


class Read(NamedTuple):
    """For each example: the network's vector, the reason to give it no answer or None, and its words."""

    vectors: Array
    reasons: Array
    words: Sequences
    idf: Array | None

    def ngrams(self) -> csr_array:
        """The TF-IDF of words and their pairs, for a model that has n-grams."""
        assert self.idf is not None
        return self.words.count(1, 2, BITS).tfidf(self.idf)

    def scores(self, linear: Linear) -> Array:
        """`linear(self.ngrams())`, without importing SciPy."""
        assert self.idf is not None
        return self.words.count(1, 2, BITS).scores(self.idf, 1.0, linear.weights) + linear.bias


class NetworkFeatures(Portable, version=1, fields="network_ foreign_ idf_"):
    """It keeps its own copy of the network, and may have n-grams, which learn what is particular to a training set.

    The shipped models also have `foreign_`, the log-odds that a post is in none of their languages.
    """

    network_: Network
    foreign_: Linear | None = None
    idf_: Array | None = None

    def fit(self, examples: Examples, y: object = None) -> Self:
        """Copy in the network, and learn the n-grams' IDF."""
        (part,) = profiler.shipped_model("sentiment").parts.values()
        self.network_ = part["features"].network_
        return self.fit_ngrams(examples.documents)

    def fit_ngrams(self, documents: Documents, min_df: int = 2) -> Self:
        """Learn the IDF of words and their pairs as the network reads them, and so without identity words."""
        counts = documents.own().shared(self.network_.read).words.count(1, 2, BITS)
        frequency = np.bincount(counts.columns, minlength=1 << BITS)
        self.idf_ = ((np.log((1 + len(documents)) / (1 + frequency)) + 1) * (frequency >= min_df)).astype(np.float16)
        return self

    def check(self) -> None:
        """Raise `ValueError` unless there is an IDF for every column, as a kernel would read past the end."""
        if self.idf_ is not None and self.idf_.shape != (1 << BITS,):
            raise ValueError("its n-gram weights have the wrong shape")

    def transform(self, examples: Examples | Documents) -> Read:
        """The features of each post."""
        own = (examples.documents if isinstance(examples, Examples) else examples).own()
        vectors, has_text, words = own.shared(self.network_.read)
        reasons = np.where(has_text, np.array(None), NO_TEXT)
        if self.foreign_:
            reasons[has_text & (profiler.sigmoid(self.foreign_(vectors)[:, 0]) > SURELY_FOREIGN)] = FOREIGN
        return Read(vectors, reasons, words, self.idf_)


class Head(Portable, version=1, fields="kind targets labels dense_ sparse_ weigher_ thresholds_ range_"):
    """A task's linear layer. Training fits a ridge regression, and calibrates it on held-out posts."""

    dense_: Linear
    sparse_: Linear | None = None
    weigher_: Linear | None = None
    thresholds_: Array | None = None
    range_: Array | None = None

    def __init__(self, task: Task) -> None:
        self.kind, self.labels = task.targets[0].kind, list(task.targets[0].labels)
        self.targets = [target.name for target in task.targets]

    def fit(self, read: Read, truth: pd.DataFrame, groups: Array) -> Self:
        """Fit to the vectors and the n-grams together."""
        is_number = self.kind == "number"
        y = truth[self.targets].to_numpy(float) if is_number else label_flags(truth[self.targets[0]], self.labels)
        ngrams, used = profiler.without_empty_columns(read.ngrams())
        scale = VECTOR_LENGTH / (np.linalg.norm(read.vectors, axis=1).mean() + 1e-9)
        rows = scipy.sparse.hstack([ngrams, scipy.sparse.csr_array(read.vectors * scale)], format="csr")
        goal = y if is_number else 2.0 * y - 1
        joined = Linear.ridge(rows, goal, PENALTY)
        self.sparse_ = Linear(joined.weights[: len(used)].astype(np.float16), 0).widened(used, 1 << BITS)
        self.dense_ = Linear(joined.weights[len(used) :] * scale, joined.bias)
        if is_number:
            self.range_ = np.array([y.min(axis=0), y.max(axis=0)])
            return self
        folds = profiler.grouped_folds(groups if groups.max() >= 3 else np.arange(len(y)), None, 3)
        scores = profiler.held_out_scores(
            lambda train, test: Linear.ridge(rows[train], goal[train], PENALTY)(rows[test]), folds, y.shape
        )
        if self.kind == "labels":
            self.weigher_, self.thresholds_ = profiler.weigh_flags(scores, y, cost=5)
        else:
            calibration = profiler.calibrate(scores, y.argmax(axis=1))
            offsets = np.where(y.any(axis=0), calibration.offsets, -50)
            self.weigher_ = Linear(calibration.scale * np.eye(len(self.labels)), offsets)
        return self

    def predict(self, read: Read) -> pd.DataFrame:
        """The numbers, or the labels with each one's probability."""
        scores, name = self.dense_(read.vectors), self.targets[0]
        if self.sparse_:
            scores += read.scores(self.sparse_)
        if self.weigher_:
            scores = self.weigher_(scores)
        if self.range_ is not None:
            columns = dict(zip(self.targets, scores.clip(self.range_[0], self.range_[1]).T, strict=True))
        elif self.thresholds_ is not None:
            chances = profiler.sigmoid(scores)
            chosen = profiler.label_sets(chosen_emotions(chances, self.thresholds_), self.labels)
            columns = {name: chosen} | profiler.score_columns(name, self.labels, chances)
        else:
            columns = profiler.scored(name, self.labels, profiler.softmax(scores))
        return pd.DataFrame(columns | {"reason": read.reasons})
