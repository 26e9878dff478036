"""The default system of `values`: the ValueEval model and the lexicon, measured against their base rates."""

from typing import Self

import numpy as np
import pandas as pd

import profiler
from profiler import Array, Documents, Examples, Lexicon, Portable, scored, softmax
from profiler_values import CATEGORIES, SYSTEMS
from profiler_values.categories import Categories, Wording
from profiler_values.dictionary import membership, value_words

LEXICON_WEIGHT = 0.3  # Of the root of a post's hits, beside the model's log-odds in standard deviations.
MOST_FITTED_POSTS = 300_000


class ValueSystems(Portable, version=1, fields="wording_ categories_ lexicon_ spread_ mean_ between_ within_"):
    """Fitting needs no labels. It learns what is usual in a corpus, so that each system is about as often dominant.

    It keeps its own copy of the ValueEval model, so that a saved model outlives changes to the shipped one.
    """

    def __init__(self, lexicon: str = "") -> None:
        self.source = lexicon

    def fit(self, examples: Examples, truth: object = None) -> Self:
        """Learn the mean and the spread of each system's evidence, among posts and among authors."""
        (part,) = profiler.shipped_model("valueeval").parts.values()
        self.wording_: Wording = part["features"]
        self.categories_: Categories = part["classifier"]
        self.lexicon_ = Lexicon(value_words(self.source))
        order = np.argsort(pd.util.hash_array(examples.table["author_id"].to_numpy(object)))
        sizes = examples.sizes[order]
        sample = examples.take(order[np.cumsum(sizes) - sizes < MOST_FITTED_POSTS])
        owns = [sample.batch(rows).documents.own() for rows in sample.batches()]
        found = [self._evidence(own) for own in owns]
        self.spread_ = np.vstack([odds for odds, _ in found]).std(axis=0) + 1e-3
        posts = [self._joined(*each) for each in found]
        self.mean_ = np.vstack(posts).mean(axis=0)
        leanings = [self._leanings(each) for each in posts]
        # Two sources of spread: between authors, and between one author's posts, which fades as they write more.
        means = np.vstack([own.mean(each) for own, each in zip(owns, leanings, strict=True)])
        sizes, overall = np.concatenate([own.sizes for own in owns]), np.vstack(leanings).var(axis=0) + 1e-3
        chance = np.mean(1 / sizes.clip(1))
        between = (np.square(means).mean(axis=0) - overall * chance) / max(1 - chance, 1e-3)
        self.between_ = between.clip(overall / 100, overall)
        self.within_ = overall - self.between_
        return self

    def _evidence(self, own: Documents) -> tuple[Array, Array]:
        """For each post, the log-odds that it appeals to each system, and its hits."""
        posts = own.each_post()
        chances = self.categories_.chances(self.wording_.transform(posts))
        none = np.log1p(-chances.clip(1e-6, 1 - 1e-6)) @ membership(list(CATEGORIES))
        return np.log(-np.expm1(none)) - none, self.lexicon_.count(posts, longest=True)

    def _joined(self, odds: Array, hits: Array) -> Array:
        return odds / self.spread_ + LEXICON_WEIGHT * np.sqrt(hits)

    def _leanings(self, joined: Array) -> Array:
        """Values are priorities, so each system counts against the text's mean over all five."""
        above = joined - self.mean_
        return above - above.mean(axis=1, keepdims=True)

    def predict(self, examples: Examples) -> pd.DataFrame:
        """Scores are a softmax of how many standard deviations each system stands above what is usual."""
        own = examples.documents.own()
        spread = np.sqrt(self.between_ + self.within_ / own.sizes.clip(1)[:, None])
        standing = own.mean(self._leanings(self._joined(*self._evidence(own)))) / spread
        return pd.DataFrame(scored("value_system", SYSTEMS, softmax(standing)))
