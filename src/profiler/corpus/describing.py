"""Work on many posts' tokens a batch at a time, so that those of all are never in memory."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy

from profiler.support.arrays import Array, batches_of
from profiler.support.parallel import in_parallel
from profiler.text.documents import Documents
from profiler.text.tokens import tokenize

BATCH_POSTS = 16_000


def describe_posts(posts: pd.DataFrame, rows: Array, describe: Callable[[Documents], Any]) -> Any:
    """From these rows of a posts table, as a document each, to a row each of an array, a sparse matrix or a table.

    `describe` may give a tuple of those, and then so does this.
    """

    def described(batch: Array) -> Any:
        part, each = posts.take(rows[batch]).reset_index(drop=True), np.arange(len(batch) + 1)
        return describe(Documents.of(tokenize(part["text"]), part, each[:-1], each))

    return _stacked(list(in_parallel(described, batches_of(np.ones(len(rows), int), BATCH_POSTS), "Reading posts")))


def _stacked(parts: Sequence[Any]) -> Any:
    if isinstance(parts[0], tuple):
        return tuple(map(_stacked, zip(*parts, strict=True)))
    if isinstance(parts[0], pd.DataFrame):
        return pd.concat(parts, ignore_index=True)
    return scipy.sparse.vstack(parts, format="csr") if scipy.sparse.issparse(parts[0]) else np.concatenate(parts)
