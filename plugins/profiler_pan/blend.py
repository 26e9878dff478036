"""The classifier of `blend`: linear models on each view, weighted by inner cross-validation."""

from typing import Any, Self

import numpy as np
import pandas as pd

import profiler
from profiler import Array, FocusedSvm, Linear, Portable, Task, softmax
from profiler_pan.views import Viewed

NUMBERS = -1
# Each member's view, and its focus on telling columns or, for a number, nothing.
MEMBERS = ((0, 1.0), (1, 0.0), (1, 1.0), (2, 0.0), (2, 1.0), (3, 0.5), (NUMBERS, 0.0))
NUMBER_MEMBERS = ((0, 0.0), (1, 0.0), (2, 0.0), (3, 0.0), (NUMBERS, 0.0))
# How firmly the weights are held equal. With 30 authors they hardly move, and with 3,000 the folds decide.
EQUALITY = 0.3
MANY_AUTHORS = 1000


def _rows(viewed: Viewed, view: int, rows: Array | slice = slice(None)) -> Any:
    matrix = viewed.numbers if view == NUMBERS else viewed.ngrams[view]
    return matrix if isinstance(rows, slice) else matrix[rows]


def _member(features: Any, y: Array, classes: int, focus: float) -> Any:
    """A model that gives a score for each class, or for two classes or a number one score."""
    from sklearn.linear_model import LogisticRegression, Ridge

    dense, seen = isinstance(features, np.ndarray), np.unique(y)
    if not classes:
        return Linear.of(Ridge(features.shape[1] if dense else 0.3, tol=1e-3).fit(features, y))
    if len(seen) < 2:
        return Linear(np.zeros((features.shape[1], classes if classes > 2 else 1)), 0)
    if not dense:
        return FocusedSvm(features, y, classes, 3 if len(y) < MANY_AUTHORS else 1, focus)
    return Linear.of(LogisticRegression(C=0.02, max_iter=300).fit(features, y)).among(seen, classes)


def _blend(scores: Array, y: Array, classes: int) -> tuple[Array, Array]:
    """Weights that are not negative and nearly equal, and offsets. `scores` has a row of outputs for each member."""
    from scipy.optimize import minimize

    members, _, width = scores.shape
    wanted, usual = (np.eye(classes)[y], 2.0 + 2.0 * (classes == 2)) if classes else (y[:, None], 0.5)
    equality = EQUALITY * members**2 * (2 / usual) ** 2 / (1 if classes else 4)

    def loss(x: Array) -> tuple[float, Array]:
        weights, offsets = x[:members], x[members:]
        outputs = np.tensordot(weights, scores, 1) + offsets
        errors = ((softmax(outputs) if classes else outputs) - wanted)[:, -width:]
        value = -np.log((softmax(outputs) * wanted).sum(axis=1) + 1e-12).sum() if classes else (errors**2).sum() / 2
        apart, excess = weights - weights.mean(), (weights.sum() - usual) / usual
        value += equality * apart @ apart / 2 + excess**2 / 2 + offsets @ offsets
        slopes = (scores * errors).sum(axis=(1, 2)) + equality * apart + excess / usual
        return value, np.r_[slopes, errors.sum(axis=0) + 2 * offsets]

    start = np.r_[np.full(members, usual / members), np.zeros(width)]
    best = minimize(loss, start, jac=True, bounds=[(0, None)] * members + [(None, None)] * width).x
    return best[:members], best[members:]


class Blended(Portable, name="pan.blended/1"):
    """One target's members with their weights. `y` has class numbers, or with no `classes` standardised numbers."""

    def __init__(self, viewed: Viewed, y: Array, classes: int, groups: Array) -> None:
        members = MEMBERS if classes else NUMBER_MEMBERS
        folds = profiler.grouped_folds(groups, y if classes else None, 5 if len(y) < MANY_AUTHORS else 3)

        def fitted(member: tuple[int, float]) -> tuple[Any, Array]:
            view, focus = member
            whole = _member(_rows(viewed, view), y, classes, focus)
            held_out = np.zeros((len(y), classes if classes > 2 else 1))
            for train, test in folds:
                held_out[test] = _member(_rows(viewed, view, train), y[train], classes, focus)(
                    _rows(viewed, view, test)
                )
            return whole, held_out

        # One at a time: liblinear's random numbers are shared between threads.
        self.models, held_out = map(list, zip(*map(fitted, profiler.progress(members, "Members")), strict=True))
        scores = np.array(held_out)
        scores -= scores.mean(axis=2, keepdims=True) * (classes > 2)
        spreads = (scores - scores.mean(axis=1, keepdims=True)).std(axis=(1, 2)) + 0.02
        weights, self.offsets = _blend(scores / spreads[:, None, None], y, classes)
        self.views, self.weights = [view for view, _ in members], weights / spreads

    def __call__(self, viewed: Viewed) -> Array:
        scores = [model(_rows(viewed, view)) for model, view in zip(self.models, self.views, strict=True)]
        return sum(weight * each for weight, each in zip(self.weights, scores, strict=True)) + self.offsets


class Blend(Portable, name="pan.blend/1"):
    """A blend for each target. It predicts only the labels that its language had in training."""

    def __init__(self, task: Task) -> None:
        self.targets: list[dict[str, Any]] = [{"name": each.name, "labels": list(each.labels)} for each in task.targets]

    def fit(self, viewed: Viewed, truth: pd.DataFrame, groups: Array) -> Self:
        """Fit each target that varies."""
        for target in self.targets:
            values = truth[target["name"]].to_numpy(str if target["labels"] else float)
            seen, codes = np.unique(values, return_inverse=True)
            target["seen"] = seen.tolist() if target["labels"] else [seen[0], seen[-1]]
            if target["labels"]:
                target["model"] = Blended(viewed, codes, len(seen), groups) if len(seen) > 1 else None
            else:
                target["mean"], target["spread"] = values.mean(), values.std()
                varies = len(seen) > 1
                target["model"] = (
                    Blended(viewed, (values - values.mean()) / values.std(), 0, groups) if varies else None
                )
        return self

    def predict(self, viewed: Viewed) -> pd.DataFrame:
        """Each target and its scores."""
        columns: dict[str, Any] = {}
        for target in self.targets:
            name, labels, seen, model = (target[key] for key in ("name", "labels", "seen", "model"))
            outputs = model(viewed) if model else np.zeros((len(viewed.numbers), 1))
            if labels:
                chances = np.zeros((len(outputs), len(labels)))
                chances[:, list(map(labels.index, seen))] = softmax(outputs) if model else 1
                columns |= profiler.scored(name, labels, chances)
            else:
                columns[name] = (outputs[:, 0] * target["spread"] + target["mean"]).clip(*seen)
        return pd.DataFrame(columns)
