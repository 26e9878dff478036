"""Cut a dump of any size into corpora of whole authors, with the same posts that reading it whole would give."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import pandas as pd
import pyarrow as pa

from profiler.corpus.posts import COLUMNS, LABEL_PREFIX, to_frame
from profiler.read.authors import account_names, name_authors, needs_names, with_author_ids
from profiler.read.duplicates import as_last_edited, collapse
from profiler.read.fields import EDIT_COLUMNS
from profiler.read.ids import with_post_ids
from profiler.read.spill import ROW, Spill
from profiler.read.values import matching_names

PARTITION_POSTS = 40_000
_REPEATED = "SELECT post_id FROM posts GROUP BY post_id HAVING count(*) > 1"
_KEY = "(author)"


def _relabelled(table: pd.DataFrame, rename: Callable[[str], str]) -> pd.DataFrame:
    labels = [name for name in table if name.startswith(LABEL_PREFIX)]
    return table.rename(columns={name: LABEL_PREFIX + rename(name.removeprefix(LABEL_PREFIX)) for name in labels})


def _indexed(table: pd.DataFrame) -> pd.DataFrame:
    named = _relabelled(table, lambda name: bytes.fromhex(name).decode())
    return named.drop(columns=ROW).set_axis(table[ROW].to_numpy(int)).sort_index()


def _stored(table: pd.DataFrame) -> pa.Table:
    named = _relabelled(table, lambda name: name.encode().hex())  # SQL ignores letter case.
    return pa.Table.from_pandas(named.assign(**{ROW: table.index}), preserve_index=False, nthreads=1)


def _keyed(table: pd.DataFrame) -> pa.Table:
    return _stored(table.assign(**{_KEY: with_author_ids(table)["author_id"]}))


def partitions(
    tables: Iterable[pd.DataFrame], spill: Spill, labels: Sequence[str] = (), every_label: bool = False
) -> Iterator[pd.DataFrame]:
    """From tidied tables, tables of whole authors in their order, indexed by place in the input.

    They have `labels`, or `every_label`.
    """
    rows, unnamed = 0, False
    for table in tables:
        unnamed |= needs_names(table)
        kept = [*COLUMNS, *EDIT_COLUMNS, *matching_names(table, [LABEL_PREFIX + name for name in labels])]
        spill.add(
            "raw",
            _stored((table if every_label else table.filter(kept)).set_axis(pd.RangeIndex(rows, rows + len(table)))),
        )
        rows += len(table)
    pairs = spill.query("SELECT DISTINCT handle, author_id FROM raw WHERE handle IS NOT NULL") if unnamed else ()
    known = [to_frame(pa.table(batch)) for batch in pairs]
    names = account_names(pd.concat(known)) if known else None
    for part in spill.parts("raw"):
        table = _indexed(to_frame(part))
        spill.add("posts", _keyed(with_post_ids(table if names is None else name_authors(table, names))))
    repeats = f'SELECT * FROM posts WHERE post_id IN ({_REPEATED}) ORDER BY post_id, "{ROW}"'
    sql = "SELECT * FROM posts"
    for table in spill.runs(repeats, "post_id", PARTITION_POSTS):
        spill.add("collapsed", _keyed(collapse(_indexed(table), labels)))
        sql = f"SELECT * FROM posts ANTI JOIN ({_REPEATED}) USING (post_id) UNION ALL BY NAME SELECT * FROM collapsed"
    for table in spill.runs(f'SELECT * FROM ({sql}) ORDER BY "{_KEY}"', _KEY, PARTITION_POSTS):
        if len(posts := as_last_edited(_indexed(table.drop(columns=_KEY)))):
            yield with_author_ids(posts)
