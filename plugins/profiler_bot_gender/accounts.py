"""Find the authors that are really one account, or one farm of bots.

PAN 2019 cuts most accounts into ten authors of 100 tweets. Folds that split an account reward a model for recognising
it, and a model tuned on them trusts its n-grams far too much.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from profiler import Array, Documents, Examples, Kind, Sequences, in_parallel
from profiler_bot_gender.wordlists import by_language

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SIMILARITY = 0.09  # The sum of two cosines, averaged over a group. At this value most PAN 2019 groups have ten authors.
FEWEST_GROUPS = 20
MOST_COMPARED = 6000  # Comparing is quadratic, so a larger corpus is taken in parts.
BITS, BAND = 20, 512


def _unit_rows(sequences: Sequences, power: int) -> csr_array:
    counts = sequences.count(bits=BITS)
    size, frequency = len(counts.offsets) - 1, np.bincount(counts.columns, minlength=counts.width)
    rows = counts.tfidf((np.log((1 + size) / (1 + frequency)) + 1) ** power)
    # Common words add little to the cosine, and most of its cost.
    rows.data[frequency[rows.indices] > max(size // 8, 50)] = 0
    rows.eliminate_zeros()
    return rows


def _names(documents: Documents) -> Sequences:
    """The accounts that each document mentions or reposts."""

    mentions, reposted = documents.hashes(Kind.MENTION), documents.column("repost_of_author")
    keys = pd.util.hash_pandas_object(reposted, index=False).to_numpy()
    starts = np.column_stack([mentions.starts, len(mentions.symbols) + np.arange(len(keys))])
    ends = np.column_stack([mentions.ends, starts[:, 1] + reposted.notna().to_numpy()])
    return Sequences(np.concatenate([mentions.symbols, keys]), starts.ravel(), ends.ravel(), 2 * documents.offsets)


def _cosines(rows: csr_array) -> Array:
    """Of each row with the later ones, which is all that clustering reads."""
    found = np.zeros((rows.shape[0],) * 2, np.float32)

    def fill(start: int) -> None:
        found[start:, start : start + BAND] = (rows[start:] @ rows[start : start + BAND].T).toarray()

    list(in_parallel(fill, range(0, len(found), BAND), "Comparing authors"))
    return found.T


def _cluster(documents: Documents) -> Array:
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    if len(documents) < FEWEST_GROUPS:
        return np.arange(len(documents))
    words = Sequences(documents.tokens.hashes, documents.starts, documents.ends, documents.offsets)
    similarity = _cosines(_unit_rows(words, 2)) + _cosines(_unit_rows(_names(documents), 1))
    groups = fcluster(
        linkage(squareform(np.maximum(2 - similarity, 0), checks=False), "average"), 2 - SIMILARITY, "distance"
    )
    return groups if groups.max() >= FEWEST_GROUPS else np.arange(len(documents))


def related_authors(examples: Examples) -> Array:
    """A group for each author, by the rare words and the accounts that they share. It uses no labels."""
    groups = np.zeros(len(examples), np.int64)
    for rows in by_language(examples.table["lang"]).values():
        for part in np.array_split(rows, len(rows) // MOST_COMPARED + 1):
            groups[part] = groups.max() + 1 + _cluster(examples.documents.take(part))
    return groups
