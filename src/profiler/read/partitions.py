"""Cut a dump of any size into corpora of whole authors, with the same posts that reading it whole would give."""

from collections.abc import Iterable, Iterator

import pandas as pd
import pyarrow as pa

from profiler.corpus.posts import COLUMNS, to_frame
from profiler.read.merge import Files, account_names, collapse, filled, name_authors, needs_names
from profiler.read.spill import ROW, Spill

PARTITION_POSTS = 40_000
_KEY = "(author)"
_REPEATED = "SELECT post_id FROM posts WHERE post_id IS NOT NULL GROUP BY post_id HAVING count(*) > 1"


def _placed(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns=ROW).set_axis(table[ROW].to_numpy(int)).sort_index()


def partitions(tables: Iterable[tuple[str, pd.DataFrame]], spill: Spill) -> Iterator[pd.DataFrame]:
    """From tidied tables by file name, tables of whole authors in their order, indexed by place in the input."""
    files, unnamed = Files(), False
    for name, table in tables:
        table = table[list(COLUMNS)].assign(**{ROW: files.add(name, len(table))})
        unnamed |= needs_names(table)
        spill.add("raw", pa.Table.from_pandas(table, preserve_index=False, nthreads=1))
    pairs = spill.query("SELECT DISTINCT handle, author_id FROM raw WHERE handle IS NOT NULL") if unnamed else ()
    known = [to_frame(pa.table(batch)) for batch in pairs]
    names = account_names(pd.concat(known)) if known else None

    def keyed(table: pd.DataFrame) -> pa.Table:
        table = table.assign(**{_KEY: filled(table, files)["author_id"], ROW: table.index})
        return pa.Table.from_pandas(table, preserve_index=False, nthreads=1)

    for part in spill.parts("raw"):
        table = to_frame(part).pipe(_placed)
        spill.add("posts", keyed(table if names is None else name_authors(table, names)))
    repeats = f'SELECT * FROM posts WHERE post_id IN ({_REPEATED}) ORDER BY post_id, "{ROW}"'
    sql = "SELECT * FROM posts"
    for table in spill.runs(repeats, "post_id", PARTITION_POSTS):
        spill.add("collapsed", keyed(collapse(table.pipe(_placed), ())))
        sql = f"SELECT * FROM posts ANTI JOIN ({_REPEATED}) USING (post_id) UNION ALL BY NAME SELECT * FROM collapsed"
    for table in spill.runs(f'SELECT * FROM ({sql}) ORDER BY "{_KEY}"', _KEY, PARTITION_POSTS):
        yield filled(collapse(table.drop(columns=_KEY).pipe(_placed), ()), files)
