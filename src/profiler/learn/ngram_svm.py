"""The general system `ngram-svm`: the usual PAN baseline, with scikit-learn's default settings."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from profiler.corpus.examples import Examples
from profiler.learn.linear import Linear, softmax, without_empty_columns
from profiler.learn.ngrams import HashedNgrams
from profiler.support.arrays import Array
from profiler.support.portable import Portable
from profiler.text.documents import Documents


class AllNgrams(HashedNgrams, name="all-ngrams/1"):
    """Word and character n-grams of everything in a timeline, reposts included."""

    def _parts(self, examples: Examples | Documents) -> list[Documents]:
        documents = examples.documents if isinstance(examples, Examples) else examples
        return super()._parts(documents.comparable().as_own())


class PlainSvm(Portable, name="plain-svm/1"):
    """A linear SVM. Its scores are squashed margins, not calibrated probabilities."""

    def fit(self, features: csr_array, y: Array) -> Self:
        """Classify labels, or regress numbers."""
        narrow, used = without_empty_columns(features)
        self.classes_ = None if y.dtype.kind == "f" else np.unique(y)
        self.linear_ = Linear.svm(narrow, y, tol=0.01).widened(used, features.shape[1])
        return self

    def predict_proba(self, features: csr_array) -> Array:
        """A score for each of `classes_`."""
        return softmax(self.linear_(features))

    def predict(self, features: csr_array) -> Array:
        """A number, or the class with the widest margin."""
        if self.classes_ is None:
            return self.linear_(features)[:, 0]
        return self.classes_[self.predict_proba(features).argmax(axis=1)]
