"""Link each repost to its original."""

import numpy as np
import pandas as pd

from profiler.support.arrays import Array

# A repost that was cut short is matched on this many letters and digits, the most that it has.
PREFIXES = (80, 40, 20)
_NOT_WORDING = r"\S+://\S+|[^\pL\pN]+"


def originals(posts: pd.DataFrame, authors: Array, reposted_authors: Array) -> Array:
    """For each row of a posts table in order of time, the row of the post that it reposts, or -1.

    The link is by id. A repost without one goes to the latest earlier post with its author and its wording.
    """
    is_repost, ids = posts["is_repost"].to_numpy(), posts["post_id"].drop_duplicates()
    found = np.full(len(posts), -1)
    named = posts["repost_of_id"].dropna()
    if len(named):
        found[named.index] = np.append(ids.index, -1)[pd.Index(ids).get_indexer(named)]
    unnamed = np.flatnonzero(is_repost & posts["repost_of_id"].isna().to_numpy() & (reposted_authors >= 0))
    if len(unnamed):
        roots = np.flatnonzero(~is_repost & np.isin(authors, reposted_authors[unnamed]))
        found[unnamed] = _by_wording(
            _worded(posts, unnamed, reposted_authors).assign(cut=posts["truncated"].to_numpy()[unnamed]),
            _worded(posts, roots, authors).assign(original=roots),
        )
    found = np.where((found >= 0) & is_repost[found], found[found], found)  # A repost of a repost.
    return np.where((found >= 0) & ~is_repost[found], found, -1)


def _worded(posts: pd.DataFrame, rows: Array, authors: Array) -> pd.DataFrame:
    wording = posts["text"].take(rows).str.lower().str.replace(_NOT_WORDING, "", regex=True)
    at = posts["created_at"].take(rows).fillna(pd.Timestamp("9999", tz="UTC"))
    return pd.DataFrame({"at": at.array, "author": authors[rows], "wording": wording.array})


def _by_wording(reposts: pd.DataFrame, roots: pd.DataFrame) -> Array:
    found, lengths = np.full(len(reposts), -1), reposts["wording"].str.len()
    usable = np.select([~reposts["cut"], *(lengths >= size for size in PREFIXES)], [0, *PREFIXES], 0)
    for size in (0, *PREFIXES):
        asked = reposts[(found < 0) & (lengths > 0) & ((usable == size) | (size == 0))]
        if asked.empty or roots.empty:
            continue
        sides = [side.assign(wording=side["wording"].str[: size or None]) for side in (asked, roots)]
        found[asked.index] = pd.merge_asof(*sides, on="at", by=["author", "wording"])["original"].fillna(-1)
    return found
