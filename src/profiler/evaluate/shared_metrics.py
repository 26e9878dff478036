"""The ranking formulas that shared tasks have in common. Importing this loads no numerical library."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from profiler.corpus.targets import NO_ANSWER
from profiler.evaluate.metrics import confusion, ranked
from profiler.plugins.declarations import Metric

if TYPE_CHECKING:
    import pandas as pd

    from profiler.support.arrays import Array


def mean_metric(name: str, metrics: Sequence[Metric]) -> Metric:
    """The mean of some metrics. One that is undefined counts as 0."""

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        import numpy as np

        return np.nansum([metric.score(truth, predictions) for metric in metrics]) / len(metrics)

    return Metric(name, score, metrics[0].higher_is_better)


def matthews(target: str) -> Metric:
    """Matthews' correlation of a label with its truth. It is 0 where either does not vary.

    >>> truth = pd.DataFrame({"y": ["a", "a", "b"]}, dtype="category")
    >>> print(f"{profiler.matthews('y').score(truth, truth.iloc[[0, 2, 2]]):.2f}")
    0.50
    """

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        import numpy as np

        given = confusion(truth, predictions, target).astype(float)
        counts = given[:, :-1] + np.roll(np.diag(given[:, -1]), 1, axis=1)  # A missing label counts as a wrong one.
        size, true, said = counts.sum(), counts.sum(axis=1), counts.sum(axis=0)
        spread = np.sqrt((size**2 - true @ true) * (size**2 - said @ said))
        return (counts.trace() * size - true @ said) / spread if spread else 0.0

    return Metric(f"{target}_matthews", score)


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else float("nan")


def _roc_auc(true: Array, said: Array, chances: Array) -> float:
    import numpy as np

    from profiler.evaluate.auc import auc_by

    ranks = np.unique(chances, return_inverse=True)[1]  # `auc_by` would round, and so tie, the chances near 1.
    return auc_by(ranks, true, true & False)[0][0]


def _brier(true: Array, said: Array, chances: Array) -> float:
    return 1 - ((chances - true) ** 2).mean()


def _c_at_1(true: Array, said: Array, chances: Array) -> float:
    return (said == true).mean() * (1 + (said < 0).mean())


def _f1(true: Array, said: Array, chances: Array) -> float:
    return _ratio(2 * true[said == 1].sum(), true.sum() + (said == 1).sum())


def _f05u(true: Array, said: Array, chances: Array) -> float:
    found, false_alarms = true[said == 1].sum(), (~true[said == 1]).sum()
    return _ratio(1.25 * found, 1.25 * found + 0.25 * (true[said == 0].sum() + (said < 0).sum()) + false_alarms)


def verification(target: str, label: str) -> tuple[Metric, ...]:
    """PAN's measures of a label's probability: their `mean`, then `roc_auc`, `brier`, `c_at_1`, `f1` and `f05u`.

    An example without a label is unanswered, and has the probability 0.5. `brier` is 1 minus the Brier score.

    >>> truth = pd.DataFrame({"y": ["a", "a", "b"]}, dtype="category")
    >>> print(f"{profiler.verification('y', 'b')[0].score(truth, truth):.2f}")
    1.00
    """

    def metric(name: str, formula: Callable[[Array, Array, Array], float]) -> Metric:
        def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
            import numpy as np

            labels, (chances, true) = predictions[target].array, ranked(truth, predictions, target, label)
            said = np.where(labels.isna(), -1, labels == label)  # 1 for the label, 0 for another, and -1 for none.
            return formula(true, said, np.where(said < 0, NO_ANSWER, np.where(np.isnan(chances), said, chances)))

        return Metric(name, score)

    formulas = {"roc_auc": _roc_auc, "brier": _brier, "c_at_1": _c_at_1, "f1": _f1, "f05u": _f05u}
    each = [metric(name, formula) for name, formula in formulas.items()]
    return mean_metric("mean", each), *each
