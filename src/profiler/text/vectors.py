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


def meanings(documents: Documents) -> Array:
    """For each post of the documents, the sum of its words' vectors, of length 1, or 0 if no word has one.

    >>> profiler.meanings(profiler.read("examples/tweets.csv").own_posts()).shape
    (56, 128)
    """
    sums = _lexicon().count(documents)
    return sums / (np.sqrt(np.einsum("ij,ij->i", sums, sums))[:, None] + np.float32(1e-9))
