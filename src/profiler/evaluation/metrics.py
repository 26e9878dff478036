"""Metrics for tasks to declare. Importing this loads no numerical library.

A missing prediction counts against a system. In the tables that a metric gets, labels are categorical, a set of labels
is also spread over `target=label` flags, and a missing number is the mean of the truth.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from profiler.contract import Metric, Target

if TYPE_CHECKING:
    import pandas as pd

    from profiler.arrays import Array


def _codes(table: pd.DataFrame, target: str) -> Array:
    return table[target].array.codes.astype(int)


def confusion(truth: pd.DataFrame, predictions: pd.DataFrame, target: str) -> Array:
    """Counts with a row for each true label, and a column for each predicted label and then one for null."""
    import numpy as np

    size = len(truth[target].array.categories)
    cells = _codes(truth, target) * (size + 1) + _codes(predictions, target) % (size + 1)
    return np.bincount(cells, minlength=size * (size + 1)).reshape(size, size + 1)


def label_scores(truth: pd.DataFrame, predictions: pd.DataFrame, target: str) -> tuple[Array, Array, Array, Array]:
    """Each label's precision, recall, F1 and number of true examples. What would divide by zero is 0."""
    flags = [column for column in truth.columns if column.startswith(f"{target}=")]
    if flags:
        true, predicted = truth[flags].to_numpy(), predictions[flags].to_numpy()
        hits, support, made = (true & predicted).sum(axis=0), true.sum(axis=0), predicted.sum(axis=0)
    else:
        counts = confusion(truth, predictions, target)
        hits, support, made = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)[:-1]
    return hits / made.clip(1), hits / support.clip(1), 2 * hits / (support + made).clip(1), support


def accuracy(*targets: str, name: str | None = None) -> Metric:
    """The share of examples whose label is right. Over several targets, the mean of their accuracies."""

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        return sum((_codes(truth, target) == _codes(predictions, target)).mean() for target in targets) / len(targets)

    return Metric(name or (f"{targets[0]}_accuracy" if len(targets) == 1 else "accuracy"), score)


def macro_f1(target: str) -> Metric:
    """The mean F1 of the labels that occur in the truth, for a label or a set of labels."""

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        _, _, f1, support = label_scores(truth, predictions, target)
        return f1[support > 0].mean() if support.any() else float("nan")

    return Metric(f"{target}_macro_f1", score)


def pearson(target: str) -> Metric:
    """The correlation of a number with its truth. It is 0 where either does not vary."""

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        true, predicted = truth[target], predictions[target]
        return true.corr(predicted) if true.max() > true.min() and predicted.max() > predicted.min() else 0.0

    return Metric(f"{target}_r", score)


def rmse(target: str) -> Metric:
    """The root of the mean squared error of a number."""

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        return ((truth[target].to_numpy() - predictions[target].to_numpy()) ** 2).mean() ** 0.5

    return Metric(f"{target}_rmse", score, higher_is_better=False)


def usual_metrics(target: Target) -> tuple[Metric, ...]:
    """The metrics that people expect for this kind of target."""
    makers = {"label": (accuracy, macro_f1), "labels": (macro_f1,), "number": (pearson, rmse)}[target.kind]
    return tuple(make(target.name) for make in makers)
