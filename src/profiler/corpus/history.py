"""The as-of view: what a corpus had shown by the moment of each example."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from profiler.arrays import Array
from profiler.corpus.corpus import Corpus

# A platform's repost count is a snapshot from collection time. It stands for the count this long after posting.
COUNT_LAG = pd.Timedelta(days=2)


@dataclass(frozen=True, eq=False)
class History:
    """The only way from an example to other posts. A post is known from its time, and its count after a lag."""

    _examples: pd.DataFrame
    _corpus: Corpus

    @property
    def follows(self) -> pd.DataFrame | None:
        """The follow graph, if there is one. Its edges have no times."""
        return self._corpus.follows

    def count(self, by: Mapping[str, str], *, window: pd.Timedelta | None = None) -> Array:
        """How many earlier posts each example has, where `by` maps their columns to the example's that they equal.

        `count({"author_id": "author_id", "repost_of_author": "post_author_id"})` is how often a pair's account had
        reposted the post's author.
        """
        return self.total(lambda posts: pd.Series(1.0, posts.index), by, window=window)[0]

    def total(
        self,
        value: Callable[[pd.DataFrame], pd.Series],
        by: Mapping[str, str],
        *,
        window: pd.Timedelta | None = None,
    ) -> tuple[Array, Array]:
        """The number and the sum of earlier posts' values. `value` works row by row, and gives NaN to leave one out."""
        posts = self._posts()
        return self._accumulate(posts, value(posts.drop(columns="repost_count")), posts["created_at"], by, window)

    def repost_counts(
        self,
        by: Mapping[str, str],
        *,
        transform: Callable[[Array], Array] = np.asarray,
        lag: pd.Timedelta = COUNT_LAG,
        window: pd.Timedelta | None = None,
    ) -> tuple[Array, Array]:
        """The number and the sum of the repost counts that were known, each after `transform`."""
        posts = self._posts()
        counts = posts["repost_count"].mask(posts["is_repost"]).to_numpy(float, na_value=np.nan)
        return self._accumulate(posts, pd.Series(transform(counts)), posts["created_at"] + lag, by, window)

    def _posts(self) -> pd.DataFrame:
        if self._corpus.earlier is None:
            return self._corpus.posts
        return pd.concat([self._corpus.posts, self._corpus.earlier]).drop_duplicates("post_id", ignore_index=True)

    def _accumulate(
        self,
        posts: pd.DataFrame,
        values: pd.Series,
        known: pd.Series,
        by: Mapping[str, str],
        window: pd.Timedelta | None,
    ) -> tuple[Array, Array]:
        keys = {f"key{i}": pair for i, pair in enumerate(by.items())}
        events = pd.DataFrame({key: posts[theirs] for key, (theirs, _) in keys.items()} | {"at": known, "sum": values})
        events = events.assign(all=0, number=1.0).dropna().sort_values(["at", "sum"])
        events[["number", "sum"]] = events.groupby(["all", *keys])[["number", "sum"]].cumsum()
        asked = pd.DataFrame({key: self._examples[ours] for key, (_, ours) in keys.items()}, self._examples.index)

        def before(moments: pd.Series) -> Array:
            timed = asked.assign(all=0, at=moments.dt.as_unit(known.dt.unit)).dropna().sort_values("at")
            found = pd.merge_asof(timed, events, on="at", by=["all", *keys], allow_exact_matches=False)
            return found[["number", "sum"]].set_axis(timed.index).reindex(asked.index).fillna(0).to_numpy(float)

        moments = self._examples["created_at"]
        number, total = (before(moments) - (0 if window is None else before(moments - window))).T
        return number, total
