"""Metrics for tasks to declare. Importing this loads no numerical library.

A missing prediction counts against a system. In the tables that a metric gets, labels are categorical, a set of labels
is also spread over `target=label` flags, and a missing number is the mean of the truth. `author_id` is a number.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from profiler.corpus.targets import Target
from profiler.plugins.declarations import Metric

if TYPE_CHECKING:
    import pandas as pd

    from profiler.support.arrays import Array


def _codes(table: pd.DataFrame, target: str) -> Array:
    return table[target].array.codes.astype(int)


def confusion(truth: pd.DataFrame, predictions: pd.DataFrame, target: str) -> Array:
    """Counts with a row for each true label, and a column for each predicted label and then one for null."""
    import numpy as np

    size = len(truth[target].array.categories)
    cells = _codes(truth, target) * (size + 1) + _codes(predictions, target) % (size + 1)
    return np.bincount(cells, minlength=size * (size + 1)).reshape(size, size + 1)


class LabelScores(NamedTuple):
    """A number for each label of a target. `support` counts its true examples."""

    precision: Array
    recall: Array
    f1: Array
    support: Array


def label_scores(truth: pd.DataFrame, predictions: pd.DataFrame, target: str) -> LabelScores:
    """Each label's scores. What would divide by zero is 0."""
    flags = [column for column in truth.columns if column.startswith(f"{target}=")]
    if flags:
        true, predicted = truth[flags].to_numpy(), predictions[flags].to_numpy()
        hits, support, made = (true & predicted).sum(axis=0), true.sum(axis=0), predicted.sum(axis=0)
    else:
        counts = confusion(truth, predictions, target)
        hits, support, made = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)[:-1]
    return LabelScores(hits / made.clip(1), hits / support.clip(1), 2 * hits / (support + made).clip(1), support)


def accuracy(*targets: str, name: str | None = None) -> Metric:
    """The share of examples whose label is right. Over several targets, the mean of their accuracies.

    >>> truth = pd.DataFrame({"y": ["a", "a", "b"]}, dtype="category")
    >>> print(f"{profiler.accuracy('y').score(truth, truth.iloc[[0, 2, 2]]):.2f}")
    0.67
    """

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        return sum((_codes(truth, target) == _codes(predictions, target)).mean() for target in targets) / len(targets)

    return Metric(name or (f"{targets[0]}_accuracy" if len(targets) == 1 else "accuracy"), score)


def macro_f1(target: str) -> Metric:
    """The mean F1 of the labels that occur in the truth, for a label or a set of labels.

    >>> truth = pd.DataFrame({"y": ["a", "a", "b"]}, dtype="category")
    >>> print(f"{profiler.macro_f1('y').score(truth, truth.iloc[[0, 2, 2]]):.2f}")
    0.67
    """

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        _, _, f1, support = label_scores(truth, predictions, target)
        return f1[support > 0].mean() if support.any() else float("nan")

    return Metric(f"{target}_macro_f1", score)


def harmonic_f1(target: str) -> Metric:
    """The harmonic mean of macro precision and macro recall, over the labels that occur in the truth.

    >>> truth = pd.DataFrame({"y": ["a", "a", "b"]}, dtype="category")
    >>> print(f"{profiler.harmonic_f1('y').score(truth, truth.iloc[[0, 2, 2]]):.2f}")
    0.75
    """

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        precision, recall, _, support = label_scores(truth, predictions, target)
        if not recall.any():
            return 0.0
        return 2 / (1 / precision[support > 0].mean() + 1 / recall[support > 0].mean())

    return Metric(f"{target}_f1", score)


def of_label(measure: Literal["precision", "recall", "f1"], target: str, label: str) -> Metric:
    """The precision, the recall or the F1 of one label.

    >>> truth = pd.DataFrame({"y": ["a", "a", "b"]}, dtype="category")
    >>> print(f"{profiler.of_label('recall', 'y', 'a').score(truth, truth.iloc[[0, 2, 2]]):.2f}")
    0.50
    """

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        found = getattr(label_scores(truth, predictions, target), measure)
        return found[truth[target].array.categories.get_loc(label)]

    return Metric(measure, score)


def ranked(truth: pd.DataFrame, predictions: pd.DataFrame, target: str, label: str) -> tuple[Array, Array]:
    """A label's scores, and whether each example has it. A run without scores is ranked by its labels.

    >>> truth = pd.DataFrame({"y": ["a", "a", "b"]}, dtype="category")
    >>> profiler.ranked(truth, truth, "y", "b")
    (array([0., 0., 1.]), array([False, False,  True]))
    """
    name = f"{target}:{label}"
    scores = predictions[name] if name in predictions else predictions[target] == label
    return scores.to_numpy(float), truth[target].array == label


def auc(target: str, label: str) -> Metric:
    """The chance that an example with a label scores higher for it than one without.

    >>> truth = pd.DataFrame({"y": ["a", "a", "b"]}, dtype="category")
    >>> float(profiler.auc("y", "b").score(truth, pd.DataFrame({"y:b": [0.1, 0.9, 0.5]})))
    0.5
    """

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        from profiler.evaluate.auc import auc_by

        scores, flags = ranked(truth, predictions, target, label)
        return auc_by(scores, flags, flags & False)[0][0]

    return Metric("auc", score)


def average_precision(target: str, label: str) -> Metric:
    """The area under a label's precision and recall, which suits a rare one.

    >>> truth = pd.DataFrame({"y": ["a", "a", "b"]}, dtype="category")
    >>> float(profiler.average_precision("y", "b").score(truth, pd.DataFrame({"y:b": [0.1, 0.9, 0.5]})))
    0.5
    """

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        from profiler.evaluate.auc import average_precision_of

        return average_precision_of(*ranked(truth, predictions, target, label))

    return Metric("average_precision", score)


def pearson(target: str) -> Metric:
    """The correlation of a number with its truth. It is 0 where either does not vary.

    >>> truth = pd.DataFrame({"y": [1.0, 2.0, 3.0]})
    >>> float(profiler.pearson("y").score(truth, truth + 2))
    1.0
    """

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        true, predicted = truth[target], predictions[target]
        return true.corr(predicted) if true.max() > true.min() and predicted.max() > predicted.min() else 0.0

    return Metric(f"{target}_r", score)


def rmse(target: str) -> Metric:
    """The root of the mean squared error of a number.

    >>> truth = pd.DataFrame({"y": [1.0, 2.0, 3.0]})
    >>> float(profiler.rmse("y").score(truth, truth + 2))
    2.0
    """

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        return ((truth[target].to_numpy() - predictions[target].to_numpy()) ** 2).mean() ** 0.5

    return Metric(f"{target}_rmse", score, higher_is_better=False)


def mae(target: str) -> Metric:
    """The mean absolute error of a number.

    >>> truth = pd.DataFrame({"y": [1.0, 2.0, 3.0]})
    >>> float(profiler.mae("y").score(truth, truth + 2))
    2.0
    """

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        return abs(truth[target].to_numpy() - predictions[target].to_numpy()).mean()

    return Metric(f"{target}_mae", score, higher_is_better=False)


def usual_metrics(target: Target) -> tuple[Metric, ...]:
    """The metrics that people expect for this kind of target."""
    makers = {"label": (accuracy, macro_f1), "labels": (macro_f1,), "number": (pearson, rmse)}[target.kind]
    return tuple(make(target.name) for make in makers)
