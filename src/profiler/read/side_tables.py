"""Read the small tables that go with a dump, such as follow edges and events."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa

from profiler.errors import ProfilerError, listed
from profiler.read.ids import exact_ids, mark_rounded
from profiler.read.sources import Reading, Source, find_sources
from profiler.read.tables import find_column, plain_name, table_columns
from profiler.read.times import read_times
from profiler.read.values import trimmed
from profiler.support.given_tables import as_path


def one_source(path: str | Path | pd.DataFrame, reading: Reading) -> Source:
    """The single file at a path."""
    sources = find_sources(Path(as_path(path)), reading)
    if len(sources) != 1:
        raise ProfilerError(f"{path} holds {len(sources)} files. Give one.")
    return sources[0]


def side_table(source: Source, names: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """The columns `names`, each under any of its spellings, with the lines as the index.

    One that ends in `_id` holds exact ids, and `date` UTC times. A row without a value in each is skipped.
    """
    batches = []
    expected = {plain_name(spelling) for spellings in names.values() for spelling in spellings}
    for columns, lines in table_columns(source, expected, lambda header: bool(find_column(header, expected))):
        found = {}
        for name, spellings in names.items():
            if (theirs := find_column(columns, spellings)) is None:
                needed = " and ".join(names)
                raise ProfilerError(f"{source.name} needs the columns {needed}. It has: {listed(columns, 9)}.")
            column = columns[theirs]
            if name == "date":
                found[name] = read_times(column, source.reading.date_order, source.name)
            else:
                found[name] = exact_ids(mark_rounded(column))[0] if name.endswith("_id") else trimmed(column)
        batches.append(pa.table(found).to_pandas().set_axis(lines))
    table = pd.concat(batches) if batches else pd.DataFrame(columns=list(names), dtype="str")
    for line in table.index[table.isna().any(axis=1)]:
        source.skip(int(line), f"its {' or '.join(names)} is missing, unreadable or rounded")
    return table.dropna()


def read_table(
    path: str | Path | pd.DataFrame, names: Mapping[str, Sequence[str]], date_order: str | None = None
) -> pd.DataFrame:
    """Some columns of a user's table, read as carefully as posts are. `names` gives each one's possible spellings.

    A column whose name ends in `_id` holds exact ids, and one called `date` UTC times. Bad rows are reported.

    >>> pd.DataFrame({"User": ["ann"], "Day": ["14/02/2023"]}).to_csv("days.csv", index=False)
    >>> profiler.read_table("days.csv", {"author_id": ["user"], "date": ["day"]}).astype(str).to_numpy().tolist()
    [['ann', '2023-02-14 00:00:00+00:00']]
    """
    reading = Reading(date_order=date_order)
    table = side_table(one_source(path, reading), names)
    reading.skips.report()
    return table
