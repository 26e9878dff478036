"""Fit the first level: trees on the statistics, and linear models on the n-grams."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier

from profiler import Array, Linear, Trees, in_parallel, without_empty_columns
from profiler_bot_gender import GENDER, TYPE
from profiler_bot_gender.excerpts import WHOLE
from profiler_bot_gender.timelines import BITS, BLOCKS, Training
from profiler_bot_gender.weighing import BENCHMARK, FEMALE, FEMALE_RATIO, GENERATED, HABITS, SCRIPTED

# For each linear output, the length of each of `timelines.BLOCKS`, and the SVM's cost.
NGRAM_SETTINGS = {
    BENCHMARK: ((0.55, 0.8, 0.25), 2.0),
    SCRIPTED: ((1.0, 0.35, 0.25), 3.0),
    GENERATED: ((0.8, 0.6, 0.0), 0.5),
    FEMALE: ((0.85, 0.3, 0.4), 1.0),
}
# For each kind of bot, the number of trees and of their leaves.
TREE_SETTINGS = {BENCHMARK: (200, 8), SCRIPTED: (200, 12), GENERATED: (120, 10)}
FOREST_TREES = 50
TREE_WEIGHTS = 1.0, 0.3  # Of a whole timeline, and of a few posts, against a long excerpt.
WORDLESS_SHARE = 0.2  # Of the documents that trees see, so that they can do without the word lists.
# Where posts are long or have no mentions and links, scripts that write like those on Twitter are rarer than people.
STRIPPED_BOT_WEIGHT, JOINED_BOT_WEIGHT = 0.6, 0.05
OTHER_PEOPLE_WEIGHT = 0.2  # Against generated bots, of people who are not their peers.
PERSON_PIECES = 3  # For gender, an account that was cut into many authors counts as this many.
PEOPLE_PER_COUNT = 4000
ROUNDING = 2.0**-9  # Of the n-grams' weights, so that a model file compresses well.


def row_table(training: Training, truth: pd.DataFrame) -> pd.DataFrame:
    """A row for each training document: its `author`, their labels and part in the mix, its cut, and its `weight`."""
    tables = []
    for part, cut in zip(training.parts, training.cuts, strict=True):
        about = {"author": part.rows, "lang": part.lang, "posts": part.documents.sizes, "tokens": part.tokens}
        about |= {name: part.statistics[name].to_numpy() for name in HABITS}
        state = {"whole": cut is WHOLE, "short": cut.short, "stripped": bool(cut.without), "joined": cut.joined}
        state["spare"] = cut.spare
        state["by_keyword"] = cut.posts in ("tagged", "reposts")
        state["typical"] = cut.posts in ("all", "own") and not cut.without
        tables.append(pd.DataFrame(about | state))
    mix = training.mix
    authors = pd.DataFrame(vars(mix)).assign(
        bot=truth[TYPE.name].eq("bot").to_numpy(bool),
        female=truth[GENDER.name].eq("female").to_numpy(bool),
        gendered=truth[GENDER.name].isin(["female", "male"]).to_numpy() & ~mix.wordless,
        person=np.minimum(1, PERSON_PIECES / np.bincount(mix.groups)[mix.groups]),
    )
    rows = pd.concat(tables, ignore_index=True).join(authors, on="author")
    rows["piece"] = 1 / rows["whole"].groupby(rows["author"]).transform("sum")
    return rows.assign(weight=rows["weights"] * rows["piece"].where(rows["whole"], 1 / rows["draws"]))


def _for_missing_reposts(rows: pd.DataFrame) -> Array:
    """Most corpora of people left reposts out, which would make a repost a sign of a bot. This makes up for them."""
    people = rows["weight"] * (rows["whole"] & ~rows["bot"])
    others = people.sum() / max((people * rows["benchmark"]).sum(), 1)
    return np.where((rows["repost_share"] > 0) & (rows["short"] | rows["by_keyword"]), max(others, 1), 1)


def kind_weights(rows: pd.DataFrame, kind: int) -> Array:
    """How much each document counts in telling one kind of bot from people. Zero leaves it out."""
    if kind == BENCHMARK:
        shares = rows["benchmark"] & ~rows["stripped"] & ~rows["by_keyword"]
    elif kind == SCRIPTED:
        altered = np.select([rows["joined"], rows["stripped"]], [JOINED_BOT_WEIGHT, STRIPPED_BOT_WEIGHT], 1)
        shares = ~rows["generated"] * np.where(rows["bot"], altered, _for_missing_reposts(rows))
    else:
        shares = np.where(rows["peers"], 1, OTHER_PEOPLE_WEIGHT) * (rows["generated"] | ~rows["bot"])
    return (rows["weight"] * shares * ~rows["spare"]).to_numpy(float)


@dataclass(frozen=True, eq=False)
class Members:
    """Fits the first level to any part of the training documents.

    Attributes:
        measures, forms: What trees read, with the word lists and without.
        ngrams: The blocks side by side, in only the columns that are `used`.
    """

    rows: pd.DataFrame
    measures: Array
    forms: Array
    ngrams: csr_array
    used: Array

    @classmethod
    def of(cls, training: Training, rows: pd.DataFrame) -> "Members":
        """From all the training documents, of which `rows` is the `row_table`."""
        measures = np.vstack([part.measures(part.wordless).to_numpy() for part in training.parts])
        forms = np.vstack([part.measures(wordless=True).to_numpy() for part in training.parts])
        counted = in_parallel(lambda part: part.ngrams.transform(part.documents), training.parts, "N-grams")
        ngrams = vstack(list(counted), format="csr")
        return cls(rows, measures, forms, *without_empty_columns(ngrams))

    @property
    def kinds(self) -> list[int]:
        """The kinds of bot that there are examples of."""
        return [BENCHMARK, SCRIPTED, GENERATED] if self.rows["generated"].any() else [BENCHMARK, SCRIPTED]

    def boosted(self, chosen: Array, kind: int) -> Trees:
        """From the documents in a mask, boosted trees for one kind of bot."""
        measures, bot = self._drawn(chosen, kind)
        rounds, leaves = TREE_SETTINGS[kind]
        boosting = HistGradientBoostingClassifier(
            max_iter=rounds,
            learning_rate=0.12,
            max_leaf_nodes=leaves,
            max_features=0.1,
            max_bins=63,
            min_samples_leaf=int(np.clip(len(bot) // 100, 2, 30)),
            early_stopping=False,
            random_state=0,
        )
        return Trees.of_boosting(boosting.fit(measures, bot))

    def forest(self, chosen: Array) -> Trees:
        """From the documents in a mask, the `FOREST`."""
        forest = ExtraTreesClassifier(FOREST_TREES, min_samples_leaf=4, max_features=0.12, random_state=0)
        return Trees.of_forest(forest.fit(*self._drawn(chosen, BENCHMARK)))

    def _drawn(self, chosen: Array, kind: int) -> tuple[Array, Array]:
        """Measures and labels, drawn by their weights: given as weights, those make binning many times slower."""
        rows, random = self.rows, np.random.default_rng(kind)
        weights = kind_weights(rows, kind) * chosen
        if kind != GENERATED:
            weights *= np.select([rows["whole"], rows["short"] | rows["by_keyword"]], TREE_WEIGHTS, 1)
        draws = (weights if weights.sum() > 1000 else weights > 0) + random.random(len(rows))
        kept = np.repeat(np.arange(len(rows)), draws.astype(np.int64))
        wordless = random.random(len(kept)) < WORDLESS_SHARE * rows["wordless"].any()
        return np.where(wordless[:, None], self.forms[kept], self.measures[kept]), rows["bot"].to_numpy()[kept]

    def linear(self, chosen: Array) -> Linear:
        """The n-gram model with every output, for the columns of `ngrams`, from the documents in a mask."""
        rows = self.rows
        chosen, whole = chosen & ~rows["wordless"].to_numpy(), rows["whole"].to_numpy()
        bot, female = rows["bot"].to_numpy(), rows["female"].to_numpy()
        people = (rows["person"] * rows["piece"] * rows["gendered"]).to_numpy() * whole * chosen
        # Short excerpts are hard, and would take most of an SVM's attention. Generated posts are plain one by one.
        seen = {BENCHMARK: whole, SCRIPTED: ~(rows["short"] | rows["by_keyword"]).to_numpy(), GENERATED: True}
        fitted = {kind: self._svm(kind, bot, kind_weights(rows, kind) * chosen * seen[kind]) for kind in self.kinds}
        fitted |= {FEMALE: self._svm(FEMALE, female, people), FEMALE_RATIO: self._log_ratios(female, people)}
        weights, biases = np.zeros((len(self.used), FEMALE_RATIO + 1)), np.zeros(FEMALE_RATIO + 1)
        for output, (coefficients, bias) in fitted.items():
            weights[:, output], biases[output] = (coefficients / ROUNDING).round() * ROUNDING + 0.0, bias
        return Linear(weights, biases)

    def by_block(self, linear: Linear) -> list[Linear]:
        """What `linear` gave, as a model for each block of n-grams."""
        blocks = np.split(linear.widened(self.used, len(BLOCKS) << BITS).weights, len(BLOCKS))
        return [Linear(block, linear.bias / len(blocks)) for block in blocks]

    def _scale(self, output: int) -> Array:
        return np.array(NGRAM_SETTINGS[output][0], np.float32)[self.used >> BITS]

    def _svm(self, output: int, y: Array, weights: Array) -> tuple[Array, float]:
        kept, scale = weights > 0, self._scale(output)
        if len(np.unique(y[kept])) < 2:
            return np.zeros(len(scale)), 0.0
        features = self.ngrams[kept]
        features.data = features.data * scale[features.indices]
        svm = Linear.svm(features, y[kept], NGRAM_SETTINGS[output][1], weights=weights[kept])
        return svm.weights[:, 0] * scale, svm.bias[0]

    def _log_ratios(self, female: Array, weights: Array) -> tuple[Array, float]:
        """Naive Bayes. On a few posts it beats the SVM, whose weights suit whole timelines."""
        scale = self._scale(FEMALE)
        women, men = ((self.ngrams.T @ (weights * side).astype(np.float32)) * scale for side in (female, ~female))
        men *= women.sum() / max(men.sum(), 1e-9)
        smoothing = (
            max(weights.sum(), 1) / PEOPLE_PER_COUNT
        )  # So that the folds' scores have the size of the last fit's.
        return np.log((women + smoothing) / (men + smoothing)) * scale, 0.0
