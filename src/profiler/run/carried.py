"""Copy columns of the input into a table of predictions or features."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.posts import COLUMNS
from profiler.corpus.truth import label_column
from profiler.errors import unknown
from profiler.read.fields import FRAME_ROWS

CLASHING = "input_"  # For a column whose name the output has too.


def fields_for(names: Iterable[str]) -> list[str]:
    """Those of the names that reading must keep, since the posts table has no such column."""
    return [name for name in names if name not in COLUMNS]


def _column(corpus: Corpus, name: str) -> pd.Series:
    if name in COLUMNS:
        return corpus.posts[name]
    if (found := label_column(corpus.labels, name)) is None:
        raise unknown("column to carry called", name, [*COLUMNS, *corpus.labels.columns.difference([FRAME_ROWS])])
    return corpus.labels[found]


def _for_authors(corpus: Corpus, column: pd.Series) -> pd.Series:
    """Each author's texts, a post to a line, or else their latest value."""
    order = corpus.posts[["created_at"]].assign(value=column).sort_values(["created_at", "value"]).index
    by_author = column.loc[order].groupby(corpus.post_authors[order])
    return (by_author.agg("\n".join) if column.name == "text" else by_author.last()).reindex(corpus.authors.index)


def carried(table: pd.DataFrame, corpus: Corpus, names: Sequence[str]) -> pd.DataFrame:
    """A table about a corpus's posts or authors, with these columns of the corpus at its end."""
    if not names:
        return table
    by_post = "post_id" in table
    units = corpus.posts if by_post else corpus.authors
    # In PAN input, one id may be two authors or two posts, in two languages.
    keys = ["post_id" if by_post else "author_id"]
    keys += ["lang"] if "lang" in table and units.duplicated(keys).any() else []
    known = units[keys].assign(row=np.arange(len(units))).drop_duplicates(keys)
    rows = table[keys].merge(known, how="left")["row"]
    columns = {}
    for name in names:
        if not (name in COLUMNS and name in table) and (name != FRAME_ROWS or (by_post and name in corpus.labels)):
            column = _column(corpus, name) if by_post else _for_authors(corpus, _column(corpus, name))
            columns[CLASHING * (name in table) + name] = column.reindex(rows).set_axis(table.index)
    return table.assign(**columns)
