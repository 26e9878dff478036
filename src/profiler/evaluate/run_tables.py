"""Load a table of predictions, from any of the formats that `run` writes."""

import json
import re
from collections.abc import Collection
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from profiler.errors import ProfilerError
from profiler.read.ids import ID_COLUMNS
from profiler.read.sources import Source
from profiler.read.tables import plain_name, table_columns
from profiler.read.values import joined, trimmed
from profiler.support.shielding import UNSHIELD

BLOCK_BYTES = 4 * 2**20  # Also the longest line.


def load_table(source: Source, names: Collection[str] = (), texts: Collection[str] = ()) -> pd.DataFrame:
    """The table, with a `target:label` column for each score.

    A CSV may spell `names` as a spreadsheet's user would. In JSON, the columns `texts` are never taken for dates.
    """
    try:
        if source.suffix == ".jsonl":
            return _json_lines(source, texts)
        if source.suffix in (".csv", ".xlsx"):
            return _delimited(source, ["post_id", "author_id", "reason", *names])
        with source.open() as stream:
            return pd.read_parquet(pa.BufferReader(stream.read()))
    except (ValueError, AttributeError, TypeError) as error:
        raise ProfilerError(f"{source.name} is not a table of predictions ({error}). Write the run again.") from None


def _delimited(source: Source, names: Collection[str]) -> pd.DataFrame:
    spellings = {plain_name(name): name for name in names}
    batches = [pa.table(columns) for columns, _ in table_columns(source, spellings, bool)]
    table = {}
    for written, cells in joined(batches).items():
        name = re.sub(*UNSHIELD, written)
        name = name if name in names or ":" in name else spellings.get(plain_name(name), name)
        cells = pc.replace_substring_regex(trimmed(cells), *UNSHIELD)
        table[name] = pc.replace_substring_regex(cells, r"^(\d+)\.0$", r"\1") if name in ID_COLUMNS else cells
    return pa.table(table).to_pandas()


def _first_row(stream: IO[bytes]) -> dict[str, object]:
    return json.loads(next(filter(bytes.strip, stream), b"{}"))


def _json_lines(source: Source, texts: Collection[str]) -> pd.DataFrame:
    with source.open() as stream:
        first = _first_row(stream)
    # Other programs may write ids and labels as numbers.
    schema = pa.schema([(name, pa.string()) for name in texts if isinstance(first.get(name, 0), str | None)])
    with source.open() as stream:
        table = pyarrow.json.read_json(
            stream, pyarrow.json.ReadOptions(block_size=BLOCK_BYTES), pyarrow.json.ParseOptions(schema)
        )
    columns: dict[str, object] = {}
    for name in dict.fromkeys([*first, *table.column_names]):
        if name == "scores":
            for target, scores in _fields(table[name]).items():
                columns |= {f"{target}:{label}": each.to_pandas() for label, each in _fields(scores).items()}
        elif name != "explanation":
            exact = pa.types.is_list(table[name].type) or pa.types.is_integer(table[name].type)
            columns[name] = pd.Series(table[name].to_pylist(), dtype=object) if exact else table[name].to_pandas()
    return pd.DataFrame(columns, copy=False)


def _fields(column: pa.ChunkedArray) -> dict[str, pa.ChunkedArray]:
    """A column of objects as a column for each key."""
    if pa.types.is_null(column.type):
        return {}
    return dict(zip([each.name for each in column.type], column.flatten(), strict=True))
