"""Any input as the posts table, with an account of how it was read."""

from dataclasses import dataclass

import pandas as pd

from profiler.read.inputs import Opened
from profiler.read.skips import Skip


@dataclass(frozen=True, eq=False)
class Conversion:
    """The posts table with any label columns after it, and how it was read.

    Attributes:
        formats: The number of files in each format.
        skipped: The records that could not be read.
        duplicates: How many rows were collapsed into an earlier copy.
        follows: The number of follow edges that came with the posts.
        columns: For each column of the posts table, the columns of the input's tables that it was read from.

    >>> profiler.convert("examples/tweets.csv").duplicates
    0
    """

    posts: pd.DataFrame
    formats: dict[str, int]
    skipped: list[Skip]
    duplicates: int
    follows: int
    columns: dict[str, list[str]]


def conversion_of(opened: Opened) -> Conversion:
    """An input's posts with their languages and labels, and the account of its reading."""
    corpus = opened.corpus.with_post_languages()
    labels = corpus.labels.dropna(axis=1, how="all")
    labels = labels.rename(columns=lambda name: f"{name}_original" if name in corpus.posts else name)
    table = pd.concat([corpus.posts, labels], axis=1)
    follows = 0 if corpus.follows is None else len(corpus.follows)
    skipped, columns = sorted(opened.skips.records), opened.reading.columns_read
    return Conversion(table, opened.dump.formats, skipped, opened.dump.duplicates, follows, columns)
