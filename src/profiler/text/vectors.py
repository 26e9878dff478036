"""Static vectors of 33,700 English words, which let a model trained on few texts know words that they lack."""

from functools import cache

import numpy as np
import pandas as pd

from profiler.support.arrays import Array
from profiler.text.documents import Documents
from profiler.text.lexicon import Lexicon
from profiler.text.spelling import VECTORS_FILE

DIMENSIONS = 128


def word_vectors() -> pd.DataFrame:
    """By word: its `weight`, which is higher for a rare one, its `polarity`, and its vector, the main axes first.

    >>> len(profiler.word_vectors().loc["coffee"])
    130
    """
    with np.load(VECTORS_FILE) as stored:
        table = pd.DataFrame(stored["vectors"] / np.float32(128), stored["words"].astype(str)).rename(columns=str)
        return pd.concat(
            [pd.DataFrame({name: stored[name] for name in ("weight", "polarity")}, table.index), table], axis=1
        )


@cache
def _lexicon() -> Lexicon:
    return Lexicon(word_vectors().drop(columns=["weight", "polarity"]))


def meanings(documents: Documents, fading: float = 0.0) -> Array:
    """For each post of the documents, the sum of its words' vectors, of length 1, or 0 if no word has one.

    A word's weight falls from 1 at the start of its post to `1 - fading` at the end.

    >>> profiler.meanings(profiler.read("examples/tweets.csv").own_posts()).shape
    (56, 128)
    """
    found, weights = _lexicon().find(documents), np.ones(1)
    if fading:
        starts, ends = documents.starts[found.entries], documents.ends[found.entries]
        weights = 1 - fading * (found.starts - starts) / (ends - starts)
    sums = _lexicon().total(found, len(documents.posts), weights)
    return sums / (np.sqrt(np.einsum("ij,ij->i", sums, sums))[:, None] + np.float32(1e-9))
