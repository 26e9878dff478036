"""The features of the default system and of the baseline: who reposts whom, how lately, and what they post about."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

import profiler
from profiler import DAY, HOUR, Array, Documents, Events, Examples, History, Kind, Portable, Stream, owners_of
from profiler_values.retweet.interests import (
    columns_of,
    cosine,
    familiar,
    hashtags,
    links,
    mentions,
    of_posts,
    profile,
    uses,
)
from profiler_values.retweet.kakar import ValueModel
from profiler_values.retweet.pairs import reposts_of_others

LONG_AGO = 90 * DAY
MEANING_AXES = 12
Named = Iterator[tuple[str, Array]]
_PLAIN_NAMES = {
    "how often the account reposts this author": "(rate|share|reposts)_.*",
    "how lately the account reposted this author": "since_pair.*|took_last_post",
    "how much the author posts": "roots_.*|since_root",
    "how much the account reposts": "made_.*|reposting|since_made|since_post",
    "how much the author is reposted": "popularity_.*|since_received|followers",
    "the author reposts the account": "returned",
    "the account's usual hours": "usual_hour",
    "the post mentions the account": "mentioned|answers_mentions",
    "they have mentioned each other": "mentioned_by_author|mentions_author",
    "hashtags, mentions and links that the account has used": "familiar_.*|reposted_.*",
    "the account's interest in the topic": "interest.*|alike",
    "the post's topic": "meaning_.*",
    "the post's form": "form_.*",
    "shared values": "values",
}


def _roots(stream: Stream) -> Events:
    return Events(stream.authors, np.where(stream.is_repost, np.nan, stream.times))


def _reposts_by(stream: Stream, whom: str) -> Events:
    reposts = stream.shared(reposts_of_others)
    return Events(reposts[whom].to_numpy(), reposts["time"].to_numpy())


def _reposts_of_mentions(stream: Stream) -> Events:
    """An account's reposts of posts that mention it."""
    matrix = stream.shared(of_posts, mentions)
    rows = owners_of(matrix.indptr)
    rows = rows[stream.is_repost[rows] & (matrix.indices == stream.shared(_handles)[stream.authors[rows]])]
    return Events(stream.authors[rows], stream.times[rows])


def _mentioned(stream: Stream) -> Events:
    matrix = stream.shared(of_posts, mentions)
    return Events(matrix.indices, np.where(stream.is_repost, np.nan, stream.times)[owners_of(matrix.indptr)])


def _handles(stream: Stream) -> Array:
    """For each account, the column in `mentions` of the first handle that it had."""
    first = stream.posts["handle"].dropna().groupby(stream.authors[stream.posts["handle"].notna()]).first()
    tokens = profiler.tokenize("@" + first.str.lstrip("@"))
    columns = np.full(len(stream.accounts), -1)
    columns[first.index] = columns_of(tokens.hashes[tokens.offsets[:-1]])
    return columns


def _hours(stream: Stream) -> Events:
    """Reposts, by their account and the part of the day in which the original was written."""
    linked = stream.originals >= 0
    parts = np.nan_to_num(stream.times[stream.originals]) % DAY // (4 * HOUR)
    return Events(stream.pairs(stream.authors, parts), np.where(linked, stream.times, np.nan))


def _form(posts: Documents) -> Array:
    kinds, length = posts.tokens.kinds, posts.ends - posts.starts
    first = posts.at(kinds, 0)
    counts = [posts.count(kinds == kind) for kind in (Kind.MENTION, Kind.HASHTAG, Kind.LINK, Kind.EMOJI, Kind.NUMBER)]
    replies = [posts.column(name).notna() for name in ("reply_to_id", "quote_of_id")]
    return np.column_stack([*np.log1p([length, *counts]), first == Kind.MENTION, first == Kind.WORD, *replies])


def _rates(history: History) -> Named:
    stream = history.stream
    pair, written = history.reposts(), history.before(stream.shared(_roots), history.authors)
    made = history.before(stream.shared(_reposts_by, "account"), history.accounts)
    received = history.before(stream.shared(_reposts_by, "author"), history.authors)
    posts = history.posts()
    for name, half_life in (("ever", np.inf), ("week", 5 * DAY), ("day", 12 * HOUR)):
        reposts, roots = pair.total(half_life), written.total(half_life)
        yield f"rate_{name}", np.log((reposts + 0.05) / (roots + 2))
        yield f"share_{name}", np.log((reposts + 0.05) / (made.total(half_life) + 2))
        yield f"reposts_{name}", np.log1p(reposts)
        yield f"roots_{name}", np.log1p(roots)
        yield f"made_{name}", np.log1p(made.total(half_life))
        yield f"popularity_{name}", np.log((received.total(half_life) + 0.1) / (roots + 1))
    yield "reposting", (made.count() + 1) / (posts.count() + 2)
    for name, past in {"pair": pair, "root": written, "made": made, "post": posts, "received": received}.items():
        yield f"since_{name}", np.log1p(past.age(LONG_AGO).clip(0, LONG_AGO))
    yield "since_pair_before", np.log1p(pair.age(LONG_AGO, back=1).clip(0, LONG_AGO))
    yield "took_last_post", pair.age(np.inf) <= written.age(0.0)
    yield "returned", np.log1p(history.reposts(by=history.authors, of=history.accounts).count())
    parts = history.moments % DAY // (4 * HOUR)
    usual = history.before(stream.shared(_hours), stream.pairs(history.accounts, parts)).count()
    yield "usual_hour", (usual + 1) / (made.count() + 6)
    yield "followers", np.log1p(stream.posts["followers"].take(history.rows).to_numpy(float, na_value=0))


def _mentions(history: History) -> Named:
    stream, handles = history.stream, history.stream.shared(_handles)
    matrix, handle = stream.shared(of_posts, mentions)[history.rows], handles[history.accounts]
    pairs = owners_of(matrix.indptr)
    named = np.bincount(pairs, matrix.indices == handle[pairs], len(handle)) > 0
    answered = history.before(stream.shared(_reposts_of_mentions), history.accounts).count()
    yield "mentioned", named
    yield "answers_mentions", named * (answered + 0.5) / (history.before(stream.shared(_mentioned), handle).count() + 2)
    yield "mentioned_by_author", np.log1p(uses(history, mentions, handle, history.authors).count())
    yield "mentions_author", np.log1p(uses(history, mentions, handles[history.authors], history.accounts).count())


def _content(history: History) -> Named:
    for describe in (hashtags, mentions, links):
        yield f"familiar_{describe.__name__}", np.log1p(familiar(history, describe))
    for describe in (hashtags, mentions):
        yield f"reposted_{describe.__name__}", np.log1p(familiar(history, describe, only_reposts=True))
    meaning, past = profile(history, profiler.meanings)
    authors = profile(History(history.stream, history.rows, history.authors), profiler.meanings)[1].total()
    interests, usual = past.total(), cosine(meaning, authors)
    yield "interest", cosine(meaning, interests)
    yield "interest_lately", cosine(meaning, past.total(DAY))
    yield "interest_beyond_author", cosine(meaning, interests) - usual
    yield "alike", cosine(authors, interests)
    for name, block in (
        ("meaning", meaning[:, :MEANING_AXES]),
        ("form", history.stream.shared(of_posts, _form)[history.rows]),
    ):
        yield from ((f"{name}_{i}", column) for i, column in enumerate(block.T))


def _named(history: History) -> Named:
    return (each for part in (_rates, _mentions, _content) for each in part(history))


class Habits(Portable, version=1, fields="values"):
    """Counts are logarithms, which suits the linear half of the classifier."""

    def __init__(self) -> None:
        self.values = ValueModel()

    def transform(self, examples: Examples) -> Array:
        """A row for each pair."""
        return np.vstack([self._rows(examples.take(rows).history) for rows in examples.batches()])

    def numbers(self, examples: Examples, features: Array) -> pd.DataFrame:
        """The features under plain names, for explanations."""
        columns = [name for name, _ in _named(examples.take(np.arange(1)).history)]
        columns += ["values"] * (features.shape[1] - len(columns))
        names = [next(name for name, match in _PLAIN_NAMES.items() if re.fullmatch(match, each)) for each in columns]
        return pd.DataFrame(features, columns=names, copy=False)

    def with_numbers(self, features: Array, values: Array) -> Array:
        """The features are the numbers themselves."""
        return values

    def _rows(self, history: History) -> Array:
        named = [column for _, column in _named(history)]
        return np.column_stack([*named, self.values.columns(history)]).astype(np.float32)


class PastRate(Portable, version=1, fields=""):
    """The account's reposts of the author, over the author's root posts and one more."""

    def transform(self, examples: Examples) -> Array:
        """A row for each pair."""
        history = examples.history
        written = history.before(history.stream.shared(_roots), history.authors).count()
        return (history.reposts().count() / (written + 1)).clip(0, 1)[:, None]
