"""A corpus and its earlier history as one stream of posts in order of time, with accounts as numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.describing import describe_posts
from profiler.corpus.events import DAY
from profiler.corpus.reposts import originals
from profiler.support.arrays import Array
from profiler.support.memo import Memo
from profiler.text.documents import Documents

# A platform's repost count is a snapshot from collection time. It stands for the count this long after posting.
COUNT_LAG = 2 * DAY


def seconds(times: pd.Series) -> Array:
    """Times as seconds since 1970, and NaN where there is none."""
    return (times - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy(float)


class Stream(Memo):
    """A corpus in order of time, to make `Events` from. Arrays have a value for each post, and -1 stands for none.

    Attributes:
        posts: The posts table without `repost_count`, which only `repost_counts` gives.
        accounts: The id of each account's number.
        times: In seconds since 1970, and NaN for a draft.
        moments: The same, but a draft is taken to be posted a day after the last post.
        authors, reposted_authors: Who posted it, and for a repost who wrote the original.
        originals: For a repost, the row of its original.
        follows: A row of follower and followee for each edge, if there is a graph. Edges have no times.
        places: For each of the corpus's own posts, its row here.

    >>> int(profiler.read("examples/tweets.csv").stream.is_repost.sum())
    6
    """

    def __init__(self, posts: pd.DataFrame, earlier: pd.DataFrame | None, follows: pd.DataFrame | None) -> None:
        size, aliases = len(posts), pd.Series([], dtype="str")
        if earlier is not None:
            posts = pd.concat([posts, earlier], ignore_index=True)
            posts = posts[~posts.duplicated(["post_id", "author_id", "created_at"])]
            aliases = _ids_by_handle(posts)
        sort_keys = [("created_at", "ascending"), ("post_id", "ascending")]
        order = pc.sort_indices(pa.table({name: posts[name] for name, _ in sort_keys}), sort_keys).to_numpy()
        posts = posts.take(order).reset_index(drop=True)
        self.places = np.argsort(order)[:size]
        self._counts = posts.pop("repost_count").mask(posts["is_repost"]).to_numpy(float, na_value=np.nan)
        self.posts, self.times, self.is_repost = posts, seconds(posts["created_at"]), posts["is_repost"].to_numpy()
        self.moments = np.where(np.isnan(self.times), np.fmax.reduce(self.times, initial=0) + DAY, self.times)

        edges = [] if follows is None else [follows["follower_id"], follows["followee_id"]]
        named = pd.concat([posts["author_id"], posts["repost_of_author"], *edges], ignore_index=True)
        codes, names = pd.factorize(named)
        known = pd.Series(names.str.lower()).map(aliases).astype("str").fillna(pd.Series(names))
        merged, self.accounts = pd.factorize(known.where(~names.isin(aliases), names))
        self._names, self._merged = pa.array(names), np.append(merged, -1)
        self.authors, reposted, graph = np.split(self._merged[codes], [len(posts), 2 * len(posts)])
        self.follows = graph.reshape(2, -1).T if edges else None
        self.originals = originals(posts, self.authors, reposted)
        self.reposted_authors = np.where(self.originals >= 0, self.authors[self.originals], reposted)

    def __len__(self) -> int:
        return len(self.posts)

    def numbers(self, ids: pd.Series) -> Array:
        """The number of each of these accounts."""
        found = pc.index_in(pa.array(ids).cast(self._names.type), self._names)
        return self._merged[found.fill_null(-1).to_numpy()]

    def pairs(self, first: Array, second: Array) -> Array:
        """One key for two accounts, or for an account and a row or a hash."""
        return second.astype(np.int64) * np.int64(0x1E3779B97F4A7C15) + first

    def repost_counts(self, lag: float = COUNT_LAG) -> tuple[Array, Array]:
        """When the platform's count for each post became known, and that count. Both are NaN where it has none."""
        return np.where(np.isnan(self._counts), np.nan, self.times + lag), self._counts

    def describe(self, describe: Callable[[Documents], Any], rows: Array | None = None) -> Any:
        """A dense or sparse row for each post, or for each of `rows`, from its text. It is tokenised in batches.

        `describe` may give a tuple of such rows, and then so does this.
        """
        chosen = np.arange(len(self)) if rows is None else rows
        return describe_posts(self.posts, chosen, lambda posts: describe(posts.comparable()))


def _ids_by_handle(posts: pd.DataFrame) -> pd.Series:
    """Drafts often name their author by handle alone, where the history has ids."""
    named = posts[["handle", "author_id"]].dropna().drop_duplicates()
    named = named.assign(handle=named["handle"].str.lower()).sort_values("author_id")
    named = named.iloc[np.argsort((named["handle"] == named["author_id"].str.lower()).to_numpy(), kind="stable")]
    return named.drop_duplicates("handle").set_index("handle")["author_id"]
