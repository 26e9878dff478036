"""Write a table as JSON Lines, CSV or Parquet."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

# What a spreadsheet would run as a formula, or round or strip as a number. An apostrophe in front keeps it text.
SHIELDED = r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n]|\d{12,}$|0\d+$|\d+[eE]\d+$)"
BATCH_ROWS = 50_000


def _with_text_times(table: pd.DataFrame) -> pd.DataFrame:
    times = table.select_dtypes("datetimetz")
    return table.assign(**{name: _iso(column) for name, column in times.items()})


def _iso(times: pd.Series) -> pd.Series:
    seconds = pa.array(times.dt.tz_convert(None).dt.floor("s")).cast(pa.timestamp("s")).cast(pa.large_string())
    return seconds.to_pandas().set_axis(times.index).str.replace(" ", "T") + "Z"


def _records(table: pd.DataFrame) -> Iterator[list[dict[str, Any]]]:
    """Rows in batches. In a table of predictions, `target:label` columns are gathered under `scores`."""
    targets = (
        [name for name in table if any(other.startswith(f"{name}:") for other in table)] if "reason" in table else []
    )
    for start in range(0, len(table), BATCH_ROWS):
        batch = pa.Table.from_pandas(_with_text_times(table.iloc[start : start + BATCH_ROWS]), preserve_index=False)
        scores = {}
        for target in targets:
            names = [name for name in batch.column_names if name.startswith(f"{target}:")]
            columns = [batch[name].combine_chunks() for name in names]
            labels = [name.removeprefix(f"{target}:") for name in names]
            scores[target] = pa.StructArray.from_arrays(columns, labels, mask=columns[0].is_null())
            batch = batch.drop_columns(names)
        if scores:
            batch = batch.append_column("scores", pa.StructArray.from_arrays(scores.values(), list(scores)))
        columns = [
            column.to_pylist() if pa.types.is_nested(column.type) or column.null_count else column.to_numpy().tolist()
            for column in batch.columns
        ]
        yield [dict(zip(batch.column_names, row, strict=True)) for row in zip(*columns, strict=True)]


def write_jsonl(table: pd.DataFrame, path: Path) -> None:
    """A JSON object for each row."""
    import msgspec

    encoder = msgspec.json.Encoder()
    with path.open("wb") as file:
        for records in _records(table):
            # Valid JSON, but many readers take these for line ends.
            lines = (
                encoder.encode_lines(records)
                .replace("\u2028".encode(), rb"\u2028")
                .replace("\u2029".encode(), rb"\u2029")
            )
            file.write(lines.replace("\x85".encode(), rb"\u0085"))


def _shield(text: pd.Series) -> pd.Series:
    numbers = text.str.fullmatch(r"-\d{1,11}(\.\d+)?", na=False)
    return text.mask(text.str.match(SHIELDED, na=False) & ~numbers, "'" + text)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """UTF-8 with the mark that tells Excel so. Lists are written as JSON."""
    table = _with_text_times(table)
    for name, column in table.items():
        if column.dtype == object:
            column = column.map(
                lambda cell: cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False), "ignore"
            )
        if column.dtype in ("str", object):
            table[name] = _shield(column.astype("str"))
    header = _shield(pd.Series(table.columns, dtype="str")).tolist()
    table.to_csv(path, index=False, header=header, encoding="utf-8-sig", lineterminator="\r\n")


def write_parquet(table: pd.DataFrame, path: Path) -> None:
    """Columns keep their types."""
    table.to_parquet(path, index=False)
