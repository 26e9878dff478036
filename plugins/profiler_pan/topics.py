"""What authors write about, by the shipped word vectors. Two can share a topic without sharing a word."""

from functools import cache

import numpy as np
from scipy.sparse import csr_array, vstack

import profiler
from profiler import Array, Documents, Lexicon

# Every fourth of the 4,000 commonest words is a topic, and has the words whose cosine with it is above `NEAR`.
TOPICS, STEP, NEAR = 1000, 4, 0.3


def _beyond_near(cosines: Array) -> csr_array:
    """How far each is above `NEAR`, if at all."""
    places = np.divmod(np.flatnonzero(cosines > NEAR), cosines.shape[1])
    return csr_array((cosines[places] - NEAR, places), cosines.shape)


@cache
def _vocabulary() -> tuple[Lexicon, csr_array]:
    """The words with their weights, and how much each belongs to each topic."""
    table = profiler.word_vectors()
    vectors = table.drop(columns=["weight", "polarity"]).to_numpy(np.float32)
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    centres = vectors[np.argsort(table["weight"].to_numpy(), kind="stable")[: TOPICS * STEP : STEP]]
    belonging = vstack([_beyond_near(part @ centres.T) for part in np.array_split(vectors, 32)])
    lengths = np.sqrt(belonging.power(2).sum(axis=1)) + 0.05  # A word that is barely near a topic stays weak.
    return Lexicon(table[["weight"]]), csr_array(belonging / lengths[:, None])


def topics(documents: Documents) -> Array:
    """For each document, how much it uses each of the `TOPICS`, whatever its length."""
    lexicon, belonging = _vocabulary()
    found = lexicon.find(documents)
    places = documents.owners[found.entries], found.terms
    uses = csr_array((np.ones(len(found.terms)), places), (len(documents), len(lexicon.weights)))
    uses = uses.sqrt() * lexicon.weights.T
    lengths = np.sqrt(uses.power(2).sum(axis=1)).clip(1e-9)
    return (uses @ belonging / lengths[:, None]).astype(np.float32).toarray()
