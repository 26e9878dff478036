"""The as-of view: what a corpus had shown by the moment of each example."""

from dataclasses import dataclass

import numpy as np

from profiler.corpus.events import Events, Past
from profiler.corpus.stream import COUNT_LAG, Stream
from profiler.support.arrays import Array


@dataclass(frozen=True, eq=False)
class History:
    """What was known before each example's post was written. A post is known from its time, its count after a lag.

    Attributes:
        stream: For making other `Events`, each with the time at which its values became known.
        rows: Each example's post in the stream.
        accounts: The account that each example is about: a post's author, or a pair's account.

    >>> history = profiler.shipped_model("affect").examples(profiler.read("examples/tweets.csv")).history
    >>> int(history.posts().count().min())
    0
    """

    stream: Stream
    rows: Array
    accounts: Array

    @property
    def moments(self) -> Array:
        """When each example's post was written."""
        return self.stream.moments[self.rows]

    @property
    def authors(self) -> Array:
        """Who wrote each example's post."""
        return self.stream.authors[self.rows]

    def before(self, events: Events, keys: Array) -> Past:
        """The events of each example's key that were known before its post."""
        return events.before(keys, self.moments)

    def posts(self) -> Past:
        """The account's earlier posts, reposts included."""
        return self.before(self.stream.shared(_posts), self.accounts)

    def reposts(self, by: Array | None = None, of: Array | None = None) -> Past:
        """One account's earlier reposts of another: by default, a pair's account's of the post's author."""
        keys = self.stream.pairs(self.accounts if by is None else by, self.authors if of is None else of)
        return self.before(self.stream.shared(_reposts), keys)

    def repost_counts(self, lag: float = COUNT_LAG) -> Past:
        """The platform's counts for those of the author's posts that were `lag` seconds old."""
        return self.before(self.stream.shared(_repost_counts, lag), self.authors)

    def so_far(self) -> Array:
        """The rows of the stream up to the latest example, for fitting a model of text without labels."""
        return np.flatnonzero(self.stream.times <= self.moments.max())


def _posts(stream: Stream) -> Events:
    return Events(stream.authors, stream.times)


def _reposts(stream: Stream) -> Events:
    return Events(
        stream.pairs(stream.authors, stream.reposted_authors), np.where(stream.is_repost, stream.times, np.nan)
    )


def _repost_counts(stream: Stream, lag: float) -> Events:
    return Events(stream.authors, *stream.repost_counts(lag))
