"""Documents: the posts, or the beginnings of posts, that make up each example."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy

from profiler.errors import ProfilerError
from profiler.support.arrays import Array, offsets_of, owners_of, take_rows, take_spans
from profiler.support.kernels import kernel
from profiler.support.memo import Memo, once
from profiler.support.row_sums import row_sums
from profiler.text.counts import Sequences
from profiler.text.scanner import Kind
from profiler.text.spelling import AS_TYPED, SPELLING
from profiler.text.tokens import Tokens

# Twitter cuts a repost to 140 characters, of which `RT @name: ` takes up to 21 and a dropped link up to 24 more.
REPOST_CHARACTERS = 90


@dataclass(frozen=True, eq=False)
class Documents(Memo):
    """Tokenised posts, grouped into documents such as timelines. Each starts at its entry of `offsets`.

    Attributes:
        tokens: The tokens of all the posts that entries refer to.
        posts: Each entry's row in the posts table, and so in `tokens`.
        starts, ends: Each entry's span in the flat arrays of `tokens`.

    >>> posts = profiler.read("examples/tweets.csv").own_posts()
    >>> hashtags_in_each = posts.total(posts.count(posts.tokens.kinds == profiler.Kind.HASHTAG))
    """

    tokens: Tokens
    _table: pd.DataFrame
    posts: Array
    starts: Array
    ends: Array
    offsets: Array

    @classmethod
    def of(cls, tokens: Tokens, table: pd.DataFrame, posts: Array, offsets: Array) -> "Documents":
        """Documents of whole posts."""
        return cls(tokens, table, posts, tokens.offsets[posts], tokens.offsets[posts + 1], offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def sizes(self) -> Array:
        """The number of posts in each document."""
        return np.diff(self.offsets)

    @once
    def owners(self) -> Array:
        """The document that each entry is in."""
        return owners_of(self.offsets)

    def column(self, name: str) -> pd.Series:
        """A column of the posts table, with a value for each entry."""
        if name == "repost_count":
            raise ProfilerError("A feature asked for repost_count, which is known only later. Use `examples.history`.")
        return self._table[name].take(self.posts).reset_index(drop=True)

    def own(self) -> "Documents":
        """Only what the authors wrote themselves."""
        return self.shared(lambda every: every.where(~every._are_reposts), key="own")

    def as_own(self) -> "Documents":
        """With reposts taken for the authors' own words, for a model that would skip them."""
        return replace(self, _table=self._table.assign(is_repost=False))

    def reposts(self) -> "Documents":
        """Only the reposts, as `comparable` cuts them."""
        return self.shared(lambda every: every.where(every._are_reposts).comparable(), key="reposts")

    def comparable(self) -> "Documents":
        """With only as much of each repost as survives in every format's copy of it."""
        reposts, tokens, ends = self._are_reposts, self.tokens, self.ends.copy()
        limits = tokens.text_offsets[self.posts[reposts]] + REPOST_CHARACTERS
        ends[reposts] = np.minimum(ends[reposts], np.searchsorted(tokens.ends, limits, side="right"))
        return replace(self, ends=ends)

    def normalised(self, spelling: int = SPELLING) -> "Documents":
        """With "haaaappy" as "happy", ordinary letters for styled and full-width ones, and one kind of apostrophe.

        A saved class keeps the version of `spelling` that it was fitted with, where 0 is the text as it was typed.
        Cut reposts first: these documents get flat arrays of their own.
        """
        if spelling > SPELLING:
            raise ProfilerError("A model normalises text in a newer way than this version. Upgrade author-profiler.")
        return self if spelling == AS_TYPED else self.shared(Documents._respelled)

    def _respelled(self) -> "Documents":
        tokens, starts, ends = self.tokens.respelled(self.starts, self.ends)
        return replace(self, tokens=tokens, starts=starts, ends=ends)

    @property
    def _are_reposts(self) -> Array:
        return self._table["is_repost"].to_numpy()[self.posts]

    def count(self, chosen: Array) -> Array:
        """For each entry, how many of its tokens a mask over the flat arrays chooses."""
        running = offsets_of(chosen)
        return running[self.ends] - running[self.starts]

    def at(self, values: Array, place: int) -> Array:
        """For each entry, a flat array's value at one of its tokens: 0 is the first, -1 the last. -1 if it has none."""
        positions = (self.ends if place < 0 else self.starts) + place
        inside = (positions >= self.starts) & (positions < self.ends)
        found = np.full(len(positions), -1)
        found[inside] = values[positions[inside]]
        return found

    def replies(self) -> Array:
        """A mask of the entries that answer a post, or that start with a mention."""
        return self.column("reply_to_id").notna().to_numpy() | (self.at(self.tokens.kinds, 0) == Kind.MENTION)

    def total(self, values: Array) -> Array:
        """For each document, the sum of a value, or of a row of values, that each entry has."""
        entries = len(self.posts)
        scales, rows = np.ones(entries), np.arange(entries)
        if not isinstance(values, np.ndarray):
            return scipy.sparse.csr_array((scales, rows, self.offsets), (len(self), entries)) @ values
        sums = row_sums(self.offsets, rows, scales, np.asarray(values if values.ndim > 1 else values[:, None], float))
        return sums if values.ndim > 1 else sums[:, 0]

    def mean(self, values: Array) -> Array:
        """For each document, the mean of a value, or of a row of values, that each entry has. Zero if it has none."""
        return (self.total(values).T / np.maximum(self.sizes, 1)).T

    def positions(self) -> tuple[Array, Array]:
        """Where the entries' tokens are in the flat arrays of `tokens`, and the offset at which each entry's start."""
        return take_spans(self.starts, self.ends)

    def hashes(self, kind: Kind) -> Sequences:
        """Each entry's tokens of one kind, such as its hashtags."""
        symbols, bounds = np.empty((self.ends - self.starts).sum() + 1, np.uint64), np.zeros(len(self.posts) + 1, int)
        _of_kind(self.tokens.kinds, self.tokens.hashes, self.starts, self.ends, int(kind), symbols, bounds)
        return Sequences(symbols[: bounds[-1]], bounds[:-1], bounds[1:], self.offsets)

    def regroup(self, entries: Array, offsets: Array) -> "Documents":
        """Other documents from these entries: number `i` has `entries[offsets[i]:offsets[i + 1]]`."""
        return Documents(
            self.tokens, self._table, self.posts[entries], self.starts[entries], self.ends[entries], offsets
        )

    def each_post(self) -> "Documents":
        """A document for each entry."""
        return replace(self, offsets=np.arange(len(self.posts) + 1))

    def without(self, positions: Array) -> "Documents":
        """The same documents without the tokens at these positions. They get flat arrays of their own."""
        every, offsets = self.positions()
        kept = np.ones(len(every), bool)
        if len(every):
            lowest = every.min()
            dropped = np.zeros(every.max() + 1 - lowest, bool)
            dropped[positions - lowest] = True
            kept = ~dropped[every - lowest]
        offsets = offsets_of(kept)[offsets]
        return replace(self, tokens=self.tokens.take(every[kept]), starts=offsets[:-1], ends=offsets[1:])

    def take(self, rows: Array) -> "Documents":
        """The chosen documents."""
        return self.regroup(*take_rows(self.offsets, rows))

    def where(self, keep: Array) -> "Documents":
        """The same documents, with only the entries that a mask keeps."""
        return self.regroup(keep, offsets_of(keep)[self.offsets])


@kernel
def _of_kind(kinds: Array, hashes: Array, starts: Array, ends: Array, kind: int, symbols: Array, bounds: Array) -> None:
    filled = np.uint64(0)
    for entry in range(len(starts)):
        for token in range(np.uint64(starts[entry]), np.uint64(ends[entry])):
            symbols[filled] = hashes[token]
            filled += np.uint64(kinds[token] == kind)
        bounds[entry + 1] = filled
