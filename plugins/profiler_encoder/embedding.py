"""The features of the system `embedding`."""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array, hstack

import profiler
from profiler import Array, Examples, Portable, Task
from profiler_encoder.runtime import Encoder
from profiler_encoder.texts import Texts

WEIGHT = 0.8  # The usual length of the encoder's part of a row, where the n-grams' is 1.
MOST_REMEMBERED = 200_000


# An encoder that was exported in this process, and the vectors of its posts, which other folds ask for again.
_remembered: dict[Encoder, dict[str, Array]] = {}


@lru_cache(maxsize=1)
def _frozen(name: str, tokens: int) -> Encoder:
    from profiler_encoder.pretrained import Pooled

    _remembered.clear()
    _remembered[encoder := Pooled(name, tokens).exported(quantise=True)] = {}
    return encoder


def _vectors(encoder: Encoder, texts: Texts) -> Array:
    known = _remembered.get(encoder, {})
    new = [post for post in texts.posts if post not in known]
    found = dict(zip(new, encoder.vectors(new), strict=True))
    known.update(found if len(known) < MOST_REMEMBERED else {})
    rows = [found[post] if post in found else known[post] for post in texts.posts]
    return texts.pooled(np.reshape(rows, (-1, encoder.width)))


class Embedded(Portable, name="encoder.embedded/1"):
    """The n-grams of `linear`, and beside them an encoder's mean vector, centred and scaled."""

    def __init__(self, task: Task, encoder: str, tokens: int, posts: int) -> None:
        self.ngrams, self.name, self.tokens, self.posts = profiler.general_features(task), encoder, tokens, posts

    def fit_transform(self, examples: Examples, y: object = None) -> csr_array:
        """Learn the IDF, and the vectors' centre and spread."""
        self.encoder_ = _frozen(self.name, self.tokens)
        vectors = _vectors(self.encoder_, Texts.of(examples, self.posts))
        self.centre_ = vectors.mean(axis=0)
        self.scale_ = WEIGHT / (float(np.linalg.norm(vectors - self.centre_, axis=1).mean()) or 1)
        return self._joined(self.ngrams.fit_transform(examples), vectors)

    def transform(self, examples: Examples) -> csr_array:
        """A row for each example."""
        return self._joined(self.ngrams.transform(examples), _vectors(self.encoder_, Texts.of(examples, self.posts)))

    def _joined(self, ngrams: csr_array, vectors: Array) -> csr_array:
        return hstack([ngrams, csr_array(((vectors - self.centre_) * self.scale_).astype(np.float32))], format="csr")
