"""A stream's reposts and root posts, as tables and as events."""

import numpy as np
import pandas as pd

from profiler import Array, Events, Stream


def reposts_of_others(stream: Stream) -> pd.DataFrame:
    """`account`, `author`, `root` (-1 where the dump lacks it) and `time` of each repost of someone else, in order."""
    table = pd.DataFrame(
        {"account": stream.authors, "author": stream.reposted_authors, "root": stream.originals, "time": stream.times}
    )
    return table[stream.is_repost & (table["author"] != table["account"]) & table["time"].notna()]


def linked_reposts(stream: Stream) -> pd.DataFrame:
    """Those whose original is in the dump, and only an account's first repost of each."""
    reposts = stream.shared(reposts_of_others)
    return reposts[reposts["root"] >= 0].drop_duplicates(["account", "root"])


def reposts_by(stream: Stream, whom: str) -> Events:
    """Reposts of others, by their `account` or by their `author`."""
    reposts = stream.shared(reposts_of_others)
    return Events(reposts[whom].to_numpy(), reposts["time"].to_numpy())


def linked_reposts_by(stream: Stream) -> Events:
    """Linked reposts, by their account."""
    reposts = stream.shared(linked_reposts)
    return Events(reposts["account"].to_numpy(), reposts["time"].to_numpy())


def root_times(stream: Stream) -> Array:
    """Each post's time, or NaN for a repost."""
    return np.where(stream.is_repost, np.nan, stream.times)


def roots_by_author(stream: Stream) -> Events:
    """Root posts, by their author."""
    return Events(stream.authors, root_times(stream))


def all_roots(stream: Stream) -> Events:
    """Root posts, all under the key 0."""
    return Events(0 * stream.authors, root_times(stream))
