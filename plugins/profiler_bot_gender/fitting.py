"""Fit the default system. Its settings were chosen on PAN 2019's dev split and on folds that keep accounts whole."""

import numpy as np
import pandas as pd
from scipy.sparse import hstack
from sklearn.ensemble import HistGradientBoostingClassifier

from profiler import (
    Array,
    Linear,
    ProfilerError,
    Trees,
    grouped_folds,
    held_out_scores,
    without_empty_columns,
)
from profiler_bot_gender.stack import BOT, FEMALE, Leanings, Stack, bot_inputs, gender_inputs, ngram_scores
from profiler_bot_gender.timelines import Described, Training

FOLDS = 5
# The length of each of `timelines.BLOCKS`, and the SVM's cost. Form tells bots best, and words tell gender best.
BOT_NGRAMS = (0.55, 0.8, 0.25), 2.0
GENDER_NGRAMS = (0.85, 0.35, 0.45), 1.5
WHOLE_WEIGHT = 2.0  # Of a whole timeline against an excerpt, in calibration.


def _trees(statistics: Array, bot: Array, weights: Array) -> Trees:
    boosting = HistGradientBoostingClassifier(
        max_iter=400,
        learning_rate=0.08,
        max_leaf_nodes=8,
        max_features=0.08,
        max_bins=63,
        min_samples_leaf=int(np.clip(len(bot) // 100, 2, 30)),
        early_stopping=False,
        random_state=0,
    )
    # Rows are drawn by their weights: given as weights, they make scikit-learn's binning many times slower.
    kept = (np.random.default_rng(0).random(len(bot)) < weights) | (len(bot) < 1000)
    return Trees.of_boosting(boosting.fit(statistics[kept], bot[kept]))


class _NgramFitter:
    """Fits one language's n-gram models, on any part of its authors."""

    def __init__(self, whole: Described) -> None:
        self.rows, self.width = whole.rows, whole.blocks[0].shape[1]
        self.features, self.used = without_empty_columns(hstack(whole.blocks, format="csr"))

    def _fit(
        self, chosen: Array, y: Array, weights: Array, lengths: tuple[float, ...], cost: float
    ) -> tuple[Array, float]:
        rows, coefficients = self.rows[chosen[self.rows]], np.zeros(len(lengths) * self.width)
        if len(np.unique(y[rows])) < 2:
            return coefficients, 0.0
        scale, features = np.array(lengths)[self.used // self.width], self.features[chosen[self.rows]]
        features.data = features.data * scale[features.indices]
        svm = Linear.svm(features, y[rows], cost, weights=weights[rows])
        coefficients[self.used] = svm.weights[:, 0] * scale
        return coefficients, svm.bias[0]

    def fit(self, chosen: Array, bot: Array, female: Array, weights: Array) -> list[Linear]:
        """A model for each block, with the outputs `BOT` and `FEMALE`."""
        fitted = self._fit(chosen, bot, weights, *BOT_NGRAMS), self._fit(chosen & ~bot, female, weights, *GENDER_NGRAMS)
        coefficients, biases = [each for each, _ in fitted], [bias for _, bias in fitted]
        blocks = np.column_stack(coefficients).astype(np.float16).reshape(-1, self.width, 2)  # Rounded, to compress.
        return [Linear(block, np.array(biases) / len(blocks)) for block in blocks]


def _weigher(inputs: Array, y: Array, weights: Array, cost: float) -> Linear:
    """A logistic model under which the two classes are equally likely beforehand."""
    if len(np.unique(y)) < 2:
        return Linear(np.zeros(inputs.shape[1]), 4.0 if y[0] else -4.0)
    balanced = weights * weights.sum() / 2 / np.bincount(y, weights)[y.astype(int)]
    return Linear.logistic(inputs, y, cost, balanced, solver="newton-cholesky")


def fit_stack(stack: Stack, training: Training, bot: Array, female: Array) -> None:
    """Give `stack` its fitted parts. `bot` and `female` have a flag for each example."""
    if min(bot.sum(), (~bot).sum()) < 2:
        raise ProfilerError(f"Training needs at least two bots and two humans, and has {bot.sum()} and {(~bot).sum()}.")
    parts = training.whole + training.excerpts
    rows = np.concatenate([part.rows for part in parts])
    statistics = np.vstack([part.statistics.to_numpy() for part in parts])
    is_whole = np.arange(len(rows)) < sum(len(part.rows) for part in training.whole)
    piece_weights = training.weights / np.bincount(rows[is_whole])
    weights = np.where(is_whole, piece_weights[rows], 1)  # Excerpts were drawn by weight already.
    fitters = {part.lang: _NgramFitter(part) for part in training.whole}

    def first_level(chosen: Array) -> tuple[Trees, dict[str, list[Linear]]]:
        trees = _trees(statistics[chosen[rows]], bot[rows][chosen[rows]], weights[chosen[rows]])
        return trees, {lang: fitter.fit(chosen, bot, female, piece_weights) for lang, fitter in fitters.items()}

    strata = 2 * bot + female
    for number, part in enumerate(training.whole):
        strata[part.rows] += 4 * number

    def score(train: Array, test: Array) -> Array:
        trees, ngrams = first_level(np.isin(np.arange(len(bot)), rows[train]))
        worded = np.vstack([ngram_scores(part, ngrams[part.lang]) for part in parts])
        return np.column_stack([worded[test], trees(statistics[test])])

    by_author = grouped_folds(training.groups, strata, FOLDS)
    folds = [(np.flatnonzero(np.isin(rows, train)), np.flatnonzero(np.isin(rows, test))) for train, test in by_author]
    scores = held_out_scores(score, folds, (len(rows), 3))

    stack.trees_, stack.ngrams_ = first_level(np.ones(len(bot), bool))
    stack.leanings_ = {part.lang: Leanings(part.cues[~bot[part.rows]]) for part in training.whole}
    spans = list(
        zip(parts, np.split(np.arange(len(rows)), np.cumsum([len(part.rows) for part in parts])), strict=False)
    )
    bots = np.vstack([bot_inputs(part, scores[span, -1], scores[span, BOT]) for part, span in spans])
    genders = pd.concat(gender_inputs(part, stack.leanings_[part.lang], scores[span, FEMALE]) for part, span in spans)
    weights, human = weights * np.where(is_whole, WHOLE_WEIGHT, 1), ~bot[rows]
    stack.bot_ = _weigher(bots, bot[rows], weights, cost=1.0)
    stack.female_ = _weigher(genders.to_numpy()[human], female[rows][human], weights[human], cost=0.015)
