"""Linear models as plain arrays."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy

from profiler.support.arrays import Array
from profiler.support.portable import Portable

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ABSENT_CLASS = -1.5  # The margin of a class that a fold never saw.


def sigmoid(logits: Array) -> Array:
    """Probabilities from log-odds.

    >>> profiler.sigmoid(np.zeros(1))
    array([0.5])
    """
    return 0.5 + 0.5 * np.tanh(logits / 2)


def softmax(logits: Array) -> Array:
    """From log-odds to a probability for each class. A single column is for the second of two classes.

    >>> profiler.softmax(np.zeros((1, 2)))
    array([[0.5, 0.5]])
    """
    logits = logits[:, None] if logits.ndim == 1 else logits
    if logits.shape[1] == 1:
        logits = np.hstack([np.zeros_like(logits), logits])
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def without_empty_columns(features: csr_array) -> tuple[csr_array, Array]:
    """The columns that hold anything, and which those are. Most hashed columns are empty, and slow a solver down.

    >>> narrow, used = profiler.without_empty_columns(profiler.HashedNgrams().fit_transform(
    ...     profiler.read("examples/tweets.csv").own_posts()))
    """
    used = np.bincount(features.indices, minlength=features.shape[1]) > 0
    used[0] = True
    renumbered = (np.cumsum(used, dtype=np.int32) - 1)[features.indices]
    narrow = scipy.sparse.csr_array((features.data, renumbered, features.indptr), (features.shape[0], used.sum()))
    return narrow, np.flatnonzero(used)


class Linear(Portable, version=1, fields="weights bias"):
    """A linear model. Calling it on dense or sparse rows gives `rows @ weights + bias`, a column for each output.

    >>> profiler.Linear(np.array([2.0, 3.0]), 1.0)(np.array([[1.0, 1.0]]))
    array([[6.]])
    """

    def __init__(self, weights: Array, bias: Array | float) -> None:
        self.weights = np.ascontiguousarray(weights if weights.ndim > 1 else weights[:, None], np.float32)
        self.bias = np.zeros(self.weights.shape[1]) + bias

    @classmethod
    def of(cls, estimator: Any) -> Linear:
        """The numbers of a fitted scikit-learn linear model or multinomial naive Bayes."""
        if not hasattr(estimator, "feature_log_prob_"):
            return cls(np.atleast_2d(estimator.coef_).T, estimator.intercept_)
        origin = np.zeros((1, estimator.n_features_in_))
        return cls(estimator.feature_log_prob_.T, estimator.predict_joint_log_proba(origin)[0])

    @classmethod
    def svm(cls, features: Any, y: Array, cost: float = 1.0, tol: float = 0.1, weights: Array | None = None) -> Linear:
        """A linear SVM that is fitted to labels, or to numbers if `y` holds floats. `weights` are the rows'."""
        from sklearn.svm import LinearSVC, LinearSVR

        if getattr(features, "format", None) == "csr" and features.dtype != np.float64:
            # To convert it, scikit-learn would sort every row.
            cells = features.data.astype(np.float64), features.indices.copy(), features.indptr
            features = scipy.sparse.csr_array(cells, features.shape)
        estimator = (LinearSVR if y.dtype.kind == "f" else LinearSVC)(C=cost, dual=True, tol=tol, random_state=0)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Liblinear failed to converge")
            return cls.of(estimator.fit(features, y, weights))

    @classmethod
    def logistic(
        cls, features: Any, y: Array, cost: float = 1.0, weights: Array | None = None, **settings: Any
    ) -> Linear:
        """A logistic regression that is fitted to labels. `settings` are those of scikit-learn's."""
        from sklearn.linear_model import LogisticRegression

        return cls.of(LogisticRegression(C=cost, **settings).fit(features, y, weights))

    @classmethod
    def ridge(cls, features: Any, y: Array, penalty: float = 1.0) -> Linear:
        """A ridge regression that is fitted to one column of numbers, or to several."""
        from sklearn.linear_model import Ridge

        return cls.of(Ridge(penalty, tol=1e-3).fit(features, y))

    @classmethod
    def for_flags(cls, fit: Callable[[int], Linear], flags: Array, width: int, certain: float = 1.0) -> Linear:
        """An output for each column of flags, which `fit` gets by number. One that never varies scores ±`certain`."""
        weights, bias = np.zeros((width, flags.shape[1]), np.float32), np.where(flags[0], certain, -certain)
        for column in np.flatnonzero(flags.any(axis=0) & ~flags.all(axis=0)):
            fitted = fit(int(column))
            weights[:, column], bias[column] = fitted.weights[:, 0], fitted.bias[0]
        return cls(weights, bias)

    def scaled(self, scale: float, offset: Array | float = 0.0) -> Linear:
        """The model whose outputs are `scale` times these, plus `offset`."""
        return Linear(self.weights * scale, self.bias * scale + offset)

    def among(self, seen: Array, classes: int) -> Linear:
        """The classifier for this many classes, of which it was fitted to those numbered `seen`."""
        if len(seen) == classes:
            return self
        signs = np.array([[-1.0, 1.0]]) if len(seen) == 2 else np.eye(len(seen))
        spread_out = signs @ np.eye(classes)[seen]
        return Linear(self.weights @ spread_out, np.where(spread_out.any(axis=0), self.bias @ spread_out, ABSENT_CLASS))

    def widened(self, columns: Array, width: int) -> Linear:
        """The model for rows of this width, of which it was fitted to these columns."""
        weights = np.zeros((width, self.weights.shape[1]), np.float32)
        weights[columns] = self.weights
        return Linear(weights, self.bias)

    def __call__(self, features: Any) -> Array:
        # Not BLAS for dense rows: its rounding depends on how many there are, and so on the batch.
        if isinstance(features, np.ndarray):
            return np.einsum("ij,kj->ik", np.ascontiguousarray(features), self.weights.T.copy()) + self.bias
        return features @ self.weights + self.bias
