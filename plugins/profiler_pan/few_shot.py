"""The system `few-shot`, for a few dozen authors a class. So few cannot choose weights, so these are fixed."""

import numpy as np
from scipy.sparse import csr_array, hstack

import profiler
from profiler import Array, Examples, HashedNgrams, Linear, Ngrams, Portable, Scaler
from profiler_bot_gender.statistics import statistics

BLOCKS = (Ngrams("words"), Ngrams("cased", 2, 4), Ngrams("shapes", 1, 3))
# The usual lengths of a row's meaning, statistics and activity, where each block of n-grams has 1.
LENGTHS = (0.55, 0.7, 0.7)
PENALTY = 1.3


def _numbers(examples: Examples) -> list[Array]:
    documents = examples.documents
    every = documents.comparable().as_own()
    reposts, replies = documents.mean(documents.column("is_repost").to_numpy(float)), documents.replies()
    activity = [np.log(documents.sizes.clip(1)), reposts, reposts == 0, reposts == 1, documents.mean(replies * 1.0)]
    return [every.mean(profiler.meanings(every)), statistics(every, "en").to_numpy(float), np.column_stack(activity)]


class FewShotFeatures(Portable, version=1, fields="ngrams scalers_"):
    """N-grams of posts and reposts alike, mean word vectors, statistics, and how much is posted and reposted."""

    def __init__(self) -> None:
        self.ngrams = HashedNgrams(BLOCKS, bits=18)

    def fit(self, examples: Examples, y: object = None) -> "FewShotFeatures":
        """Learn the IDF, and each number's mean and spread."""
        self.ngrams.fit(examples.documents.comparable().as_own())
        known = (np.ma.masked_invalid(part) for part in _numbers(examples))
        self.scalers_ = [Scaler(each.mean(0).filled(0), each.std(0).filled(0) + 1e-6, (-4, 4)) for each in known]
        return self

    def transform(self, examples: Examples) -> csr_array:
        """A row for each author. A statistic that there is too little to measure counts as the mean."""
        blocks = self.ngrams.transform_blocks(examples.documents.comparable().as_own())
        for part, scaler, length in zip(_numbers(examples), self.scalers_, LENGTHS, strict=True):
            blocks.append(csr_array(np.nan_to_num(scaler(part)) * length / np.sqrt(part.shape[1])))
        return hstack(blocks, format="csr", dtype=np.float32)


def _solve(features: csr_array, y: Array, groups: Array | None = None) -> Linear:
    narrow, columns = profiler.without_empty_columns(features)
    classes = y.max() + 1
    wanted = np.eye(classes)[y] if classes > 2 else y[:, None] - 0.5

    def held_out(train: Array, test: Array) -> Array:
        return Linear.ridge(narrow[train], wanted[train], PENALTY)(narrow[test])

    folds = profiler.grouped_folds(np.arange(len(y)) if groups is None else groups, y, 3)
    scale = profiler.calibrate(profiler.held_out_scores(held_out, folds, wanted.shape), y).scale
    return Linear.ridge(narrow, wanted, PENALTY).scaled(scale).widened(columns, features.shape[1])


def ridge_classifier() -> profiler.Predictor:
    """Ridge regression on each label's flag. Held-out authors set only how sure its probabilities are."""
    return profiler.Predictor(_solve)
