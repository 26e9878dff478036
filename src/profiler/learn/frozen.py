"""A fitted estimator of a usual family as plain arrays, so that its model outlives the library's upgrades."""

import warnings
from typing import Any

import numpy as np
import scipy

from profiler.errors import ProfilerError
from profiler.learn.linear import Linear, softmax
from profiler.learn.scaling import Scaler
from profiler.learn.trees import Trees
from profiler.support.arrays import Array
from profiler.support.portable import Portable

DENSE_CELLS = 2**22  # Trees need dense rows, so sparse ones are spread out this many cells at a time.
TRIAL_ROWS, TRIAL_COLUMNS = 48, 5000


class Frozen(Portable, version=1, fields="labels trees layers logits squares scaler dense_only"):
    """A linear model, naive Bayes, an MLP with ReLU, a tree, a forest, or histogram boosting with one output.

    XGBoost's classifier of two classes is among those. It may be a pipeline's last step, after samplers and linear
    scalers. Calling it gives a column for each of `labels`, or for a regressor one column. It is tried beside the
    estimator on random rows, and an estimator that it does not match is a `ProfilerError`.

    >>> from sklearn.linear_model import LinearRegression
    >>> profiler.Frozen(LinearRegression().fit([[0], [1]], [1, 3]))(np.array([[2.0]])).round(3)
    array([[5.]])
    """

    squares = dense_only = False
    scaler: Scaler | None = None

    def __init__(self, estimator: Any) -> None:
        *before, last = [step for _, step in estimator.steps] if hasattr(estimator, "steps") else [estimator]
        before = [step for step in before if hasattr(step, "transform")]  # Samplers act only in training.
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self._copy(before, last)
                matches = self._matches(estimator, last.n_features_in_)
        except (AttributeError, TypeError, ValueError, LookupError, NotImplementedError):
            matches = False
        if not matches:
            names = " and ".join(type(step).__name__ for step in [*before, last])
            raise ProfilerError(f"Frozen cannot give the answers of this {names}. Keep the fitted estimator itself.")

    def _copy(self, scalers: list[Any], estimator: Any) -> None:
        if scalers:
            ends = np.repeat([[0.0], [1.0]], estimator.n_features_in_, axis=1)
            for step in reversed(scalers):
                ends = step.inverse_transform(ends)
            self.scaler = Scaler(ends[0], ends[1] - ends[0])
        self.labels: list[Any] = estimator.classes_.tolist() if hasattr(estimator, "classes_") else []
        self.trees: list[Trees] = []
        self.layers: list[Linear] = []
        self.logits = bool(self.labels)
        if hasattr(estimator, "estimators_") or hasattr(estimator, "tree_"):
            # The first class's probability is what the others leave.
            self.trees = [Trees.of_forest(estimator, output) for output in range(1, len(self.labels)) or [0]]
            self.logits = False
        elif hasattr(estimator, "n_trees_per_iteration_"):
            self.trees = [Trees.of_boosting(estimator)]
        elif hasattr(estimator, "get_booster"):
            self.trees, self.dense_only = [Trees.of_xgboost(estimator)], True  # It takes absent cells as missing.
        elif hasattr(estimator, "theta_"):
            # Gaussian naive Bayes is linear in the features and their squares.
            mean, variance, self.squares = estimator.theta_, estimator.var_, True
            bias = np.log(estimator.class_prior_) - (np.log(variance) + mean**2 / variance).sum(axis=1) / 2
            self.layers = [Linear(np.hstack([mean / variance, -0.5 / variance]).T, bias)]
        else:
            layers = zip(estimator.coefs_, estimator.intercepts_, strict=True) if hasattr(estimator, "coefs_") else ()
            self.layers = [Linear(*layer) for layer in layers] or [Linear.of(estimator)]

    def _matches(self, estimator: Any, width: int) -> bool:
        """Whether it answers as the estimator does, on random rows of many sizes."""
        random = np.random.default_rng(0)
        rows = scipy.sparse.random_array(
            (TRIAL_ROWS, width), density=min(1, 200 / width), format="csr", random_state=random
        )
        rows.data *= np.repeat(np.geomspace(0.01, 100, TRIAL_ROWS), np.diff(rows.indptr))
        rows.data[::3] *= 1 if self.labels and not self.trees and self.scaler is None else -1  # Counts have no sign.
        if width <= TRIAL_COLUMNS or not self.layers or self.squares or (self.scaler and np.any(self.scaler.centre)):
            rows = rows[: max(2, DENSE_CELLS // width)].toarray()
            rows = rows if self.scaler is None else rows * self.scaler.spread + self.scaler.centre
        if not self.labels:
            theirs = estimator.predict(rows).reshape(rows.shape[0], -1)
        elif hasattr(estimator, "predict_proba"):
            theirs = estimator.predict_proba(rows)
        else:
            theirs = softmax(estimator.decision_function(rows))
        ours = self(rows)
        return ours.shape == theirs.shape and np.allclose(ours, theirs, 1e-3, 2e-3 * np.abs(theirs).max())

    def __call__(self, features: Any) -> Array:
        features = features if scipy.sparse.issparse(features) else np.asarray(features)
        if self.dense_only if scipy.sparse.issparse(features) else np.isnan(features).any():
            raise ProfilerError("Frozen takes no missing values, and no sparse rows for XGBoost. Fill them in.")
        if self.scaler is not None:
            features = self.scaler(features)
        if self.layers:
            outputs = self.layers[0](np.hstack([features, features**2]) if self.squares else features)
            for layer in self.layers[1:]:
                outputs = layer(outputs.clip(0))
        else:
            step = DENSE_CELLS // features.shape[1] + 1
            chunks = (features[start : start + step] for start in range(0, features.shape[0], step))
            dense = (chunk.toarray() if scipy.sparse.issparse(chunk) else chunk for chunk in chunks)
            outputs = np.vstack([np.column_stack([trees(rows) for trees in self.trees]) for rows in dense])
        if self.logits:
            return softmax(outputs)
        return np.column_stack([(1 - outputs.sum(axis=1)).clip(0), outputs]) if self.labels else outputs
