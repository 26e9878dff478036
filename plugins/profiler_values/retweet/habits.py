"""The features of the default system and of the baseline: who reposts whom, how lately, and what they post about."""

import re

import numpy as np
import pandas as pd

from profiler import DAY, HOUR, Array, Documents, Events, Examples, History, Kind, Portable, Stream, owners_of
from profiler_values.retweet.interests import (
    Named,
    familiar,
    handle_columns,
    has,
    mentions,
    mentions_in_body,
    of_posts,
    uses,
)
from profiler_values.retweet.reposts import all_roots, linked_reposts_by, reposts_by, root_times, roots_by_author
from profiler_values.retweet.wording import favourite_marks, rare_words

LONG_AGO = 90 * DAY
LINE_BREAK = 2  # Among the tokeniser's gaps.
_PLAIN_NAMES = {
    "how often the account reposts this author": "past_rate|(rate|share|reposts)_.*",
    "how lately the account reposted this author": "since_pair.*|took_last_post|missed",
    "how much the author posts": "roots_.*|since_root",
    "how much the account reposts": "(made|taken)_.*|reposting|since_made|since_post",
    "how much the author is reposted": "popularity_.*|since_received|followers",
    "the author reposts the account": "returned",
    "the account's usual hours": "usual_hour",
    "the post mentions the account": "mentioned|mentioned_in_body|answers_mentions",
    "they have mentioned each other": "mentioned_by_author|mentions_author",
    "hashtags, mentions and links that the account has used": "familiar_.*|reposted_.*",
    "the account's interest in the topic": "rare_words.*|interest.*|alike",
    "the account's favourite hashtag": "favourite_hashtags_.*",
    "the account's favourite mention": "favourite_mentions_.*",
    "the post's topic": "meaning_.*",
    "the post's form": "form_.*",
    "shared values": "values",
}


def _reposts_of_mentions(stream: Stream) -> Events:
    """An account's reposts of posts that mention it."""
    matrix = stream.shared(of_posts, mentions)
    rows = owners_of(matrix.indptr)
    rows = rows[stream.is_repost[rows] & (matrix.indices == stream.shared(handle_columns)[stream.authors[rows]])]
    return Events(stream.authors[rows], stream.times[rows])


def _mentioned(stream: Stream) -> Events:
    matrix = stream.shared(of_posts, mentions)
    return Events(matrix.indices, root_times(stream)[owners_of(matrix.indptr)])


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
    columns = [*np.log1p([length, *counts]), first == Kind.MENTION, first == Kind.WORD, *replies]
    ends_with_two_links = (posts.at(kinds, -1) == Kind.LINK) & (posts.at(kinds, -2) == Kind.LINK)
    return np.column_stack([*columns, ends_with_two_links, np.log1p(posts.count(posts.tokens.gaps == LINE_BREAK))])


def rates(history: History) -> Named:
    """How much and how lately the account has reposted the author and others, and the author has been reposted."""
    stream = history.stream
    pair, written = history.reposts(), history.before(stream.shared(roots_by_author), history.authors)
    made = history.before(stream.shared(reposts_by, "account"), history.accounts)
    received = history.before(stream.shared(reposts_by, "author"), history.authors)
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


def mentioning(history: History) -> Named:
    """Whether the post mentions the account, how it takes that, and how often the two have mentioned each other."""
    stream, handles = history.stream, history.stream.shared(handle_columns)
    handle = handles[history.accounts]
    named = has(history, mentions, handle)
    answered = history.before(stream.shared(_reposts_of_mentions), history.accounts).count()
    yield "mentioned", named
    yield "answers_mentions", named * (answered + 0.5) / (history.before(stream.shared(_mentioned), handle).count() + 2)
    yield "mentioned_by_author", np.log1p(uses(history, mentions, handle, history.authors).count())
    yield "mentions_author", np.log1p(uses(history, mentions, handles[history.authors], history.accounts).count())


def form(history: History) -> Named:
    """The post's length, its counts of each kind of token, how it starts and ends, and its lines."""
    return ((f"form_{i}", column) for i, column in enumerate(history.stream.shared(of_posts, _form)[history.rows].T))


def _past_rate(history: History) -> Array:
    written = history.before(history.stream.shared(roots_by_author), history.authors).count()
    return (history.reposts().count() / (written + 1)).clip(0, 1)


def _uptake(history: History) -> Named:
    """What share of the author's posts, and of everyone's, the account has reposted."""
    stream = history.stream
    roots, last_repost = stream.shared(roots_by_author), history.moments - history.reposts().age(np.inf)
    written, written_by_then = history.before(roots, history.authors), roots.before(history.authors, last_repost)
    yield "past_rate", _past_rate(history)
    yield "missed", np.log1p(written.count() - written_by_then.count())
    taken = history.before(stream.shared(linked_reposts_by), history.accounts)
    offered = history.before(stream.shared(all_roots), 0 * history.rows)
    for name, half_life in (("ever", np.inf), ("day", 12 * HOUR), ("hour", HOUR)):
        yield f"taken_{name}", np.log((taken.total(half_life) + 0.1) / (offered.total(half_life) + 5))


class Habits(Portable, version=1, fields=""):
    """Numbers that mean the same in any stream and language. The prior and saved models rely on their order."""

    def named(self, history: History) -> Named:
        """Each feature's name and values."""
        for part in (rates, _uptake, mentioning, form, favourite_marks, rare_words):
            yield from part(history)
        handles = history.stream.shared(handle_columns)
        yield "mentioned_in_body", has(history, mentions_in_body, handles[history.accounts])
        yield "familiar_mentions", np.log1p(familiar(history, mentions))

    def transform(self, examples: Examples) -> Array:
        """A row for each pair."""
        batches = (self.named(examples.take(rows).history) for rows in examples.batches())
        return np.vstack([np.array([column for _, column in batch], np.float32).T for batch in batches])

    def numbers(self, examples: Examples, features: Array) -> pd.DataFrame:
        """The features under plain names, for explanations."""
        columns = [name for name, _ in self.named(examples.take(np.arange(1)).history)]
        names = [next(name for name, match in _PLAIN_NAMES.items() if re.fullmatch(match, each)) for each in columns]
        return pd.DataFrame(features, columns=names, copy=False)

    def with_numbers(self, features: Array, values: Array) -> Array:
        """The features are the numbers themselves."""
        return values


class PastRate(Portable, version=1, fields=""):
    """The account's reposts of the author, over the author's root posts and one more."""

    def transform(self, examples: Examples) -> Array:
        """A row for each pair."""
        return _past_rate(examples.history)[:, None]
