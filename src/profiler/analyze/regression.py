"""Least squares of thousands of features on one design, all at once."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import orth
from scipy.sparse import csc_array, csr_array
from scipy.special import stdtr, stdtrit

from profiler.evaluate.significance import SIGNIFICANT
from profiler.support.arrays import Array

_BLOCK_VALUES = 2_000_000


class Design:
    """The effect of `tested` on a feature, beside an intercept and the columns of `covariates`.

    The standard error is the larger of two. The usual one is too small where a small group varies more than the rest.
    HC3, here clustered by author, is too small where a small group happens never to use a word. The degrees of
    freedom are Satterthwaite's, and so about the size of a small group.
    """

    def __init__(self, tested: Array, covariates: Array, authors: Array) -> None:
        centred, size = covariates - covariates.mean(axis=0), len(tested)
        others = orth(np.column_stack([np.ones(size), centred / centred.std(axis=0).clip(1e-12)]), 1e-9)
        own = tested - others @ (others.T @ tested)
        self._squares, self._left = own @ own, size - others.shape[1] - 1
        self.explained = self._squares <= 1e-9 * size * tested.var() or tested.var() == 0
        self.usable = not self.explained and self._left > 0
        if not self.usable:
            return
        self._basis = np.column_stack([others, own / np.sqrt(self._squares)])
        pull = own / self._squares
        clusters = pd.factorize(authors)[0]
        leverage = (self._basis**2).sum(axis=1).clip(max=1 - 1e-6)
        self._scores = csr_array((pull / (1 - leverage), (clusters, np.arange(size))))
        weights = np.bincount(clusters, pull**2)
        self.freedom = float(np.clip(weights.sum() ** 2 / (weights**2).sum() - 1, 1, self._left))

    def fit(self, features: csc_array) -> pd.DataFrame:
        """For each column: the `slope` and its `error`, and in standard deviations the `effect`, `low` and `high`."""
        cuts = np.flatnonzero(np.diff(features.indptr[:-1] // _BLOCK_VALUES, prepend=-1))
        blocks = zip(cuts, [*cuts[1:], features.shape[1]], strict=True)
        slope, error, spread = np.hstack([self._fit(features[:, start:end].astype(float)) for start, end in blocks])
        spread = np.where(spread > 0, spread, np.nan)  # A feature that never varies has no test.
        reach = stdtrit(self.freedom, 1 - SIGNIFICANT / 2) * error
        p = 2 * stdtr(self.freedom, -np.abs(slope) / np.maximum(error, 1e-9 * spread))
        effects = {"effect": slope / spread, "low": (slope - reach) / spread, "high": (slope + reach) / spread}
        return pd.DataFrame(effects | {"p": p, "slope": slope, "error": error})

    def _fit(self, features: Any) -> Array:
        """Sums of squared residuals are expanded, so that the features stay sparse."""
        size, fitted, squares = features.shape[0], (features.T @ self._basis).T, features.power(2).sum(axis=0)
        usual = (squares - (fitted**2).sum(axis=0)) / self._left / self._squares
        scores, basis = self._scores @ features, self._scores @ self._basis
        robust = scores.power(2).sum(axis=0) + (fitted * (basis.T @ basis @ fitted - 2 * (scores.T @ basis).T)).sum(0)
        varying = squares - features.sum(axis=0) ** 2 / size
        spread = np.sqrt(np.where(varying > 1e-12 * squares, varying, 0) / (size - 1))
        return np.array([fitted[-1] / np.sqrt(self._squares), np.sqrt(np.maximum(usual, robust).clip(0)), spread])
