"""What an account's earlier posts and reposts have in common with a post."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from profiler import Array, Documents, Events, History, Kind, Past, Stream, owners_of, take_spans, tokenize

Named = Iterator[tuple[str, Array]]  # Features: each one's name, and its value for each pair.


def of_posts(stream: Stream, describe: Callable[[Documents], Any]) -> Any:
    """A row for each post of the stream. A repost has its original's, where that came first in the dump."""
    rows = np.arange(len(stream))
    linked = (stream.originals >= 0) & (stream.times[stream.originals] <= stream.times)
    described = stream.describe(describe, rows[~linked])
    return described[(np.cumsum(~linked) - 1)[np.where(linked, stream.originals, rows)]]


def marks(posts: Documents, kind: Kind) -> csr_array:
    """Each post's hashtags or mentions, as hashed columns."""
    found = posts.hashes(kind)
    positions, offsets = take_spans(found.starts, found.ends)
    return hashed(found.symbols[positions], offsets)


def hashed(hashes: Array, offsets: Array) -> csr_array:
    """Rows of 64-bit hashes as a matrix of flags."""
    matrix = csr_array((np.ones(len(hashes), bool), columns_of(hashes), offsets), (len(offsets) - 1, 2**48))
    matrix.sum_duplicates()
    return matrix


def columns_of(hashes: Array) -> Array:
    """Where `hashed` puts these hashes."""
    return (hashes >> np.uint64(16)).astype(np.int64)


def hashtags(posts: Documents) -> csr_array:
    """Each post's hashtags."""
    return marks(posts, Kind.HASHTAG)


def mentions(posts: Documents) -> csr_array:
    """Each post's mentions."""
    return marks(posts, Kind.MENTION)


def _flags(posts: Documents, chosen: Array) -> csr_array:
    """Each post's tokens that a mask over `posts.positions()` chooses."""
    positions, offsets = posts.positions()
    return hashed(posts.tokens.hashes[positions[chosen]], np.append(0, np.cumsum(chosen))[offsets])


def words(posts: Documents) -> csr_array:
    """Each post's words and hashtags."""
    kinds = posts.tokens.kinds[posts.positions()[0]]
    return _flags(posts, (kinds == Kind.WORD) | (kinds == Kind.HASHTAG))


def mentions_in_body(posts: Documents) -> csr_array:
    """Each post's mentions, without those that it starts with, as a reply does."""
    positions, offsets = posts.positions()
    is_mention = posts.tokens.kinds[positions] == Kind.MENTION
    others_before = np.append(0, np.cumsum(~is_mention))
    return _flags(posts, is_mention & (others_before[:-1] > others_before[offsets][owners_of(offsets)]))


def handle_columns(stream: Stream) -> Array:
    """For each account, the column in `mentions` of the first handle that it had."""
    first = stream.posts["handle"].dropna().groupby(stream.authors[stream.posts["handle"].notna()]).first()
    tokens = tokenize("@" + first.str.lstrip("@"))
    columns = np.full(len(stream.accounts), -1)
    columns[first.index] = columns_of(tokens.hashes[tokens.offsets[:-1]])
    return columns


def links(posts: Documents) -> csr_array:
    """Each post's links, as they are written. The tokeniser hashes them all alike."""
    tokens, (positions, offsets) = posts.tokens, posts.positions()
    chosen = tokens.kinds[positions] == Kind.LINK
    written = np.array(tokens.strings(positions[chosen]), object)
    return hashed(pd.util.hash_array(written, categorize=False), np.append(0, np.cumsum(chosen))[offsets])


def _uses(stream: Stream, describe: Callable[[Documents], csr_array], only_reposts: bool) -> Events:
    matrix = stream.shared(of_posts, describe)
    rows = owners_of(matrix.indptr)
    times = np.where(stream.is_repost | (not only_reposts), stream.times, np.nan)
    return Events(stream.pairs(stream.authors[rows], matrix.indices), times[rows])


def uses(history: History, describe: Callable[[Documents], csr_array], columns: Array, accounts: Array) -> Past:
    """For each example, an account's earlier posts that had a hashtag, mention or link."""
    return history.before(history.stream.shared(_uses, describe, False), history.stream.pairs(accounts, columns))


def has(history: History, describe: Callable[[Documents], csr_array], columns: Array) -> Array:
    """For each pair, whether the post has this hashtag or mention."""
    matrix = history.stream.shared(of_posts, describe)[history.rows]
    pairs = owners_of(matrix.indptr)
    return np.bincount(pairs, matrix.indices == columns[pairs], len(columns)) > 0


def past_uses(
    history: History, describe: Callable[[Documents], csr_array], matrix: csr_array, only_reposts: bool = False
) -> tuple[Array, Array]:
    """For each entry of a matrix with a row for each pair: that pair, and how often its account had used the column."""
    stream, pairs = history.stream, owners_of(matrix.indptr)
    events = stream.shared(_uses, describe, only_reposts)
    return pairs, events.before(stream.pairs(history.accounts[pairs], matrix.indices), history.moments[pairs]).count()


def familiar(history: History, describe: Callable[[Documents], csr_array], only_reposts: bool = False) -> Array:
    """For each pair, how often the account had posted or reposted the post's hashtags, mentions or links."""
    matrix = history.stream.shared(of_posts, describe)[history.rows]
    return np.bincount(*past_uses(history, describe, matrix, only_reposts), len(history.rows))


def _sums(stream: Stream, describe: Callable[[Documents], Array]) -> Events:
    return Events(stream.authors, stream.times, stream.shared(of_posts, describe))


def profile(history: History, describe: Callable[[Documents], Array]) -> tuple[Array, Past]:
    """For each pair, the post's row, and the rows of the account's earlier posts and reposts."""
    events = history.stream.shared(_sums, describe)
    return history.stream.shared(of_posts, describe)[history.rows], history.before(events, history.accounts)


def cosine(first: Array, second: Array) -> Array:
    """Row by row, and 0 where either is all zeros."""
    lengths = np.sqrt(np.einsum("ij,ij->i", first, first) * np.einsum("ij,ij->i", second, second))
    return np.einsum("ij,ij->i", first, second) / (lengths + 1e-12)
