"""Folds for cross-validation. Importing this loads no numerical library."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from profiler.support.arrays import Array


def grouped_folds(
    groups: Array, strata: Array | None = None, folds: int = 5, seed: int = 0
) -> list[tuple[Array, Array]]:
    """Folds that keep each group whole, and share each stratum out evenly.

    A group's stratum is its first row's. Each fold is the row numbers to train on and to test on.

    >>> sorted(test.tolist() for train, test in profiler.grouped_folds(np.array([7, 7, 8, 9]), folds=3))
    [[0, 1], [2], [3]]
    """
    import numpy as np

    _, firsts, members, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    stratum = np.zeros(len(firsts), int) if strata is None else np.unique(strata, return_inverse=True)[1][firsts]
    # Dealt out like cards, largest first: scikit-learn's greedy equivalent takes minutes when every post is a group.
    order = np.lexsort((np.random.default_rng(seed).random(len(firsts)), -sizes, stratum))
    fold = (np.argsort(order) % folds)[members]
    return [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in range(min(folds, len(firsts)))]
