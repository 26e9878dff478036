"""Load a table of predictions, from any of the formats that `run` writes."""

import json
from collections.abc import Collection
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.json

from profiler.errors import ProfilerError
from profiler.readers.sources import Source
from profiler.writers.tables import UNSHIELD

BLOCK_BYTES = 4 * 2**20  # Also the longest line.


def load_table(source: Source, texts: Collection[str] = ()) -> pd.DataFrame:
    """The table, with a `target:label` column for each score. The columns `texts` are never taken for dates."""
    try:
        if source.suffix == ".jsonl":
            return _json_lines(source, texts)
        with source.open() as stream:
            if source.suffix == ".parquet":
                return pd.read_parquet(pa.BufferReader(stream.read()))
            table = pd.read_csv(stream, dtype="str", keep_default_na=False, na_values=[""])
            return table.apply(lambda column: column.str.replace(*UNSHIELD, regex=True))
    except (ValueError, AttributeError, TypeError) as error:
        raise ProfilerError(f"{source.name} is not a table of predictions ({error}). Write the run again.") from None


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
