"""The default system of `values`: the ValueEval model and the lexicon, measured against their base rates."""

from typing import Self

import numpy as np
import pandas as pd

import profiler
from profiler import Array, Documents, Examples, Lexicon, Portable, ProfilerError, scored, softmax
from profiler_values import CATEGORIES, SYSTEMS
from profiler_values.categories import Categories, Wording
from profiler_values.dictionary import membership, value_words
from profiler_values.gate import OPEN

LEXICON_WEIGHT = 0.3  # Of the root of a post's hits, beside the model's log-odds in standard deviations.
MOST_FITTED_POSTS = 300_000
FEWEST_POSTS = 3  # That appeal to a value, for an author to have a dominant system.
NO_APPEAL, TOO_FEW = "no appeal to a value", f"fewer than {FEWEST_POSTS} posts appeal to a value"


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
        passed = [self._evidence(sample.batch(rows).documents.own()) for rows in sample.batches()]
        owns, found = [own for own, _, _ in passed], [(odds, hits) for _, odds, hits in passed]
        if not any(len(own.posts) for own in owns):
            raise ProfilerError(
                "None of the posts appeals to a value, so they give no base rates. Train on more posts."
            )
        self.spread_ = np.vstack([odds for odds, _ in found]).std(axis=0) + 1e-3
        posts = [self._joined(*each) for each in found]
        self.mean_ = np.vstack(posts).mean(axis=0)
        leanings = [self._leanings(each) for each in posts]
        # Two sources of spread: between authors, and between one author's posts, which fades as they write more.
        means = np.vstack([own.mean(each) for own, each in zip(owns, leanings, strict=True)])
        sizes, overall = np.concatenate([own.sizes for own in owns]), np.vstack(leanings).var(axis=0) + 1e-3
        means, chance = means[sizes > 0], np.mean(1 / sizes[sizes > 0])
        between = (np.square(means).mean(axis=0) - overall * chance) / max(1 - chance, 1e-3)
        self.between_ = between.clip(overall / 100, overall)
        self.within_ = overall - self.between_
        return self

    def _evidence(self, own: Documents) -> tuple[Documents, Array, Array]:
        """The posts that pass the gate, and for each the log-odds that it appeals to each system, and its hits."""
        posts = own.each_post()
        worded = self.wording_.transform(posts)
        passed = worded.appeals > OPEN
        kept = worded.take(passed)
        chances, hits = (
            self.categories_.chances(kept),
            self.lexicon_.count(posts.normalised(self.wording_.spelling), longest=True),
        )
        none = np.log1p(-chances.clip(1e-6, 1 - 1e-6)) @ membership(list(CATEGORIES))
        return own.where(passed), np.log(-np.expm1(none)) - none, hits[passed]

    def _joined(self, odds: Array, hits: Array) -> Array:
        return odds / self.spread_ + LEXICON_WEIGHT * np.sqrt(hits)

    def _leanings(self, joined: Array) -> Array:
        """Values are priorities, so each system counts against the text's mean over all five."""
        above = joined - self.mean_
        return above - above.mean(axis=1, keepdims=True)

    def predict(self, examples: Examples) -> pd.DataFrame:
        """Scores are a softmax of how many standard deviations each system stands above what is usual.

        They rest on the posts that appeal to a value, whose number is `appeals`.
        """
        own, odds, hits = self._evidence(examples.documents.own())
        spread = np.sqrt(self.between_ + self.within_ / own.sizes.clip(1)[:, None])
        standing = own.mean(self._leanings(self._joined(odds, hits))) / spread
        table = pd.DataFrame(scored("value_system", SYSTEMS, softmax(standing)))
        if not self.wording_.gate_:
            return table
        few = (own.sizes > 0) & (own.sizes < FEWEST_POSTS) & (examples.unit == "author")
        reasons = np.select([own.sizes == 0, few], [NO_APPEAL, TOO_FEW], np.array(None))
        return table.assign(reason=reasons, undecided=few, appeals=own.sizes)
