"""Give each post its author: by id, by handle or as a stand-in. Where there are none, suggest a column."""

import re

import pandas as pd

from profiler.corpus.posts import LABEL_PREFIX

STAND_IN_AUTHOR = "author-of-"  # Followed by the post's id.

AUTHOR_WORDS = re.compile(
    r"user|usuario|aut[ho]+r|name|speaker|account|handle|person|participant|subject|respondent|sender|poster|writer"
    r"|owner|member|profile|creator|nick|(\b|_)(from|by|who|uid|pid)(\b|_)",
    re.IGNORECASE,
)


def names_authors(posts: pd.DataFrame) -> bool:
    """Whether any post has an author or a handle that came from the input."""
    return bool(posts["handle"].count() or not posts["author_id"].dropna().str.startswith(STAND_IN_AUTHOR).all())


def likely_author_columns(labels: pd.DataFrame) -> list[str]:
    """The columns whose names suggest an author, or failing that those with many short values that repeat."""
    labels = labels.rename(columns=lambda name: name.removeprefix(LABEL_PREFIX))
    return [name for name in labels if AUTHOR_WORDS.search(name)] or [
        name for name, cells in labels.items() if 10 < cells.nunique() < cells.count() and cells.str.len().max() < 65
    ]


def needs_names(table: pd.DataFrame) -> bool:
    """Whether some account is named by its handle alone."""
    return bool(table["author_id"].hasnans or not table["repost_of_author"].dropna().str.isdigit().all())


def account_names(table: pd.DataFrame) -> pd.Series:
    """For each handle in lower case: its id from some row, or else the handle in one spelling."""
    known = table[["handle", "author_id"]].dropna(subset="handle").drop_duplicates()
    known = known.assign(key=known["handle"].str.lower())
    ids = known.dropna().drop_duplicates(["key", "author_id"])
    ids = ids.drop_duplicates("key", keep=False).set_index("key")["author_id"]  # A handle can change hands.
    return ids.combine_first(known.sort_values("handle").drop_duplicates("key").set_index("key")["handle"])


def name_authors(table: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    """With these names for the accounts that a row gives only as a handle."""
    authors, originals = table["author_id"], table["repost_of_author"]
    if authors.hasnans:
        authors = authors.fillna(table["handle"].str.lower().map(names).astype("str"))
    handles = originals[originals.notna() & ~originals.str.isdigit()]
    named = handles.str.lower().map(names).astype("str").reindex(table.index)
    return table.assign(author_id=authors, repost_of_author=named.fillna(originals))


def with_author_ids(table: pd.DataFrame) -> pd.DataFrame:
    """With a stand-in author for each post that has none."""
    if not table["author_id"].hasnans:
        return table
    return table.assign(author_id=table["author_id"].fillna(STAND_IN_AUTHOR + table["post_id"]))
