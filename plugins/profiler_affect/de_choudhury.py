"""The affect classifier of De Choudhury and Counts (2012)."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from profiler import Array, Examples, Kind, Linear, Portable, Predictor, Sequences

FEWEST_USES = 5
BITS = 22


class FrequentNgrams(Portable, version=1, fields="columns_"):
    """Counts of unigrams and bigrams seen five times: in lower case, all numbers alike, without links."""

    def _counts(self, examples: Examples) -> csr_array:
        own = examples.documents.own()
        positions, _ = own.positions()
        own = own.without(positions[own.tokens.kinds[positions] == Kind.LINK])
        return (
            Sequences(own.tokens.hashes_without(Kind.NUMBER), own.starts, own.ends, own.offsets)
            .count(1, 2, BITS)
            .matrix()
        )

    def fit(self, examples: Examples, y: object = None) -> Self:
        """Choose the n-grams."""
        self.columns_ = np.flatnonzero(self._counts(examples).sum(axis=0) >= FEWEST_USES).astype(np.int32)
        return self

    def transform(self, examples: Examples) -> csr_array:
        """A column for each chosen n-gram."""
        return self._counts(examples)[:, self.columns_]


def maximum_entropy() -> Predictor:
    """Multinomial logistic regression. Without any frequent n-gram, only the labels' shares can be learned."""

    def solve(features: csr_array, y: Array) -> Linear:
        if not features.shape[1]:
            return Linear(np.zeros((0, y.max() + 1)), np.log(np.bincount(y)))
        return Linear.logistic(features, y, max_iter=1000, tol=1e-3)

    return Predictor(solve)
