"""Linear models for sparse rows of length about 1, which choose their own settings on held-out authors."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import scipy

from profiler.learn.calibration import Calibration, best_threshold, calibrate
from profiler.learn.counted import Counted, packed, products
from profiler.learn.decisions import imbalanced, label_bars
from profiler.learn.folds import grouped_folds
from profiler.learn.linear import Linear, without_empty_columns
from profiler.learn.stacking import held_out_scores
from profiler.support.arrays import Array
from profiler.support.memo import Memo
from profiler.support.portable import Portable

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FOLDS = 3
ENOUGH_HELD_OUT = 2000  # Folds are used until this many examples have been held out.
MOST_TUNED_CLASSES = 32
SMOOTHING = 2.0


class FocusedSvm(Portable, version=1, fields="emphasis linear"):
    """A linear SVM on rows that are weighted towards their telling columns, then scaled to length 1 again.

    A column's weight is how unevenly the classes use it, to the power `focus`. For two classes and a focus of 1, that
    is the naive Bayes log-count ratio of Wang and Manning (2012).

    `y` has the numbers of the `classes`, and calling it gives margins.

    >>> rows = profiler.HashedNgrams(bits=10).fit_transform(profiler.read("examples/tweets.csv").own_posts())
    >>> profiler.FocusedSvm(rows, np.arange(56) % 3, classes=3, cost=1, focus=1)(rows).shape
    (56, 3)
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
        squares = scipy.sparse.csr_array((values**2, features.indices, features.indptr), features.shape) @ np.ones(
            features.shape[1], values.dtype
        )
        values /= np.repeat(np.sqrt(squares) + 1e-9, np.diff(features.indptr))
        return scipy.sparse.csr_array((values, features.indices, features.indptr), features.shape)

    def __call__(self, features: csr_array | Counted) -> Array:
        if not isinstance(features, Counted):
            return self.linear(self._rows(features))
        table = self.shared(lambda svm: packed(features.idf, svm.emphasis, svm.linear.weights), key=packed)
        product, lengths = products(features, *table)
        product = product[:, : len(self.linear.bias)]
        return (product if self.emphasis is None else product / (lengths + 1e-9)) + self.linear.bias


def _tuning_folds(y: Array, groups: Array | None) -> tuple[list[tuple[Array, Array]], Array]:
    """As many folds by author as it takes to hold out enough examples, and those examples' rows. None if too few."""
    labelled = y.dtype.kind != "f"
    groups = np.arange(len(y)) if groups is None or len(np.unique(groups)) < FOLDS else groups
    folds, rows = [], np.arange(0)
    for train, test in grouped_folds(groups, y if labelled else None, FOLDS):
        if len(np.unique(y[train])) > 1:
            folds.append((train, test))
            rows = np.concatenate([rows, test])
        rarest = np.bincount(y[rows], minlength=y.max() + 1).min() if labelled else len(rows)
        if len(rows) >= ENOUGH_HELD_OUT * (1 if rarest > 200 else 4):
            break
    return folds, rows


class _Trials(Memo):
    """Settings of a `FocusedSvm`, each tried once on the same `folds`, which hold out these `rows`."""

    def __init__(self, features: csr_array, y: Array, groups: Array | None) -> None:
        self.features, self.y, self.groups = features, y, groups
        self.folds, self.rows = _tuning_folds(y, groups)

    def tried(self, cost: float, focus: float) -> tuple[Calibration, Array]:
        """The calibration of the held-out scores, and those scores."""
        features, y, classes = self.features, self.y, self.y.max() + 1

        def score(train: Array, test: Array) -> Array:
            return FocusedSvm(features[train], y[train], classes, cost, focus)(features[test])

        scores = held_out_scores(score, self.folds, (len(y), classes if classes > 2 else 1))[self.rows]
        return calibrate(scores, y[self.rows]) if self.folds else Calibration(), scores

    def best(self, *settings: tuple[float, float]) -> tuple[float, float]:
        """The cost and focus that leave the least loss."""
        return min(settings, key=lambda setting: self.shared(_Trials.tried, *setting)[0].loss)

    def among_commonest(self, classes: int) -> _Trials:
        """Trials on no more than this many classes. Each one is an SVM to fit."""
        if self.y.max() < classes:
            return self
        kept = np.isin(self.y, np.argsort(-np.bincount(self.y), kind="stable")[:classes])
        y = np.unique(self.y[kept], return_inverse=True)[1]
        return _Trials(self.features[kept], y, None if self.groups is None else self.groups[kept])


def _rounded(linear: Linear) -> Linear:
    """With weights in steps of under a sixteenth of their usual size, which a model file holds in a few bits each."""
    step = np.float32(2 ** np.floor(np.log2(linear.weights.std() / 16 + 1e-9)))
    return Linear(((linear.weights / step).round() * step + 0.0).astype(np.float16), linear.bias)


def tuned_svm(
    features: csr_array, y: Array, groups: Array | None = None, for_f1: bool = False, for_rare: bool = False
) -> tuple[FocusedSvm, float | list[float] | None]:
    """The calibrated SVM whose focus and cost leave the least held-out loss, and how to decide.

    That is a flag's threshold with `for_f1`, each label's bar with `for_rare` if some are rare, and otherwise None.
    """
    narrow, columns = without_empty_columns(features)
    classes, trials = y.max() + 1, _Trials(narrow, y, groups)
    # More examples want a lower cost. One step each way from there, and then in focus, is nearly a full search.
    cost, search = float(np.clip(1500 / len(y), 0.1, 3)), trials.among_commonest(MOST_TUNED_CLASSES)
    cost, focus = search.best((cost, 0.5), (cost, 1.5))
    cost, focus = search.best((cost, focus), (cost * 3, focus), (cost, 0.0 if focus < 1 else focus))
    (calibration, scores), folds, rows = trials.shared(_Trials.tried, cost, focus), trials.folds, trials.rows
    svm = FocusedSvm(narrow, y, classes, cost, focus)
    svm.linear = _rounded(svm.linear.scaled(calibration.scale, calibration.offsets))
    svm.widen(columns, features.shape[1])
    if for_rare and folds and imbalanced(np.bincount(y)):
        return svm, label_bars(calibration(scores), y[rows])
    return svm, best_threshold(calibration(scores)[:, 1], y[rows]) if for_f1 and folds else None


def tuned_ridge(features: csr_array, y: Array, groups: Array | None = None) -> Linear:
    """The ridge regression whose penalty leaves the least held-out error."""
    narrow, columns = without_empty_columns(features)
    folds, rows = _tuning_folds(y, groups)

    def error(penalty: float) -> float:
        def score(train: Array, test: Array) -> Array:
            return Linear.ridge(narrow[train], y[train], penalty)(narrow[test])[:, 0]

        return np.square(held_out_scores(score, folds, y.shape) - y)[rows].sum()

    return Linear.ridge(narrow, y, min((1.0, 0.1, 0.3, 3.0, 10.0), key=error)).widened(columns, features.shape[1])
