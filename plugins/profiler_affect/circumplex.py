"""The system `cued` for `circumplex`. Rated sets are small, so it builds on word vectors."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd

import profiler
from profiler import Array, Examples, Lexicon, Linear, Portable, Scaler
from profiler_affect.emotions import Emotions
from profiler_affect.features import Cued, CuedNgrams
from profiler_affect.weights import damped, fit_weights

TARGETS = ["valence", "activation"]
NEGATED = -0.5  # A negated word counts half, the other way.
LANDMARKS, GAMMA, PENALTY = 1200, 0.3, 0.4
DIMENSIONS = 48


@dataclass(frozen=True, eq=False)
class CircumplexFeatures:
    """N-grams, and dense columns: the cues, any emotion scores, and the pooled word vectors."""

    cued: Cued
    dense: Array


def _word_vectors() -> Lexicon:
    """For each word: its squared weight, its polarity in three powers on each side, and its vector, all weighted."""
    words = profiler.word_vectors().astype(np.float32)
    weight, polarity = words.pop("weight").to_numpy()[:, None], words.pop("polarity")
    sides = np.column_stack([polarity, -polarity]).clip(0)
    columns = np.hstack([weight**2, sides * weight, sides**3]).astype(np.float16)
    return Lexicon(pd.DataFrame(np.hstack([columns, words.iloc[:, :DIMENSIONS]]), words.index).rename(columns=str))


class EmotionalFeatures(Portable, version=1, fields="ngrams_ emotions_ vectors_"):
    """N-grams, cues and word vectors. A model saved by version 0.1.0 also holds an emotion model, and reads that."""

    def fit(self, examples: Examples, y: object = None) -> Self:
        """Learn the n-grams' IDF, and copy in the word vectors."""
        self.ngrams_ = CuedNgrams().fit(examples)
        self.emotions_: Emotions | None = None
        self.vectors_ = _word_vectors()
        return self

    def transform(self, examples: Examples) -> CircumplexFeatures:
        """The features of each post."""
        cued = self.ngrams_.transform(examples)
        found, size = self.vectors_.find(cued.plain), len(cued.plain.posts)
        negated = np.isin(found.starts, cued.negated, kind="table" if len(cued.negated) else None)
        sums = cued.plain.total(self.vectors_.total(found, size, np.where(negated, NEGATED, 1)))
        length = np.sqrt(np.abs(sums[:, :1])) + 0.5
        polar = np.sqrt(sums[:, 1:3].clip(0)), 2 * sums[:, 1:3] / length, np.cbrt(sums[:, 3:5])
        emotions = [self.emotions_.margins(cued) + 1] if self.emotions_ else []
        return CircumplexFeatures(cued, np.hstack([0.3 * damped(cued.cues), *emotions, *polar, sums[:, 5:] / length]))


class Circumplex(Portable, version=2, fields="weights_ scaler_ landmarks_ dual_ range_"):
    """Ridge regression, and then kernel ridge regression of what it leaves, which learns how cues combine."""

    def fit(self, placed: CircumplexFeatures, truth: pd.DataFrame, groups: Array) -> Self:
        """Fit both levels."""
        y, ridge = truth[TARGETS].to_numpy(float), partial(Linear.ridge, penalty=2.0)
        self.weights_, first = fit_weights(placed.cued, placed.dense, 1.0, y, ridge, groups, folds=5)
        inputs = np.hstack([first, placed.dense])
        spread = inputs.std(axis=0) + 0.1 * inputs.std(axis=0).mean() + 1e-9
        spread[: len(TARGETS)] /= 3  # The first level's guesses matter most.
        self.scaler_ = Scaler(inputs.mean(axis=0), spread)
        chosen = np.random.default_rng(0).permutation(len(y))[:LANDMARKS]
        self.landmarks_ = self.scaler_(inputs[chosen]).astype(np.float16)
        kernel = self._kernel(inputs)
        normal = kernel.T @ kernel + PENALTY * kernel[chosen] + 1e-4 * np.eye(len(chosen))
        self.dual_ = np.linalg.solve(normal, kernel.T @ (y - first))
        self.range_ = np.array([y.min(axis=0), y.max(axis=0)])
        return self

    def _kernel(self, inputs: Array, weights: Array | None = None) -> Array:
        rows, landmarks = self.scaler_(inputs), self.landmarks_.astype(float)
        # The product of these two is the squared distance.
        rows = np.column_stack([rows, (rows**2).sum(axis=1), np.ones(len(rows))])
        others = np.column_stack([-2 * landmarks, np.ones(len(landmarks)), (landmarks**2).sum(axis=1)])
        return profiler.nearness(rows, -GAMMA / inputs.shape[1] * others, weights)

    def predict(self, placed: CircumplexFeatures) -> pd.DataFrame:
        """Valence and activation, within the range that training saw."""
        first = self.weights_(placed.cued, placed.dense)
        second = self._kernel(np.hstack([first, placed.dense]), self.dual_)
        return pd.DataFrame(np.clip(first + second, self.range_[0], self.range_[1]), columns=TARGETS)
