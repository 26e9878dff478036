"""Features that one system borrows from another: a shipped model's scores, named features, or several side by side."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from profiler.corpus.examples import Examples
from profiler.support.portable import Portable

MOST_DEVIATIONS = 4


class Standardised(Portable, name="standardised/1"):
    """A base for named numbers. They are scaled to rows of about length 1, as `general_estimator` expects."""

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
        scores = np.nan_to_num((table.to_numpy(float) - self.mean_) / self.spread_).clip(
            -MOST_DEVIATIONS, MOST_DEVIATIONS
        )
        return csr_array((scores / np.sqrt(len(self.mean_))).astype(np.float32))
