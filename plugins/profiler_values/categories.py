"""The default system of `valueeval`: ridge regressions on n-grams and on word vectors, weighed by logistic models."""

from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

import profiler
from profiler import Array, Documents, Examples, HashedNgrams, Linear, Ngrams, Portable, Tokens, label_flags, sigmoid
from profiler_values import CATEGORIES
from profiler_values.gate import OPEN, Gate

LANDMARKS, GAMMA = 1000, 2.0
NGRAM_PENALTY, KERNEL_PENALTY = 3.0, 2.0
FOLDS = 4
FADING = 0.8  # An argument of ValueEval gives its reason, which holds the value, before its subject.


@dataclass(frozen=True, eq=False)
class WordFeatures:
    """Each post's n-grams, the direction of its words' vectors, and the probability that it appeals to any value."""

    ngrams: csr_array
    meanings: Array
    appeals: Array

    def take(self, rows: Array) -> "WordFeatures":
        """Those of the posts with these numbers, or in this mask."""
        return WordFeatures(self.ngrams[rows], self.meanings[rows], self.appeals[rows])

    def __add__(self, more: "WordFeatures") -> "WordFeatures":
        dense = (np.concatenate(pair) for pair in ((self.meanings, more.meanings), (self.appeals, more.appeals)))
        return WordFeatures(vstack([self.ngrams, more.ngrams], format="csr"), *dense)


class Wording(Portable, version=1, fields="ngrams_ spelling fading gate_"):
    """Stems and their pairs, and word vectors. Only the shipped model has a gate, which takes labels of its own."""

    spelling, fading = 0, 0.0
    gate_: Gate | None = None

    def fit(self, examples: Examples, y: object = None) -> Self:
        """Learn the n-grams' IDF."""
        self.spelling, self.fading = 1, FADING
        blocks = [Ngrams("stems", 1, 1, 0.8), Ngrams("stems", 2, 2, 0.6)]
        self.ngrams_ = HashedNgrams(blocks, bits=16).fit(examples.documents.normalised(self.spelling))
        return self

    def transform(self, examples: Examples | Documents) -> WordFeatures:
        """The features of each post. `values` and `valueeval` ask about the same ones, which are described once."""
        posts = examples.documents if isinstance(examples, Examples) else examples
        latest = self.shared(lambda _: WeakKeyDictionary[Tokens, tuple[pd.Index, WordFeatures]](), key="latest")
        spans = pd.Index(posts.posts * 2**32 + posts.ends - posts.starts)
        if not ((posts.sizes == 1).all() and spans.is_unique):
            return self._described(posts)
        if (earlier := latest.pop(posts.tokens, None)) is None:
            latest[posts.tokens] = spans, (features := self._described(posts))
            return features
        known, features = earlier
        if len(new := np.flatnonzero(~spans.isin(known))):
            known, features = known.append(spans[new]), features + self._described(posts.take(new))
        return features.take(known.get_indexer(spans))

    def _described(self, posts: Documents) -> WordFeatures:
        spelled = posts.normalised(self.spelling)
        meanings = spelled.total(profiler.meanings(spelled, self.fading)).astype(np.float32)
        appeals = self.gate_(spelled, meanings) if self.gate_ else np.ones(len(posts))
        return WordFeatures(self.ngrams_.transform(spelled), meanings, appeals)


class Categories(Portable, version=1, fields="landmarks_ sparse_ dense_ weigher_ thresholds_"):
    """A probability for each category, and the threshold that was best for its F1 on held-out training texts."""

    def fit(self, worded: WordFeatures, truth: pd.DataFrame) -> Self:
        """Fit both levels."""
        from sklearn.cluster import KMeans

        flags, meanings = label_flags(truth["values"], CATEGORIES), worded.meanings
        self.landmarks_ = meanings[np.random.default_rng(0).permutation(len(flags))[:LANDMARKS]].astype(np.float16)
        values, vectors = np.linalg.eigh(self._near(self.landmarks_.astype(np.float32)))
        whitening = vectors / np.sqrt(values.clip(1e-3))
        ngrams, used = profiler.without_empty_columns(worded.ngrams)
        near = self._near(meanings) @ whitening

        def fitted(rows: Array) -> tuple[Linear, Linear]:
            sparse = Linear.ridge(ngrams[rows], flags[rows], NGRAM_PENALTY)
            return sparse, Linear.ridge(near[rows], flags[rows], KERNEL_PENALTY)

        def score(train: Array, test: Array) -> Array:
            sparse, dense = fitted(train)
            return np.hstack([sparse(ngrams[test]), dense(near[test])])

        # Arguments come in debates. Folds of whole topics show how far the scores carry over to other subjects.
        topics = KMeans(min(len(flags), 60), n_init=1, random_state=0).fit_predict(meanings)
        folds = profiler.grouped_folds(topics, None, FOLDS)
        inputs = profiler.held_out_scores(score, folds, (len(flags), 2 * len(CATEGORIES)))
        sparse, dense = fitted(np.arange(len(flags)))
        self.sparse_ = Linear(sparse.weights.astype(np.float16), sparse.bias).widened(used, worded.ngrams.shape[1])
        self.dense_ = Linear(whitening @ dense.weights, dense.bias)

        # A category's own two scores are penalised far less than the other categories'.
        scales = (1 + 9 * np.tile(np.eye(len(CATEGORIES)), 2)) / (inputs.std(axis=0) + 1e-3)
        self.weigher_, self.thresholds_ = profiler.weigh_flags(inputs, flags, 0.001, scales)
        return self

    def _near(self, meanings: Array, weights: Array | None = None) -> Array:
        return profiler.nearness(meanings, GAMMA * self.landmarks_.astype(float), weights) * np.exp(-GAMMA)

    def chances(self, worded: WordFeatures) -> Array:
        """A probability for each category, given that the post appeals to any."""
        dense = self._near(worded.meanings, self.dense_.weights) + self.dense_.bias
        return sigmoid(self.weigher_(np.hstack([self.sparse_(worded.ngrams), dense])))

    def predict(self, worded: WordFeatures) -> pd.DataFrame:
        """The categories above their thresholds, and none for a post that does not pass the gate."""
        appeals = worded.appeals[:, None]
        chances = self.chances(worded) * appeals
        chosen = profiler.label_sets((chances > self.thresholds_) & (appeals > OPEN), CATEGORIES)
        return pd.DataFrame({"values": chosen} | profiler.score_columns("values", CATEGORIES, chances))
