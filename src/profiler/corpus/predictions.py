"""The table of predictions: keys, a column for each target, `reason`, and a `target:label` column for each score."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from profiler.corpus.targets import NO_ANSWER, Target
from profiler.support.arrays import Array

DECIMALS = 4


def scored(target: str, labels: Sequence[str], probabilities: Array) -> dict[str, Any]:
    """The columns for a target with one label: the likeliest, and each label's probability.

    >>> list(profiler.scored("mood", ["up", "down"], np.array([[0.8, 0.2]])))
    ['mood', 'mood:up', 'mood:down']
    """
    return {target: np.array(labels, object)[probabilities.argmax(axis=1)]} | score_columns(
        target, labels, probabilities
    )


def score_columns(target: str, labels: Sequence[str], probabilities: Array) -> dict[str, Any]:
    """From a row of probabilities for each example to a `target:label` column for each label.

    >>> profiler.score_columns("mood", ["up"], np.array([[0.8]]))
    {'mood:up': array([0.8])}
    """
    return {f"{target}:{label}": column for label, column in zip(labels, probabilities.T, strict=True)}


def from_probability(target: Target, label: str, chances: pd.Series) -> dict[str, pd.Series]:
    """The columns of a target with two labels, from the probability of one. With 0.5 or none, the label is null."""
    (other,) = set(target.labels) - {label}
    chances = chances.fillna(NO_ANSWER)
    said = np.sign(chances - NO_ANSWER).map({1: label, -1: other}).astype("str")
    return {target.name: said, f"{target.name}:{label}": chances, f"{target.name}:{other}": 1 - chances}


def label_sets(flags: Array, labels: Sequence[str]) -> list[list[str]]:
    """For each row of flags, the labels that are set.

    >>> profiler.label_sets(np.array([[True, False]]), ["a", "b"])
    [['a']]
    """
    sets: list[list[str]] = [[] for _ in range(len(flags))]
    for row, column in np.argwhere(flags).tolist():
        sets[row].append(labels[column])
    return sets


def label_flags(sets: Iterable[object], labels: Sequence[str]) -> Array:
    """For each set of labels a row of flags. Null is the empty set.

    >>> profiler.label_flags([["b"], None], ["a", "b"]).tolist()
    [[False, True], [False, False]]
    """
    exploded = pd.Series(list(sets), dtype=object).explode()
    flags = np.zeros((exploded.index.nunique(), len(labels) + 1), bool)
    flags[exploded.index, pd.Index(labels).get_indexer(exploded)] = True  # Unknown labels land in the spare column.
    return flags[:, :-1]
