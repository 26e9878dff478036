"""The gate before the value models: does a post appeal to any value at all?"""

import numpy as np
from scipy.sparse import csr_array, hstack

import profiler
from profiler import Array, Documents, HashedNgrams, Linear, Ngrams, Portable

OPEN = 0.5  # The probability above which a post passes.
MEANINGS_LENGTH, COST = 1.0, 3.0


class Gate(Portable, version=1, fields="ngrams sparse dense"):
    """A logistic regression on a post's stems and word vectors."""

    def __init__(self, posts: Documents, meanings: Array, appeals: Array, weights: Array) -> None:
        """Fit to a flag for each post, or to a probability. `meanings` are the posts' word vectors."""
        self.ngrams = HashedNgrams([Ngrams("stems", 1, 1, 0.9), Ngrams("stems", 2, 2, 0.45)], bits=17, min_df=3)
        ngrams, used = profiler.without_empty_columns(self.ngrams.fit_transform(posts))
        rows = hstack([ngrams, csr_array(MEANINGS_LENGTH * meanings)], format="csr")
        shares = np.concatenate([weights * (1 - appeals), weights * appeals])
        kept = np.flatnonzero(shares > 0)
        fitted = Linear.logistic(rows[kept % len(appeals)], kept >= len(appeals), COST, shares[kept], max_iter=300)
        width = len(self.ngrams.blocks) << self.ngrams.bits
        self.sparse = Linear(fitted.weights[: len(used)].astype(np.float16), 0).widened(used, width)
        self.dense = Linear(MEANINGS_LENGTH * fitted.weights[len(used) :], fitted.bias)

    def __call__(self, posts: Documents, meanings: Array) -> Array:
        """For each post, the probability that it appeals to a value."""
        return profiler.sigmoid(self.sparse(self.ngrams.transform(posts)) + self.dense(meanings))[:, 0]
