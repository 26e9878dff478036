"""Put features on one scale."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import scipy

from profiler.corpus.examples import Examples
from profiler.support.arrays import Array
from profiler.support.portable import Portable

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DEVIATIONS = (-4, 4)  # Standard scores are clipped to these, so that one odd value cannot decide a prediction.


class Scaler(Portable, version=1, fields="centre spread limits"):
    """Calling it gives `(rows - centre) / spread`, clipped to `limits` if there are any.

    >>> profiler.Scaler.standard(np.array([[1.0], [3.0]]))(np.array([[3.0], [99.0]])).round(2)
    array([[1.],
           [4.]])
    """

    def __init__(self, centre: Array | float, spread: Array | float, limits: Sequence[float] | None = None) -> None:
        self.centre, self.spread, self.limits = centre, spread, limits and list(limits)

    @classmethod
    def standard(cls, rows: Array) -> Scaler:
        """The one that gives each column's standard scores, up to four deviations."""
        return cls(rows.mean(axis=0), rows.std(axis=0) + 1e-6, DEVIATIONS)

    def __call__(self, rows: Any) -> Any:
        if not np.any(self.centre) and scipy.sparse.issparse(rows):
            return scipy.sparse.csr_array(rows.multiply(1 / self.spread))
        scaled = (rows - self.centre) / self.spread
        return scaled.clip(*self.limits) if self.limits else scaled


class Standardised(Portable, version=1, fields="mean_ spread_"):
    """A base for features that are named numbers. It scales them to rows of about length 1, for `general_estimator`.

    >>> class Lengths(profiler.Standardised):
    ...     def describe(self, examples):
    ...         return pd.DataFrame({"length": [len(text) for text in examples]})
    >>> system = profiler.System("lengths", Lengths, profiler.general_estimator)
    """

    def describe(self, examples: Examples) -> pd.DataFrame:
        """A row for each example, which depends on no other."""
        raise NotImplementedError

    def fit_transform(self, examples: Examples, y: object = None) -> csr_array:
        """Learn each number's mean and spread. In a comparison, folds and systems share the numbers."""
        table = examples.described(self.describe, self.identity)
        self.mean_, self.spread_ = table.mean().fillna(0).to_numpy(), table.std().fillna(0).to_numpy() + 1e-6
        return self._scaled(table)

    def transform(self, examples: Examples) -> csr_array:
        """A row for each example."""
        return self._scaled(examples.described(self.describe, self.identity))

    @property
    def identity(self) -> object:
        """The same for any two that describe alike."""
        return self.portable_name

    def _scaled(self, table: pd.DataFrame) -> csr_array:
        scores = np.nan_to_num(Scaler(self.mean_, self.spread_, DEVIATIONS)(table.to_numpy(float)))
        return scipy.sparse.csr_array((scores / np.sqrt(len(self.mean_))).astype(np.float32))
