"""The default system's features: the author's standing as of a post, the post's form and timing, and its words."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack, vstack

from profiler import DAY, HOUR, Array, Case, Documents, Events, Examples, History, Kind, Lexicon, Portable, Stream, view
from profiler_cascade.network import followers_of
from profiler_cascade.sizes import Sizing, steps

WORD_BITS, OWN_BITS = 18, 20
OWN_WEIGHT = 0.8  # Of the words paired with their author, beside the words alone.
THREAD_SECONDS = 10
PRIOR_POSTS = 0.5  # An author's level starts as if from this many posts at everyone's level.
BLOCK_POSTS = 25_000
BLANK = "blank"  # Not a feature: no size of any post was known yet.
# Saved models count these. Other marks need a new portable name.
_MARKS = {"question": ["?", "??"], "exclamation": ["!", "!!", "!!!"], "colon": [":"], "thread": ["🧵", "thread", "1/"]}

_PLAIN_NAMES = {
    "the author's usual reposts": "level|overall|ever|stranger_level",
    "the author's reposts lately": "week|day",
    "how much the author's reposts vary": "spread",
    "how many of the author's posts are known": "known|stranger",
    "followers": ".*followers",
    "is a reply": "form_0",
    "links": "form_[15]",
    "length": "form_[28]",
    "mentions": "form_3",
    "hashtags": "form_4",
    "emoji": "form_6",
    "is a quote": "form_14",
    "capitals, numbers and punctuation": "form_.*",
    "how much the author has just posted": "posts_.*|gap.*|thread|soon|previous_.*",
    "how much everyone has just posted": "everyone_.*",
    "time of posting": "hour_.*|weekend|on_the_minute",
    "how the author's similar posts did": "same_.*",
}


@dataclass(frozen=True, eq=False)
class PostFeatures:
    """Each post's author's usual `level` and `spread` of log sizes, named numbers, and a way to its words."""

    level: Array
    spread: Array
    numbers: pd.DataFrame
    history: History
    sizing: Sizing


def _form(posts: Documents) -> Array:
    tokens, length = posts.tokens, posts.ends - posts.starts
    kinds, cases, widths = tokens.kinds, tokens.cases, tokens.ends - tokens.starts
    first, second, before_last, last = (posts.at(kinds, place) for place in (0, 1, -2, -1))
    counts = [posts.count(kinds == kind) for kind in (Kind.MENTION, Kind.HASHTAG, Kind.LINK, Kind.EMOJI, Kind.NUMBER)]
    columns = [
        posts.replies(),
        (last == Kind.LINK) * (1 + (before_last == Kind.LINK)),
        posts.count(widths * (kinds != Kind.LINK)),
        *counts,
        length,
        (first == Kind.PUNCTUATION) * (1 + (second == Kind.MENTION)),
        posts.at(cases, 0) == Case.LOWER,
        posts.count(tokens.gaps == 2),
        posts.count((cases == Case.UPPER) & (widths > 2)),
        10 * posts.count(cases == Case.TITLE) / length.clip(1),
        posts.column("quote_of_id").notna(),
    ]
    return np.column_stack([*columns, Lexicon(_MARKS).count(posts)]).astype(np.float32)


def _sums(stream: Stream, sizing: Sizing, rows: Array, keys: Array, usual: Array | float = 0.0) -> Events:
    """By root posts' keys: how many were known, and the sums of their log sizes above `usual`, and of squares."""
    table = stream.shared(steps, sizing)
    places, first = np.searchsorted(rows, table["root"]), table["first"].to_numpy()
    before, after = np.log1p(table["before"].to_numpy(float)), np.log1p(table["after"].to_numpy(float))
    above = after - before - first * np.broadcast_to(usual, len(rows))[places]
    return Events(keys[places], table["time"].to_numpy(), np.column_stack([first, above, after**2 - before**2]))


def _levels(stream: Stream, sizing: Sizing) -> pd.DataFrame:
    """For each root post, the mean log size of everyone's known posts, and of its author's over several spans."""
    rows = np.flatnonzero(~stream.is_repost)
    authors, moments = stream.authors[rows], stream.moments[rows]
    everyone = _sums(stream, sizing, rows, 0 * rows).before(0 * rows, moments).total(7 * DAY)
    own = _sums(stream, sizing, rows, authors).before(authors, moments)
    (known, total, squares), overall = own.total().T, everyone[:, 1] / (everyone[:, 0] + 1)
    ever = (total + PRIOR_POSTS * overall) / (known + PRIOR_POSTS)
    table = {"known": known, "overall": overall, "ever": ever, BLANK: 1.0 * (everyone[:, 0] == 0)}
    for name, days in (("level", 20), ("week", 5), ("day", 1)):
        weights, sums, _ = own.total(days * DAY).T
        table[name] = (sums + PRIOR_POSTS * ever) / (weights + PRIOR_POSTS)
    table["spread"] = np.sqrt(((squares - total**2 / known.clip(1)).clip(0) + 10 * 0.8) / (known + 10))
    return pd.DataFrame(table, rows)


def _numbers(stream: Stream, sizing: Sizing) -> Iterator[tuple[str, Array]]:
    levels = stream.shared(_levels, sizing)
    rows, level, known = levels.index.to_numpy(), levels["level"].to_numpy(), levels["known"].to_numpy()
    authors, moments, times = stream.authors[rows], stream.moments[rows], stream.times[rows]
    form, followers = stream.describe(_form, rows), followers_of(stream, sizing, rows)
    yield from {"level": level, "spread": levels["spread"].to_numpy(), "known": np.log1p(known)}.items()
    yield BLANK, levels[BLANK].to_numpy()
    yield from ((name, levels[name].to_numpy() - level) for name in ("overall", "ever", "week", "day"))
    # The less is known of an author, the more their followers have to say.
    stranger, reach = 1 / (1 + known), np.log1p(followers.clip(0))
    yield from {"stranger": stranger, "followers": reach, "no_followers": followers < 0}.items()
    yield from {"stranger_followers": stranger * reach, "stranger_level": stranger * level}.items()
    yield from ((f"form_{i}", np.log1p(column)) for i, column in enumerate(form.T))

    own, everyone = Events(authors, times).before(authors, moments), Events(0 * rows, times).before(0 * rows, moments)
    gap, previous, hour = own.age(100 * DAY), own.latest(), moments % DAY / HOUR
    yield from ((f"posts_{hours}h", np.log1p(own.count(hours * HOUR))) for hours in (0.02, 1, 6, 24, 168))
    yield from ((f"everyone_{hours}h", np.log1p(everyone.count(hours * HOUR))) for hours in (1, 24))
    yield from {"gap": np.log1p(gap), "gap_before": np.log1p(own.age(100 * DAY, back=1))}.items()
    yield from {"thread": gap < THREAD_SECONDS, "soon": gap < 300, "on_the_minute": moments % 60 < 3}.items()
    yield from {"hour_x": np.cos(hour * np.pi / 12), "hour_y": np.sin(hour * np.pi / 12)}.items()
    yield "weekend", (moments // DAY + 3) % 7 >= 5
    yield from ((f"previous_{i}", np.where(previous >= 0, np.log1p(form[previous, i]), 0)) for i in (1, 2))

    # How the author's earlier posts of the same kind did against their level.
    kind = np.select([form[:, 0] > 0, gap < THREAD_SECONDS], [1, 2], 0)
    for name, keys in {
        "kind": kind,
        "links": kind + 3 * (form[:, 1] + 3 * (form[:, 5] > 0)),
        "length": kind + 3 * np.digitize(form[:, 2], [70, 135, 200]),
        "tags": kind + 3 * ((form[:, 3] > 0) + 2 * (form[:, 4] > 0)),
        "hours": hour // 4,
        "scheduled": kind + 3 * (moments % 60 < 3),
    }.items():
        paired = stream.pairs(authors, keys)
        count, above, _ = _sums(stream, sizing, rows, paired, level).before(paired, moments).total().T
        yield f"same_{name}", above / (count + 2)


def standing(stream: Stream, sizing: Sizing) -> pd.DataFrame:
    """The named numbers of every root post, indexed by its row in the stream."""
    columns = {name: column.astype(np.float32) for name, column in _numbers(stream, sizing)}
    return pd.DataFrame(columns, np.flatnonzero(~stream.is_repost))


def _unit_rows(counts: csr_array, length: float) -> csr_array:
    sizes = np.diff(counts.indptr)
    counts.data = np.repeat(length / np.sqrt(sizes + 8), sizes).astype(np.float32)
    return counts


def words(posts: Documents) -> csr_array:
    """Words and their pairs, and stems paired with their author, so that each author has topics that do well."""
    stems = view(posts, "stems").count(bits=OWN_BITS).matrix()
    authors = pd.util.hash_array(posts.column("author_id").str.lower().to_numpy(object)) >> np.uint64(64 - OWN_BITS)
    stems.indices ^= np.repeat(authors.astype(np.int32), np.diff(stems.indptr))
    shared = view(posts, "words").count(1, 2, WORD_BITS).matrix()
    return hstack([_unit_rows(shared, 1), _unit_rows(stems, OWN_WEIGHT)], format="csr")


def _block(stream: Stream, number: int) -> csr_array:
    return stream.describe(words, np.arange(number * BLOCK_POSTS, min((number + 1) * BLOCK_POSTS, len(stream))))


def training_words(stream: Stream, rows: Array) -> csr_array:
    """`words` for these rising rows of the stream. Each day's training asks for nearly the same, so they are kept."""
    blocks = rows // BLOCK_POSTS
    parts = [stream.shared(_block, int(each))[rows[blocks == each] % BLOCK_POSTS] for each in np.unique(blocks)]
    return vstack(parts, format="csr")


class Standing(Portable, version=1, fields="sizing usual_"):
    """It keeps to the kind of sizes that it was trained on, events or counts, where it can."""

    def __init__(self, sizes: str, lag: float, edges: str, graph: bool, followers: bool) -> None:
        self.sizing = asdict(Sizing(sizes, lag, edges, graph, followers))

    def fit(self, examples: Examples, y: pd.DataFrame) -> Self:
        """Settle where sizes come from, and learn the level to take where there is no history at all."""
        self.usual_ = float(np.log1p(y["reposts"]).mean())
        self.sizing = asdict(Sizing(**self.sizing).on(examples.history.stream))
        return self

    def table(self, stream: Stream, sizing: Sizing) -> pd.DataFrame:
        """The numbers of every root post."""
        return stream.shared(standing, sizing)

    def transform(self, examples: Examples) -> PostFeatures:
        """The features of each post."""
        history = examples.history
        sizing = Sizing(**self.sizing).on(history.stream)
        numbers = self.table(history.stream, sizing).reindex(history.rows, fill_value=0)
        blank = numbers.pop(BLANK) > 0
        numbers.loc[blank, numbers.columns.isin(["level", "stranger_level"])] = np.float32(self.usual_)
        return _with(history, sizing, numbers)

    def numbers(self, examples: Examples, features: PostFeatures) -> pd.DataFrame:
        """The numbers under plain names, for explanations."""
        return features.numbers.rename(columns=_plain_name)

    def with_numbers(self, features: PostFeatures, values: Array) -> PostFeatures:
        """The same posts with other numbers."""
        return _with(features.history, features.sizing, pd.DataFrame(values, columns=features.numbers.columns))


def _with(history: History, sizing: Sizing, numbers: pd.DataFrame) -> PostFeatures:
    level, spread = numbers["level"].to_numpy(float), numbers["spread"].to_numpy(float).clip(0.3)
    return PostFeatures(level, spread, numbers, history, sizing)


def _plain_name(column: str) -> str:
    return next(name for name, pattern in _PLAIN_NAMES.items() if re.fullmatch(pattern, column))


class AuthorMean(Standing, version=1, fields=""):
    """Only the mean log size of the author's known posts."""

    def table(self, stream: Stream, sizing: Sizing) -> pd.DataFrame:
        """That mean as the level, and the same spread for all."""
        return stream.shared(_levels, sizing)[["ever", BLANK]].set_axis(["level", BLANK], axis=1).assign(spread=1.0)
