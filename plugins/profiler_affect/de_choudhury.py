"""The affect classifier of De Choudhury and Counts (2012)."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from profiler import Array, Examples, Kind, Linear, Portable, Sequences, softmax

FEWEST_USES = 5
BITS = 22


class FrequentNgrams(Portable, name="affect.frequent-ngrams/1"):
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


class MaximumEntropy(Portable, name="affect.maximum-entropy/1"):
    """Multinomial logistic regression, kept as plain numbers."""

    def fit(self, features: csr_array, y: Array) -> Self:
        """Fit. Without any frequent n-gram, only the labels' shares can be learned."""
        from sklearn.linear_model import LogisticRegression

        self.classes_, counts = np.unique(y, return_counts=True)
        if features.shape[1]:
            self.linear_ = Linear.of(LogisticRegression(max_iter=1000, tol=1e-3).fit(features, y))
        else:
            self.linear_ = Linear(np.zeros((0, len(counts))), np.log(counts))
        return self

    def predict_proba(self, features: csr_array) -> Array:
        """A probability for each of `classes_`."""
        return softmax(self.linear_(features))

    def predict(self, features: csr_array) -> Array:
        """The likeliest class."""
        return self.classes_[self.predict_proba(features).argmax(axis=1)]
