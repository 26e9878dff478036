"""PAN's ranking formulas, for one language. Importing this loads no numerical library."""

from __future__ import annotations

from functools import reduce
from operator import and_, or_
from typing import TYPE_CHECKING

from profiler import Metric, accuracy, rmse

if TYPE_CHECKING:
    import pandas as pd

    from profiler import Array

NO_AGE = "xx-xx"  # The truth for Dutch and Italian, whose age is not scored.


def _right(truth: pd.DataFrame, predictions: pd.DataFrame, target: str) -> tuple[Array, Array]:
    """Which predictions are right, and which are not scored."""
    return truth[target].array.codes == predictions[target].array.codes, truth[target].array == NO_AGE


def joint_accuracy(*targets: str) -> Metric:
    """The share of authors with every scored label right."""

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        return reduce(and_, (or_(*_right(truth, predictions, target)) for target in targets)).mean()

    return Metric("joint_accuracy", score)


def scored_accuracy(target: str) -> Metric:
    """Accuracy over the authors whose label is scored. It has no value for a language without any."""

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        right, unscored = _right(truth, predictions, target)
        return float("nan") if unscored.all() else right[~unscored].mean()

    return Metric(f"{target}_accuracy", score)


def mean_rmse(traits: tuple[str, ...]) -> Metric:
    """The mean of each trait's own RMSE, which is not the pooled one."""

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        return sum(rmse(trait).score(truth, predictions) for trait in traits) / len(traits)

    return Metric("rmse", score, higher_is_better=False)


def ranking_2015(traits: tuple[str, ...]) -> Metric:
    """The mean of joint accuracy and of one minus the RMSE."""
    joint, error = joint_accuracy("gender", "age_group").score, mean_rmse(traits).score
    return Metric("ranking", lambda *tables: (joint(*tables) + 1 - error(*tables)) / 2)


def average_2017() -> Metric:
    """The published table's AVERAGE: the mean of gender, variety, and the mean of those two and joint accuracy."""
    both, joint = accuracy("gender", "variety").score, joint_accuracy("gender", "variety").score
    return Metric("published_average", lambda *tables: (8 * both(*tables) + joint(*tables)) / 9)


def _harmonic_mean(*values: float) -> float:
    return len(values) / sum(1 / value for value in values) if all(values) else 0.0


def birthyear_f1() -> Metric:
    """The harmonic mean of macro precision and recall over the true years, where a year nearby counts as the true one.

    The window is about 9 years each way for 1940, and 3 for 1999. An author with no prediction is a miss.
    """

    def score(truth: pd.DataFrame, predictions: pd.DataFrame) -> float:
        import numpy as np

        true, said = truth["birthyear"].to_numpy(), predictions["birthyear"].to_numpy().round()
        said, window = np.where(predictions["gender"].isna(), np.nan, said), 202.8 - 0.1 * true
        hit = (np.floor(true - window) <= said) & (said <= np.floor(true + window))
        years, places, support = np.unique(true, return_inverse=True, return_counts=True)
        hits = np.bincount(places, hit)
        made = hits + (said[~hit, None] == years).sum(axis=0)
        return _harmonic_mean((hits / made.clip(1)).mean(), (hits / support).mean())

    return Metric("birthyear_f1", score)


def c_rank(traits: tuple[Metric, ...]) -> Metric:
    """The harmonic mean of each trait's F1."""
    return Metric("c_rank", lambda *tables: _harmonic_mean(*(trait.score(*tables) for trait in traits)))
