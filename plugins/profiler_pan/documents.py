"""The system `documents`, which tells who or what wrote a long text by its style."""

import numpy as np
from scipy.sparse import csr_array

import profiler
from profiler import Array, HashedNgrams, Ngrams, Portable, Target

BLOCKS = (Ngrams("words", 1, 2, 0.6), Ngrams("cased", 4, 4, 0.6), Ngrams("shapes", 1, 3, 0.5))
MOST_LOG_ODDS = 6.0


def style_features() -> HashedNgrams:
    """Words, characters and punctuation as they were typed."""
    return HashedNgrams(BLOCKS, bits=20)


class Tempered(Portable, version=1, fields="scorer"):
    """The calibrated SVM of `linear`, whose log-odds level off as they near `MOST_LOG_ODDS`.

    Training texts are told apart almost perfectly, and a test set has other generators. Probabilities that rounded to
    0 or 1 would lose their order, which the ranking scores.
    """

    def __init__(self, features: csr_array, y: Array, groups: Array | None = None) -> None:
        self.scorer = profiler.general_estimator(Target("label")).fit(features, y, groups).scorer_

    def __call__(self, features: csr_array) -> Array:
        odds = self.scorer(features)
        return odds / np.hypot(1, odds / MOST_LOG_ODDS)


def tempered_svm() -> profiler.Predictor:
    """The classifier."""
    return profiler.Predictor(Tempered)
