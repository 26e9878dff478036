"""Ridge regression through the products of rows: one inverse serves every target, and every held-out author."""

from typing import Any

import numpy as np

from profiler import Array, Linear

COMMON, CHUNK_COLUMNS = 0.03, 4096
CONSTANT = 300.0  # A further column, for the bias. It is so large that the penalty leaves that free.


def _products(rows: Any) -> Array:
    """Each row times each other. Sparse columns that many rows use are much faster as dense ones."""
    if isinstance(rows, np.ndarray):
        return rows @ rows.T
    is_common = np.bincount(rows.indices, minlength=rows.shape[1]) > COMMON * rows.shape[0]
    rare, common = rows[:, ~is_common], rows[:, is_common].tocsc()
    products = (rare @ rare.T).toarray()
    for start in range(0, common.shape[1], CHUNK_COLUMNS):
        products += _products(common[:, start : start + CHUNK_COLUMNS].toarray())
    return products


class ExactRidge:
    """Ridge regressions on these rows, dense or sparse.

    `others @ wanted` is each row's prediction by the regression that was fitted without its group.
    """

    def __init__(self, rows: Any, groups: Array, penalty: float) -> None:
        products = _products(rows).astype(float) + CONSTANT**2
        products[np.diag_indices_from(products)] += penalty
        self.rows, self.inverse = rows, np.linalg.inv(products)
        self.others = -self.inverse / np.diag(self.inverse)[:, None]
        for group in np.flatnonzero(np.bincount(groups) > 1):
            inside = np.flatnonzero(groups == group)
            self.others[inside] = -np.linalg.solve(self.inverse[np.ix_(inside, inside)], self.inverse[inside])
        np.fill_diagonal(self.others, 0)

    def fit(self, wanted: Array) -> Linear:
        """The regression on all rows, with an output for each column of `wanted`."""
        weights = self.rows.T @ (self.inverse @ wanted).astype(np.float32)
        return Linear(weights, (wanted - self.rows @ weights).mean(axis=0))
