"""The default system's classifier: a distribution of the log size, from which come the classes and the interval."""

import json
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import ndtr, ndtri

import profiler
from profiler import DAY, Array, Frozen, Linear, Portable, scored
from profiler_cascade.features import PostFeatures
from profiler_cascade.metrics import SIZES
from profiler_cascade.sizes import cuts_of, training_window
from profiler_cascade.texts import training_words, words

MOST_POSTS, HELD_OUT = 100_000, 12_000
ROUNDS, LEAVES = 40, 20
FOLDS, STEPS, PENALTY, HALF_LIFE = 3, 7, 2.0, 45 * DAY
COVERAGE = 0.8
PRIOR = Path(__file__).with_name("prior.json")  # Where the weights of the numbers start, and how firmly.
PRIOR_POSTS = 700.0
OUTLIER = 2.0  # Words and trees are fitted to errors of at most this many spreads, so one viral post teaches little.
_BOOSTING = {"min_samples_leaf": 40, "max_bins": 31, "max_features": 0.3, "early_stopping": False, "random_state": 0}
_SCORES = np.linspace(-2.5, 2.5, 11)  # The normal scores at which the errors' quantiles are kept.


class AroundAuthorMean(Portable, version=1, fields="cuts quantiles_"):
    """Takes the author's level as it is, and learns only how far sizes stray from it."""

    def __init__(self, cuts: str) -> None:
        self.cuts = cuts_of(cuts)

    def fit(self, described: PostFeatures, truth: pd.DataFrame) -> Self:
        """Learn the errors' distribution."""
        self._learn_errors(described.to_come(truth["reposts"]) - described.level)
        return self

    def _learn_errors(self, errors: Array) -> None:
        """Their quantiles, drawn towards a normal distribution's where they are few."""
        trust, normal = len(errors) / (len(errors) + 200), _SCORES * (np.sqrt(np.mean(errors**2)) + 0.1)
        self.quantiles_ = trust * np.quantile(errors, ndtr(_SCORES)) + (1 - trust) * normal

    def _distribution(self, described: PostFeatures) -> tuple[Array, Array]:
        return described.level, described.spread

    def predict(self, described: PostFeatures) -> pd.DataFrame:
        """The size with its scores, the count that is best for squared log error, and an 80% interval for it."""
        centre, scale = self._distribution(described)
        # The outermost quantiles go on in a straight line, so that very unlikely sizes still have an order.
        low, high = self.quantiles_[[0, -1]]
        slope = (high - low) / np.ptp(_SCORES)
        errors, scores = np.r_[low - 50 * slope, self.quantiles_, high + 50 * slope], np.r_[-52.5, _SCORES, 52.5]
        room = np.array(self.cuts)[:, None] - described.seen
        below = ndtr(np.interp((np.log(room.clip(0) + 1.5) - centre) / scale, errors, scores)) * (room >= 0)
        chances = np.column_stack([below[0], below[1] - below[0], 1 - below[1]])
        ends = np.interp(ndtri([0.5 - COVERAGE / 2, 0.5 + COVERAGE / 2]), scores, errors)
        count, least, most = (described.seen + np.expm1((centre + scale * error).clip(0, 25)) for error in (0, *ends))
        interval = {
            "reposts_low": np.minimum(least.round(), count // 1),
            "reposts_high": np.maximum(most.round(), np.ceil(count)),
        }
        return pd.DataFrame(scored("size", SIZES, chances) | {"reposts": count} | interval)


class LogLinear(AroundAuthorMean, version=1, fields="linear_"):
    """Least squares from the numbers to the log size, and one distribution of errors for all posts."""

    def fit(self, described: PostFeatures, truth: pd.DataFrame) -> Self:
        """Fit the line, and learn its errors' distribution."""
        from sklearn.linear_model import Ridge

        sizes, line = described.to_come(truth["reposts"]), Ridge()
        line.fit(described.numbers.to_numpy(), sizes)
        self.linear_ = Linear(line.coef_, line.intercept_)
        self._learn_errors(sizes - self._distribution(described)[0])
        return self

    def _distribution(self, described: PostFeatures) -> tuple[Array, Array]:
        return self.linear_(described.numbers.to_numpy())[:, 0], np.ones(len(described.seen))


def _word_weights(matrix: csr_array, y: Array, weights: Array, folds: Array) -> tuple[Array, Array]:
    """Ridge regression with columns scaled by their IDF: the weights, and the scores of the rows that have a fold."""
    from scipy.sparse.linalg import LinearOperator, lsqr

    posts = (matrix.T @ np.ones(len(y), np.float32)) / (matrix.data.mean() if matrix.nnz else 1)  # Near enough.
    idf = (1.6 * (1 - np.log1p(posts) / np.log(len(y) + 1))).clip(0).astype(np.float32)

    def solve(fold: int) -> Array:
        # As an operator, so that no fold copies the matrix. scikit-learn's copies take longer than the solving.
        rows = np.sqrt(weights * (folds != fold)).astype(np.float32)

        def forward(w: Array) -> Array:
            return rows * (matrix @ (idf * w.astype(np.float32, copy=False)))

        def backward(errors: Array) -> Array:
            return idf * (matrix.T @ (rows * errors.astype(np.float32, copy=False)))

        scaled = LinearOperator(matrix.shape, forward, backward, dtype=np.float32)
        found = lsqr(scaled, (rows * y).astype(np.float32), PENALTY**0.5, iter_lim=STEPS)[0]
        return idf * found.astype(np.float32)

    *apart, whole = profiler.in_parallel(solve, range(folds.max() + 2), "Words")
    held = np.flatnonzero(folds >= 0)
    return whole, (matrix[held] @ np.column_stack(apart))[np.arange(len(held)), folds[held]]


def _folds(size: int) -> Array:
    """Each post's fold, or -1. Folds are runs of posts, so that a thread or a day's news seldom predicts itself.

    A few posts are all held out in turn. Of many, some of the latest are enough for the trees, and need only one fit.
    """
    runs = np.arange(size)[::-1] // int(np.clip(size // 30, 1, 500))
    if size <= 2 * HELD_OUT:
        return runs % FOLDS
    return np.where((runs % 2 == 0) & (np.arange(size) >= size - 2 * HELD_OUT), 0, -1)


class SizeDistribution(AroundAuthorMean, version=2, fields="linear_ words_ trees_ scale_ scale_columns_"):
    """Linear models of a post's numbers and of its words say how far it is from its level, and trees refine that."""

    def __init__(self, cuts: str, window: int = 0) -> None:
        super().__init__(cuts)
        self.window = window

    @classmethod
    def upgrade(cls, version: int, fields: dict[str, Any]) -> dict[str, Any]:
        """Version 1 judged the scale by a few of the numbers."""
        return fields | {"scale_columns_": ["level", "spread", "known", "thread", "form_0", "form_1", "form_2"]}

    def fit(self, described: PostFeatures, truth: pd.DataFrame) -> Self:
        """Fit each level to what the ones before it leave."""
        from sklearn.ensemble import HistGradientBoostingRegressor as Boosting
        from sklearn.linear_model import Ridge

        history = described.history
        rows = training_window(history.moments, self.window, described.sizing)
        rows = rows[np.argsort(history.rows[rows])][-MOST_POSTS:]
        numbers, moments, spread = described.numbers.take(rows), history.moments[rows], described.spread[rows]
        above = (described.to_come(truth["reposts"]) - described.level)[rows]
        dense = numbers.to_numpy()
        scale = dense.std(axis=0) + np.float32(0.05)
        priors = json.loads(PRIOR.read_text(encoding="utf-8"))
        prior = pd.Series(priors["observed" if "early" in numbers else "posted"])[numbers.columns].to_numpy(np.float32)
        ridge = Ridge(PRIOR_POSTS).fit(dense / scale, above.astype(np.float32) - dense @ prior)
        self.linear_ = Linear(prior + ridge.coef_ / scale, ridge.intercept_)
        linear = self.linear_(dense)[:, 0]
        folds, recency = _folds(len(rows)), 0.5 ** ((moments.max() - moments) / HALF_LIFE)
        matrix, held = training_words(history.stream, history.rows[rows]), folds >= 0
        errors = ((above - linear) / spread).clip(-OUTLIER, OUTLIER)
        weights, worded = _word_weights(matrix, errors, recency, folds)
        self.words_ = Linear(weights.astype(np.float16), 0)
        first = linear[held] + worded * spread[held]
        inputs = np.column_stack([dense[held], worded, first, first + described.level[rows][held]])
        left, rounds = above[held] - first, int(np.clip(held.sum() // 300, 2, ROUNDS))
        trees = Boosting(
            learning_rate=min(0.12, 0.04 + len(left) / 1e5), max_iter=rounds, max_leaf_nodes=LEAVES, **_BOOSTING
        )
        self.trees_ = Frozen(trees.fit(inputs.astype(np.float32), (errors[held] - worded) * spread[held]))
        # Errors from before the trees are out of sample, which the trees' own are not.
        self.scale_columns_ = [name for name in numbers if not name.startswith(("meaning", "trend"))]
        inputs = np.column_stack([numbers[self.scale_columns_][held], first]).astype(np.float32)
        self.scale_ = Frozen(
            Boosting(learning_rate=0.15, max_iter=rounds // 2, max_leaf_nodes=8, **_BOOSTING).fit(inputs, np.abs(left))
        )
        self._learn_errors(left / self.scale_(inputs)[:, 0].clip(0.1))
        return self

    def _distribution(self, described: PostFeatures) -> tuple[Array, Array]:
        history, dense = described.history, described.numbers.to_numpy()
        worded = self.words_(history.stream.describe(words, history.rows))[:, 0]
        first = self.linear_(dense)[:, 0] + worded * described.spread
        second = self.trees_(np.column_stack([dense, worded, first, first + described.level]))[:, 0]
        scale = self.scale_(np.column_stack([described.numbers[self.scale_columns_], first]))[:, 0].clip(0.1)
        return described.level + first + second, scale
