"""Linear models for sparse rows of length about 1, which choose their own settings on held-out authors."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from profiler.learn.calibration import Calibration, best_threshold, calibrate
from profiler.learn.folds import grouped_folds
from profiler.learn.linear import Linear, softmax, without_empty_columns
from profiler.support.arrays import Array
from profiler.support.portable import Portable

FOLDS = 3
ENOUGH_HELD_OUT = 2000  # Folds are used until this many examples have been held out.
SMOOTHING = 2.0


def _held_out(
    fit: Callable[[csr_array, Array], Callable[[csr_array], Array]], features: csr_array, y: Array, groups: Array | None
) -> tuple[Array, Array]:
    """Scores from fits that did not see the examples' authors, and those examples' truth. Empty if too few."""
    labelled = y.dtype.kind != "f"
    groups = np.arange(len(y)) if groups is None or len(np.unique(groups)) < FOLDS else groups
    scores, truth = [], y[:0]
    for train, test in grouped_folds(groups, y if labelled else None, FOLDS):
        if len(np.unique(y[train])) > 1:
            scores.append(fit(features[train], y[train])(features[test]))
            truth = np.concatenate([truth, y[test]])
        rarest = np.bincount(truth, minlength=y.max() + 1).min() if labelled else len(truth)
        if len(truth) >= ENOUGH_HELD_OUT * (1 if rarest > 200 else 4):
            break
    return np.vstack(scores or [np.zeros((0, 1))]), truth


class FocusedSvm(Portable, name="focused-svm/1"):
    """A linear SVM on rows that are weighted towards their telling columns, then scaled to length 1 again.

    A column's weight is how unevenly the classes use it, to the power `focus`. For two classes and a focus of 1, that
    is the naive Bayes log-count ratio of Wang and Manning (2012).
    """

    def __init__(self, features: csr_array, y: Array, classes: int, cost: float, focus: float) -> None:
        seen, sizes = np.unique(y, return_counts=True)
        self.emphasis = None
        if focus:
            counts = np.array([np.bincount(features[y == each].indices, minlength=features.shape[1]) for each in seen])
            used = counts.any(axis=0)
            rates = np.log((counts + SMOOTHING) / (counts.sum(axis=1, keepdims=True) + SMOOTHING * used.sum()))
            spread = np.sqrt(np.average((rates - np.average(rates, 0, sizes)) ** 2, 0, sizes))
            emphasis = spread**focus * used
            if features.data.min(initial=0) < 0:
                # Signed columns are measurements, which every row has. They get the usual weight of the others.
                signed = np.bincount(features.indices[features.data < 0], minlength=features.shape[1]) > 0
                others = emphasis[features.indices[~signed[features.indices]]]
                emphasis[signed] = np.sqrt(np.mean(others**2)) if others.any() else 1
            self.emphasis = emphasis.astype(np.float16).astype(np.float32)
        self.linear = Linear.svm(self._rows(features), y, cost).among(seen, classes)

    def widen(self, columns: Array, width: int) -> None:
        """Take rows of this width, of which it was fitted to these columns."""
        self.linear = self.linear.widened(columns, width)
        if self.emphasis is not None:
            self.emphasis = Linear(self.emphasis, 0).widened(columns, width).weights.ravel()

    def _rows(self, features: csr_array) -> csr_array:
        if self.emphasis is None:
            return features
        values = features.data * self.emphasis[features.indices]
        squares = csr_array((values**2, features.indices, features.indptr), features.shape) @ np.ones(
            features.shape[1], values.dtype
        )
        values /= np.repeat(np.sqrt(squares) + 1e-9, np.diff(features.indptr))
        return csr_array((values, features.indices, features.indptr), features.shape)

    def __call__(self, features: csr_array) -> Array:
        return self.linear(self._rows(features))


class TunedClassifier(Portable, name="tuned-classifier/1"):
    """A `FocusedSvm` with the focus and cost that leave the least held-out loss, and with calibrated probabilities.

    With `for_f1` it is one flag of a set, and says yes above the probability that is best for F1.
    """

    def __init__(self, for_f1: bool = False) -> None:
        self.for_f1 = for_f1

    def fit(self, features: csr_array, y: Array, groups: Array | None = None) -> Self:
        """`groups` gives each row's author."""
        self.classes_, codes = np.unique(y, return_inverse=True)
        width, (features, columns) = features.shape[1], without_empty_columns(features)
        tried: dict[tuple[float, float], tuple[Calibration, Array, Array]] = {}

        def loss(setting: tuple[float, float]) -> float:
            if setting not in tried:
                scores, truth = _held_out(
                    lambda x, y: FocusedSvm(x, y, len(self.classes_), *setting), features, codes, groups
                )
                tried[setting] = calibrate(scores, truth) if len(truth) else Calibration(), scores, truth
            return tried[setting][0].loss

        # More examples want a lower cost. One step each way from there, and then in focus, is nearly a full search.
        cost = float(np.clip(1500 / len(y), 0.1, 3))
        cost, focus = min([(cost, 0.5), (cost, 1.5)], key=loss)
        best = min([(cost, focus), (cost * 3, focus), (cost, 0.0 if focus < 1 else focus)], key=loss)
        calibration, scores, truth = tried[best]
        self.threshold_ = best_threshold(calibration(scores)[:, 1], truth) if self.for_f1 and len(truth) else 0.5
        self.svm_ = FocusedSvm(features, codes, len(self.classes_), *best)
        self.svm_.linear = self.svm_.linear.scaled(calibration.scale, calibration.offsets)
        self.svm_.widen(columns, width)
        return self

    def predict_proba(self, features: csr_array) -> Array:
        """A probability for each of `classes_`."""
        return softmax(self.svm_(features))

    def predict(self, features: csr_array) -> Array:
        """The likeliest class, or for a flag whether it passes its threshold."""
        chances = self.predict_proba(features)
        return self.classes_[(chances[:, 1] > self.threshold_).astype(int) if self.for_f1 else chances.argmax(axis=1)]


class TunedRegressor(Portable, name="tuned-regressor/1"):
    """Ridge regression with the penalty that leaves the least held-out error. Predictions stay in the range it saw."""

    def fit(self, features: csr_array, y: Array, groups: Array | None = None) -> Self:
        """`groups` gives each row's author."""
        from sklearn.linear_model import Ridge

        width, (features, columns) = features.shape[1], without_empty_columns(features)

        def ridge(penalty: float) -> Callable[[Any, Array], Linear]:
            return lambda x, y: Linear.of(Ridge(penalty, tol=1e-3).fit(x, y))

        def error(penalty: float) -> float:
            scores, truth = _held_out(ridge(penalty), features, y, groups)
            return np.square(scores[:, 0] - truth).sum()

        self.linear_ = ridge(min((1.0, 0.1, 0.3, 3.0, 10.0), key=error))(features, y).widened(columns, width)
        self.range_ = [float(y.min()), float(y.max())]
        return self

    def predict(self, features: csr_array) -> Array:
        """A number for each row."""
        return self.linear_(features)[:, 0].clip(self.range_[0], self.range_[1])
