"""Ridge regression through the products of rows, with each author's score from a fit that left them out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from profiler import Array, Linear, in_parallel

TOLERANCE = 1e-3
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
    """Ridge regressions on these rows, dense or sparse. One inverse serves every target, and every held-out author.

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


class IteratedRidge:
    """Ridge regressions by conjugate gradients, on sparse and dense columns side by side. It copies neither."""

    def __init__(self, sparse: csr_array, dense: Array, penalty: float) -> None:
        self.sparse, self.dense, self.penalty = sparse, dense, penalty

    def _solved(self, wanted: Array, rows: Array) -> tuple[Array, float, Array]:
        """For one output, from these rows: the weights, the bias, and every row's prediction."""
        from scipy.sparse.linalg import LinearOperator, cg

        def fitted(shares: Array) -> tuple[tuple[Array, Array], Array]:
            every = np.zeros(len(wanted), np.float32)
            every[rows] = shares - shares.mean()  # Centred, so that the bias is free.
            weights = self.sparse.T @ every, every @ self.dense
            return weights, self.sparse @ weights[0] + self.dense @ weights[1]

        def product(shares: Array) -> Array:
            predicted = fitted(shares)[1][rows]
            return predicted - predicted.mean() + self.penalty * shares

        products = LinearOperator((len(rows), len(rows)), product, dtype=float)
        weights, predicted = fitted(cg(products, wanted[rows] - wanted[rows].mean(), rtol=TOLERANCE)[0])
        bias = float((wanted - predicted)[rows].mean())
        return np.concatenate(weights), bias, predicted + bias

    def fit(self, wanted: Array, folds: Sequence[tuple[Array, Array]]) -> tuple[Linear, Array]:
        """The regression on all rows, with an output for each column of `wanted`, and the folds' held-out scores."""
        scores, whole = np.zeros(wanted.shape), []
        folds = [(np.arange(len(wanted)), np.arange(0)), *(fold for fold in folds if all(map(len, fold)))]
        jobs = [(output, *fold) for output in range(wanted.shape[1]) for fold in folds]
        solved = in_parallel(lambda job: self._solved(wanted[:, job[0]], job[1]), jobs, "Fitting")
        for (output, train, test), (weights, bias, predicted) in zip(jobs, solved, strict=True):
            scores[test, output] = predicted[test]
            if len(train) == len(wanted):
                whole.append((weights, bias))
        weights, biases = map(np.array, zip(*whole, strict=True))
        return Linear(weights.T, biases), scores
