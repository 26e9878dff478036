"""The features of the system `embedding`."""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array, hstack

import profiler
from profiler import Array, Examples, Portable, Scaler, Task
from profiler_encoder.runtime import Encoder
from profiler_encoder.texts import Texts

WEIGHT = 0.8  # The usual length of the encoder's part of a row, where the n-grams' is 1.
MOST_REMEMBERED = 200_000


@lru_cache(maxsize=1)
def _frozen(name: str, tokens: int) -> Encoder:
    from profiler_encoder.pretrained import Pooled

    return Pooled(name, tokens).exported(quantise=True)


def _vectors(encoder: Encoder, texts: Texts, remember: bool = False) -> Array:
    """Each example's mean vector. Training keeps its posts' vectors, which other folds ask for again."""
    known: dict[str, Array] = encoder.shared(lambda _: {}, key="vectors")
    new = [post for post in texts.posts if post not in known]
    found = dict(zip(new, encoder.vectors(new), strict=True))
    known.update(found if remember and len(known) < MOST_REMEMBERED else {})
    rows = [found[post] if post in found else known[post] for post in texts.posts]
    return texts.pooled(np.reshape(rows, (-1, encoder.width)))


class Embedded(Portable, version=2, fields="ngrams posts encoder_ scaler_"):
    """The n-grams of `linear`, and beside them an encoder's mean vector, centred and scaled."""

    def __init__(self, task: Task, encoder: str, tokens: int, posts: int) -> None:
        self.ngrams, self.name, self.tokens, self.posts = profiler.general_features(task), encoder, tokens, posts

    def fit_transform(self, examples: Examples, y: object = None) -> csr_array:
        """Learn the IDF, and the vectors' centre and spread."""
        self.encoder_ = _frozen(self.name, self.tokens)
        vectors = _vectors(self.encoder_, Texts.of(examples, self.posts), remember=True)
        length = float(np.linalg.norm(vectors - vectors.mean(axis=0), axis=1).mean()) or 1
        self.scaler_ = Scaler(vectors.mean(axis=0), length / WEIGHT)
        return self._joined(self.ngrams.fit_transform(examples), vectors)

    def transform(self, examples: Examples) -> csr_array:
        """A row for each example."""
        return self._joined(self.ngrams.transform(examples), _vectors(self.encoder_, Texts.of(examples, self.posts)))

    def _joined(self, ngrams: csr_array, vectors: Array) -> csr_array:
        return hstack([ngrams, csr_array(self.scaler_(vectors).astype(np.float32))], format="csr")
