"""Join the posts tables of a dump's files into one corpus, where every post is there once and has ids."""

import logging
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from profiler.corpus.corpus import Corpus
from profiler.corpus.languages import author_languages
from profiler.corpus.posts import COLUMNS, LABEL_PREFIX
from profiler.errors import counted, listed
from profiler.support.arrays import Array

logger = logging.getLogger(__name__)

_PLATFORM_ID = 15  # Characters.


class Files:
    """Which file each row of a dump came from."""

    def __init__(self) -> None:
        self.starts: dict[str, int] = {}
        self.rows = 0

    def add(self, name: str, size: int) -> Array:
        """Note a file's next rows, and give their places in the dump."""
        self.starts.setdefault(name, self.rows)
        self.rows += size
        return np.arange(self.rows - size, self.rows)

    def stand_ins(self, rows: pd.Index) -> pd.Series:
        """Ids for the posts at these places, from their files and their numbers there."""
        starts = np.array(list(self.starts.values()))
        files = np.searchsorted(starts, rows, "right") - 1
        prefixes = pd.array([f"{name}:row-" if len(starts) > 1 else "row-" for name in self.starts], "str")
        return pd.Series(prefixes[files], rows) + pd.Series(rows - starts[files] + 1, rows).astype("str")


def merge(tables: Iterable[tuple[str, pd.DataFrame]], labels: Sequence[str]) -> tuple[Corpus, int]:
    """The corpus of tidied tables by file name, and the number of duplicates that were collapsed.

    Where copies of a post disagree on one of `labels`, it is left without.
    """
    files = Files()
    table = pd.concat([table.set_axis(files.add(name, len(table))) for name, table in tables]).reset_index(drop=True)
    for name in table.select_dtypes("str"):
        if isinstance(column := pa.array(table[name]), pa.ChunkedArray):
            table[name] = column.combine_chunks().to_pandas()  # Arrow would join the chunks again for each `take`.
    if needs_names(table):
        table = name_authors(table, account_names(table))
    table = filled(collapse(table, labels), files)
    return corpus_of(table), files.rows - len(table)


def filled(table: pd.DataFrame, files: Files) -> pd.DataFrame:
    """With made-up ids for the posts and the authors that have none. The index is the rows' places in the dump."""
    if table["post_id"].hasnans:
        table = table.assign(post_id=table["post_id"].fillna(files.stand_ins(table.index)))
    if table["author_id"].hasnans:
        table = table.assign(author_id=table["author_id"].fillna("author-of-" + table["post_id"]))
    return table


def corpus_of(table: pd.DataFrame) -> Corpus:
    """The corpus of a table in which every post is there once and has ids."""
    table = table.reset_index(drop=True)
    others = table.drop(columns=list(COLUMNS)).rename(columns=lambda name: name.removeprefix(LABEL_PREFIX))
    posts = table[list(COLUMNS)]
    post_authors, ids = pd.factorize(posts["author_id"], sort=True)
    authors = pd.DataFrame({"author_id": ids, "lang": author_languages(posts, post_authors, len(ids)), "reason": None})
    return Corpus(posts, authors, post_authors, others)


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


def collapse(table: pd.DataFrame, labels: Sequence[str]) -> pd.DataFrame:
    """One row for a post that was seen twice: the fullest copy. Different posts that share an id both stay."""
    unnamed = table[table["post_id"].isna() & table["created_at"].notna() & table["author_id"].notna()]
    dropped = unnamed.index[unnamed.duplicated(["author_id", "created_at", "text"])]
    if table["post_id"].nunique() == table["post_id"].count():
        return table.drop(dropped) if len(dropped) else table
    repeated = table[table["post_id"].duplicated(keep=False) & table["post_id"].notna()]
    ranked = repeated.assign(length=repeated["text"].str.len())
    ranked = ranked.sort_values(["length", "repost_count", "followers", "text"], ascending=False)
    # A platform's long id names one post, however each copy spells its text. A table's own 1, 2, 3 may start again.
    unique = (ranked["post_id"].str.len() >= _PLATFORM_ID) & ~ranked["post_id"].str.endswith("00")
    copies = ranked.groupby(["post_id", "author_id", ranked["text"].mask(unique, "")], dropna=False, sort=False)
    disputes = {}
    for name in table.columns.intersection([LABEL_PREFIX + label for label in labels]):
        if (disputed := copies[name].transform("nunique") > 1).any():
            logger.warning(
                "Copies of post %s disagree on %s, so it has none.",
                listed(ranked["post_id"][disputed].unique()),
                name.removeprefix(LABEL_PREFIX),
            )
            disputes[name] = ranked.index[disputed]
    fullest = copies[list(table.columns)].transform("first").loc[~copies.cumcount().astype(bool)]
    for name, rows in disputes.items():
        fullest[name] = fullest[name].mask(fullest.index.isin(rows))
    place = pd.Series(ranked.index, ranked.index).groupby(copies.ngroup()).transform("min")[fullest.index]
    fullest = fullest.set_axis(place.to_numpy()).sort_index()
    clashes = fullest.groupby("post_id").cumcount()
    if clashes.any():
        logger.warning(
            "%s had the id of a different post, and got a suffix such as ~2.", counted(int((clashes > 0).sum()), "post")
        )
        fullest["post_id"] = fullest["post_id"].where(
            clashes == 0, fullest["post_id"] + "~" + (clashes + 1).astype("str")
        )
    return pd.concat([table.drop(dropped.union(repeated.index)), fullest]).sort_index()
