"""Join the posts tables of a dump's files into one corpus, where every post is there once and has ids."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.languages import author_languages
from profiler.corpus.posts import COLUMNS
from profiler.errors import counted, listed
from profiler.readers.mapped import LABEL_PREFIX

logger = logging.getLogger(__name__)

_PLATFORM_ID = 15  # Characters.


def merge(tables: dict[str, pd.DataFrame], labels: Sequence[str]) -> tuple[Corpus, int]:
    """The corpus of tidied tables by file name, and the number of duplicates that were collapsed.

    Where copies of a post disagree on one of `labels`, it is left without.
    """
    table = pd.concat(tables.values(), ignore_index=True)
    stand_ins = None
    if table["post_id"].hasnans:
        prefixes = np.repeat(
            [f"{name}:" if len(tables) > 1 else "" for name in tables], [len(t) for t in tables.values()]
        )
        numbers = pd.Series(np.concatenate([np.arange(1, len(t) + 1) for t in tables.values()])).astype("str")
        stand_ins = pd.Series(prefixes, dtype="str") + "row-" + numbers
    _name_authors(table)
    size, table = len(table), _collapse(table, labels)
    if stand_ins is not None:
        table["post_id"] = table["post_id"].fillna(stand_ins)
    if table["author_id"].hasnans:
        table["author_id"] = table["author_id"].fillna("author-of-" + table["post_id"])
    table = table.reset_index(drop=True)
    others = table.drop(columns=list(COLUMNS)).rename(columns=lambda name: name.removeprefix(LABEL_PREFIX))
    posts = table[list(COLUMNS)]
    post_authors, ids = pd.factorize(posts["author_id"], sort=True)
    authors = pd.DataFrame({"author_id": ids, "lang": author_languages(posts, post_authors, len(ids)), "reason": None})
    return Corpus(posts, authors, post_authors, others), size - len(table)


def _name_authors(table: pd.DataFrame) -> None:
    """Where a row has only a handle, take that handle's id from other rows, or else the handle in one spelling."""
    if not table["author_id"].hasnans and table["repost_of_author"].dropna().str.isdigit().all():
        return
    known = table[["handle", "author_id"]].dropna(subset="handle").drop_duplicates()
    known = known.assign(key=known["handle"].str.lower())
    ids = known.dropna().drop_duplicates(["key", "author_id"])
    ids = ids.drop_duplicates("key", keep=False).set_index("key")["author_id"]  # A handle can change hands.
    names = ids.combine_first(known.sort_values("handle").drop_duplicates("key").set_index("key")["handle"])
    if table["author_id"].hasnans:
        table["author_id"] = table["author_id"].fillna(table["handle"].str.lower().map(names).astype("str"))
    originals = table["repost_of_author"].dropna()
    if len(originals := originals[~originals.str.isdigit()]):
        table.loc[originals.index, "repost_of_author"] = (
            originals.str.lower().map(names).astype("str").fillna(originals)
        )


def _collapse(table: pd.DataFrame, labels: Sequence[str]) -> pd.DataFrame:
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
