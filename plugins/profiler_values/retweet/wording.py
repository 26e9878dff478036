"""What a post's wording says of an account's interest: its favourite marks, and rare words in common.

A mark is a hashtag, a mention or a word, as a hashed column.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import xlogy

from profiler import Array, Documents, Events, History, Stream, offsets_of, owners_of
from profiler_values.retweet.interests import Named, has, hashtags, mentions, of_posts, past_uses, words
from profiler_values.retweet.reposts import all_roots, linked_reposts, linked_reposts_by, root_times

Marks = Callable[[Documents], csr_array]
RARE_WORDS = 6  # How many of a post's words are looked up in each account's past.
RIVAL = 0.7  # A mark becomes an account's favourite with this share of the best evidence that any has had.


def _roots_with(stream: Stream, marks: Marks) -> Events:
    matrix = stream.shared(of_posts, marks)
    return Events(matrix.indices, root_times(stream)[owners_of(matrix.indptr)])


def _reposted_marks(stream: Stream, marks: Marks) -> pd.DataFrame:
    """The `account`, `time` and `mark` for each mark of each linked repost."""
    reposts = stream.shared(linked_reposts)
    matrix = stream.shared(of_posts, marks)[reposts.index.to_numpy()]
    return reposts[["account", "time"]].iloc[owners_of(matrix.indptr)].assign(mark=matrix.indices)


def _reposts_with(stream: Stream, marks: Marks) -> Events:
    table = stream.shared(_reposted_marks, marks)
    return Events(stream.pairs(table["account"].to_numpy(), table["mark"].to_numpy()), table["time"].to_numpy())


def _counts(stream: Stream, marks: Marks, accounts: Array, mark: Array, moments: Array) -> tuple[Array, ...]:
    """Before each moment: the account's reposts that had the mark, the posts that had it, and all of either."""
    return (
        stream.shared(_reposts_with, marks).before(stream.pairs(accounts, mark), moments).count(),
        stream.shared(_roots_with, marks).before(mark, moments).count(),
        stream.shared(linked_reposts_by).before(accounts, moments).count(),
        stream.shared(all_roots).before(0 * accounts, moments).count(),
    )


def _log_likelihood(reposts: Array, posts: Array) -> Array:
    missed = (posts - reposts).clip(0)
    return xlogy(reposts, (reposts + 0.5) / (posts + 1)) + xlogy(missed, (missed + 0.5) / (posts + 1))


def _favourites(stream: Stream, marks: Marks) -> tuple[Events, Array, Array]:
    """When each account's favourite mark was set, which it was, and the evidence. A last entry stands for none.

    The evidence is the gain in log-likelihood from giving posts with the mark a rate of their own.
    """
    table = stream.shared(_reposted_marks, marks)
    accounts, times, mark = (table[name].to_numpy() for name in ("account", "time", "mark"))
    taken, marked, reposts, posts = _counts(stream, marks, accounts, mark, np.nextafter(times, np.inf))
    apart = _log_likelihood(taken, marked) + _log_likelihood(reposts - taken, posts - marked)
    table = table.assign(evidence=apart - _log_likelihood(reposts, posts))[taken * posts > reposts * marked]
    table = table[table["evidence"] > 0].sort_values(["time", "evidence"], ignore_index=True)
    table = table[table["evidence"] >= RIVAL * table.groupby("account")["evidence"].cummax()]
    events = Events(table["account"].to_numpy(), table["time"].to_numpy())
    return events, np.append(table["mark"], -1), np.append(table["evidence"], 0)


def favourite_marks(history: History) -> Named:
    """How the account took posts that, like this one, had or lacked its favourite hashtag, and its favourite mention.

    Some accounts repost nearly all that has one hashtag, whoever wrote it, and nothing else.
    """
    for marks in (hashtags, mentions):
        events, favourites, evidence = history.stream.shared(_favourites, marks)
        latest = history.before(events, history.accounts).latest()
        taken, marked, reposts, posts = _counts(
            history.stream, marks, history.accounts, favourites[latest], history.moments
        )
        present, name = has(history, marks, favourites[latest]), f"favourite_{marks.__name__}"
        yield f"{name}_evidence", np.log1p(evidence[latest]) * np.where(present, 1, -taken / (reposts + 1))
        taken, alike = np.where(present, taken, reposts - taken), np.where(present, marked, posts - marked)
        yield f"{name}_rate", (taken + 0.1) / (alike + 2)
        yield f"{name}_odds", np.log((taken + 0.1) / ((alike - taken).clip(0) + 2))
        yield f"{name}_lift", np.log((taken + 0.5) / (alike * (reposts + 0.1) / (posts + 5) + 0.5))


def _rarest_words(stream: Stream) -> csr_array:
    """For each root post, how many earlier ones had each of its rarest words. Words that none had are left out."""
    matrix = stream.shared(of_posts, words)
    rows = owners_of(matrix.indptr)
    rows, columns = rows[~stream.is_repost[rows]], matrix.indices[~stream.is_repost[rows]]
    counts = _roots_with(stream, words).before(columns, stream.moments[rows]).count()
    order = np.flatnonzero(counts)
    order = order[np.argsort(rows[order] * len(stream) + counts[order], kind="stable")]
    starts = offsets_of(np.bincount(rows[order], minlength=len(stream)))
    kept = order[np.arange(len(order)) - starts[rows[order]] < RARE_WORDS]
    offsets = offsets_of(np.bincount(rows[kept], minlength=len(stream)))
    return csr_array((counts[kept], columns[kept], offsets), matrix.shape)


def rare_words(history: History) -> Named:
    """How much the account had posted or reposted the post's rarest words: in all, and above chance."""
    stream, size = history.stream, len(history.rows)
    matrix = stream.shared(_rarest_words)[history.rows]
    pairs, used = past_uses(history, words, matrix)
    everyone = history.before(stream.shared(all_roots), 0 * history.rows)
    activity = (history.posts().count() + 0.1) / (everyone.count() + 5)
    yield "rare_words", np.log1p(np.bincount(pairs, used / (matrix.data + 1), size))
    yield "rare_words_lift", np.bincount(pairs, np.log((used + 0.5) / (matrix.data * activity[pairs] + 0.5)), size)
