"""The general system `linear`: n-grams and a linear model that tunes and calibrates itself, for any text task."""

import warnings
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from profiler.arrays import Array
from profiler.contract import Target, Task
from profiler.evaluation.splits import grouped_folds
from profiler.learn.linear import Linear, softmax
from profiler.learn.ngrams import HashedNgrams, Ngrams
from profiler.learn.portable import Portable

FOLDS = 5
ENOUGH_HELD_OUT = 2000  # Folds are used until this many examples have been held out.


def general_features(task: Task) -> HashedNgrams:
    """Words and word pairs, with character n-grams for posts, and stems and reposted words for whole timelines."""
    if task.unit == "author":
        return HashedNgrams([Ngrams("words", 1, 2, 0.7), Ngrams("stems", weight=0.6), Ngrams(weight=0.3, reposts=True)])
    return HashedNgrams([Ngrams("words", 1, 2, 0.65), Ngrams("characters", 2, 5, 0.75)], bits=18)


def general_estimator(target: Target) -> "TunedClassifier | TunedRegressor":
    """The estimator for this kind of target."""
    return TunedRegressor() if target.kind == "number" else TunedClassifier(for_f1=target.kind == "labels")


def _fit(estimator: Any, features: csr_array, y: Array) -> Linear:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Liblinear failed to converge")
        return Linear.of(estimator.fit(features, y))


def _held_out(estimator: Any, features: csr_array, y: Array, groups: Array) -> tuple[Array, Array] | None:
    """Scores for examples from fits that did not see their authors, with those examples' rows."""
    labelled = y.dtype.kind != "f"
    if len(np.unique(groups)) < FOLDS:
        groups = np.arange(len(y))
    scores, rows = [], []
    for train, test in grouped_folds(groups, y if labelled else None, FOLDS):
        if len(train) and (not labelled or len(np.unique(y[train])) > 1):
            found = _fit(estimator, features[train], y[train])(features[test])
            scores.append(_every_class(found, estimator.classes_, y.max() + 1) if labelled else found)
            rows.append(test)
        if sum(map(len, rows)) >= ENOUGH_HELD_OUT and (
            not labelled or np.bincount(y[np.concatenate(rows)]).min() > 200
        ):
            break
        if sum(map(len, rows)) >= 8 * ENOUGH_HELD_OUT:
            break
    return (np.vstack(scores), np.concatenate(rows)) if rows else None


def _every_class(scores: Array, seen: Array, classes: int) -> Array:
    """Scores with a column for each class, where a fold lacked some."""
    if classes == 2:
        return scores
    full = np.full((len(scores), classes), -1.5)
    full[:, seen] = np.hstack([-scores, scores]) if len(seen) == 2 else scores
    return full


def _calibration(scores: Array, y: Array) -> tuple[float, Array, float]:
    """The scale and the offsets that turn scores into log-odds, and the loss that they leave."""
    from scipy.optimize import minimize

    truth = np.eye(max(2, scores.shape[1]))[y]

    def loss(x: Array) -> tuple[float, Array]:
        probabilities = softmax(x[0] * scores + x[1:])
        error = (probabilities - truth)[:, -scores.shape[1] :]
        pull = np.r_[0.02 * (x[0] - 3), 0.5 * x[1:]]  # A weak prior, which a few separable examples need.
        value = -np.log((probabilities * truth).sum(axis=1) + 1e-12).sum() + pull @ (x - np.r_[3, 0 * x[1:]]) / 2
        return value, np.r_[(error * scores).sum(), error.sum(axis=0)] + pull

    bounds = [(0.5, None)] + [(None, None)] * scores.shape[1]
    best = minimize(loss, np.r_[3.0, np.zeros(scores.shape[1])], jac=True, bounds=bounds, method="L-BFGS-B")
    return best.x[0], best.x[1:], best.fun


def best_threshold(probabilities: Array, truth: Array) -> float:
    """The probability above which saying yes gives the best F1. For calibrated scores that is half of the best F1."""
    hits = np.cumsum(truth[np.argsort(-probabilities, kind="stable")])
    return float(np.clip((hits / (np.arange(1, len(hits) + 1) + hits[-1])).max(), 0.05, 0.5))


class TunedClassifier(Portable, name="tuned-classifier/1"):
    """A linear SVM whose cost is chosen, and whose scores are calibrated, on held-out authors.

    With `for_f1` it is one flag of a set, and says yes above the probability that is best for F1.
    """

    def __init__(self, for_f1: bool = False) -> None:
        self.for_f1 = for_f1

    def fit(self, features: csr_array, y: Array, groups: Array | None = None) -> Self:
        """Fit to rows of length about 1. `groups` gives each row's author."""
        from sklearn.svm import LinearSVC

        self.classes_, codes = np.unique(y, return_inverse=True)
        groups = np.arange(len(y)) if groups is None else groups
        self.threshold_, cost, scale, offsets, least = 0.5, 1.0, 3.0, np.zeros(1), np.inf
        for candidate in (0.2,) if self.for_f1 and len(y) > 5000 else (0.1, 0.5, 2.5, 12.0):
            found = _held_out(LinearSVC(C=candidate, dual=True, tol=0.1, random_state=0), features, codes, groups)
            if found is None:
                break
            scores, rows = found
            fitted = _calibration(scores, codes[rows])
            if fitted[2] >= least:
                break
            cost, (scale, offsets, least) = candidate, fitted
            if self.for_f1:
                self.threshold_ = best_threshold(softmax(scale * scores + offsets)[:, 1], codes[rows])
        svm = LinearSVC(C=cost, dual=True, tol=0.05, random_state=0)
        self.linear_ = _fit(svm, features, codes).scaled(scale, offsets)
        return self

    def predict_proba(self, features: csr_array) -> Array:
        """A probability for each of `classes_`."""
        return softmax(self.linear_(features))

    def predict(self, features: csr_array) -> Array:
        """The likeliest class, or for a flag whether it passes its threshold."""
        probabilities = self.predict_proba(features)
        return self.classes_[
            (probabilities[:, 1] > self.threshold_).astype(int) if self.for_f1 else probabilities.argmax(axis=1)
        ]


class TunedRegressor(Portable, name="tuned-regressor/1"):
    """Ridge regression whose penalty is chosen on held-out authors. Predictions stay within the range it saw."""

    def fit(self, features: csr_array, y: Array, groups: Array | None = None) -> Self:
        """Fit to rows of length about 1. `groups` gives each row's author."""
        from sklearn.linear_model import Ridge

        groups = np.arange(len(y)) if groups is None else groups
        errors = {1.0: np.inf}
        for penalty in (0.1, 0.3, 1.0, 3.0, 10.0):
            if found := _held_out(Ridge(penalty, tol=1e-3), features, y, groups):
                errors[penalty] = np.square(found[0][:, 0] - y[found[1]]).mean()
        self.linear_ = _fit(Ridge(min(errors, key=errors.__getitem__)), features, y)
        self.range_ = [float(y.min()), float(y.max())]
        return self

    def predict(self, features: csr_array) -> Array:
        """A number for each row."""
        return self.linear_(features)[:, 0].clip(*self.range_)
