"""The classifier of `blend`: linear models on each view, weighted by inner cross-validation."""

from typing import Any

import numpy as np

import profiler
from profiler import Array, FocusedSvm, Linear, Portable, Task
from profiler_pan.views import ViewMatrices

NUMBERS = -1
# Each member's view, and its focus on telling columns or, for a number, nothing.
MEMBERS = ((0, 1.0), (1, 0.0), (1, 1.0), (2, 0.0), (2, 1.0), (3, 0.5), (NUMBERS, 0.0))
NUMBER_MEMBERS = ((0, 0.0), (1, 0.0), (2, 0.0), (3, 0.0), (NUMBERS, 0.0))
# How firmly the weights are held equal. With 30 authors they hardly move, and with 3,000 the folds decide.
EQUALITY = 0.3
MANY_AUTHORS = 1000


def _member(features: Any, y: Array, classes: int, focus: float) -> Any:
    """A model that gives a score for each class, or for two classes or a number one score."""
    dense, seen = isinstance(features, np.ndarray), np.unique(y)
    if not classes:
        return Linear.ridge(features, y, features.shape[1] if dense else 0.3)
    if len(seen) < 2:
        return Linear(np.zeros((features.shape[1], classes if classes > 2 else 1)), 0)
    if not dense:
        return FocusedSvm(features, y, classes, 3 if len(y) < MANY_AUTHORS else 1, focus)
    return Linear.logistic(features, y, 0.02, max_iter=300).among(seen, classes)


def _weights(scores: Array, y: Array, classes: int) -> tuple[Array, Array]:
    """Weights that are not negative and nearly equal, and offsets. `scores` has a row of outputs for each member."""
    members, _, width = scores.shape
    usual = 2.0 + 2.0 * (classes == 2) if classes else 0.5  # What the weights add up to beforehand.
    equality = EQUALITY * members**2 * (2 / usual) ** 2 / (1 if classes else 4)
    precision = 2 * np.eye(members + width)
    precision[:members, :members] = equality * (np.eye(members) - 1 / members) + 1 / usual**2
    return profiler.weigh_members(scores, y, np.r_[np.full(members, usual / members), np.zeros(width)], precision)[:2]


class Blended(Portable, version=1, fields="models views weights offsets"):
    """One target's members with their weights. `y` has class numbers, or floats."""

    def __init__(self, viewed: ViewMatrices, y: Array, groups: Array) -> None:
        classes = 0 if y.dtype.kind == "f" else y.max() + 1
        members = MEMBERS if classes else NUMBER_MEMBERS
        mean, spread = (0, 1) if classes else (y.mean(), y.std())
        y = y if classes else (y - mean) / spread
        folds = profiler.grouped_folds(groups, y if classes else None, 5 if len(y) < MANY_AUTHORS else 3)

        def held_out(features: Any, focus: float) -> Array:
            def score(train: Array, test: Array) -> Array:
                return _member(features[train], y[train], classes, focus)(features[test])

            return profiler.held_out_scores(score, folds, (len(y), classes if classes > 2 else 1))

        # One at a time: liblinear's random numbers are shared between threads.
        self.models = [_member(viewed.matrices[view], y, classes, focus) for view, focus in members]
        scores = np.array([held_out(viewed.matrices[view], focus) for view, focus in members])
        scores -= scores.mean(axis=2, keepdims=True) * (classes > 2)
        spreads = (scores - scores.mean(axis=1, keepdims=True)).std(axis=(1, 2)) + 0.02
        weights, offsets = _weights(scores / spreads[:, None, None], y, classes)
        self.views = [view for view, _ in members]
        self.weights, self.offsets = weights / spreads * spread, offsets * spread + mean

    def __call__(self, viewed: ViewMatrices) -> Array:
        scores = [model(viewed.matrices[view]) for model, view in zip(self.models, self.views, strict=True)]
        return sum(weight * each for weight, each in zip(self.weights, scores, strict=True)) + self.offsets


def blend(task: Task) -> profiler.PerTarget:
    """A blend for each target. It predicts only the labels that its language had in training."""
    return profiler.PerTarget(task.targets, lambda target: profiler.Predictor(Blended))
