"""Write a table as JSON Lines, CSV or Parquet."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.arrays import Array
from profiler.corpus.posts import TEXT
from profiler.predictions import DECIMALS
from profiler.work import in_parallel

# What a spreadsheet would run as a formula, or round or strip as a number. An apostrophe in front keeps it text.
SHIELDED = r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n]|\d{12,}$|0\d+$|\d+[eE]\d+$)"
UNSHIELD = f"^'({SHIELDED})", r"\1"  # The pattern and the replacement that take it off again.
BATCH_ROWS = 10_000


def _with_text_times(table: pd.DataFrame) -> pd.DataFrame:
    times = table.select_dtypes("datetimetz")
    return table.assign(**{name: _iso(column) for name, column in times.items()})


def _iso(times: pd.Series) -> pd.Series:
    seconds = pa.array(times.dt.tz_convert(None).dt.floor("s")).cast(pa.timestamp("s")).cast(pa.large_string())
    return seconds.to_pandas().set_axis(times.index).str.replace(" ", "T") + "Z"


def _json_objects(fields: dict[str, pa.Array]) -> pa.Array:
    """For each row, a JSON object of these values, which are JSON already. Null where any is."""
    keys = [
        pa.scalar(f"{',' if i else '{'}{json.dumps(name, ensure_ascii=False)}:", TEXT) for i, name in enumerate(fields)
    ]
    parts = [part for pair in zip(keys, fields.values(), strict=True) for part in pair]
    return pc.binary_join_element_wise(*parts, pa.scalar("}", TEXT), pa.scalar("", TEXT))


def _json_numbers(numbers: Array) -> pa.Array:
    text = pa.array(numbers, mask=~np.isfinite(numbers)).cast(TEXT)
    whole = pc.utf8_is_digit(pc.utf8_ltrim(text, "-"))  # Arrow leaves out the point that tells a reader "float".
    if not whole.true_count:
        return text
    return pc.if_else(whole, pc.binary_join_element_wise(text, pa.scalar("0", TEXT), pa.scalar(".", TEXT)), text)


@cache
def _every_score() -> tuple[Array, pa.Array]:
    scores = np.arange(10**DECIMALS + 1) / 10**DECIMALS
    return scores, _json_numbers(scores)


def _json_values(column: pd.Series) -> pa.Array:
    if column.dtype == float:
        # Most numbers are rounded scores, and looking those up is several times faster than spelling them.
        numbers, (scores, spelled) = column.to_numpy(), _every_score()
        missing = np.isnan(numbers)
        places = (np.where(missing, 0, numbers).clip(0, 1) * 10**DECIMALS).round().astype(np.int32)
        if ((scores[places] == numbers) | missing).all():
            return spelled.take(pa.array(places, mask=missing))
        return _json_numbers(numbers)
    lines = msgspec.json.Encoder().encode_lines(column.to_numpy(object, na_value=None).tolist())
    return pc.split_pattern(pa.array([lines[:-1]], pa.large_binary()).view(TEXT), "\n").flatten()


def _json_lines(table: pd.DataFrame) -> bytes:
    """In a table of predictions, `target:label` columns are gathered under `scores`."""
    fields, scores = {name: _json_values(column) for name, column in _with_text_times(table).items()}, {}
    for target in list(table) if "reason" in table else ():
        if names := [name for name in fields if name.startswith(f"{target}:")]:
            scores[target] = _json_objects(
                {name.removeprefix(f"{target}:"): fields.pop(name) for name in names}
            ).fill_null("null")
    fields |= {"scores": _json_objects(scores)} if scores else {}
    objects = _json_objects({name: values.fill_null("null") for name, values in fields.items()})
    lines = b"\n".join([*objects.view(pa.large_binary()).to_pylist(), b""])
    for character in "" if lines.isascii() else "\x85\u2028\u2029":  # Valid JSON, but many readers end a line at these.
        lines = lines.replace(character.encode(), rb"\u%04x" % ord(character))
    return lines


def write_jsonl(parts: Iterable[pd.DataFrame], path: Path) -> None:
    """A JSON object for each row. They are put together a column at a time, which is several times faster."""
    batches = (part.iloc[start : start + BATCH_ROWS] for part in parts for start in range(0, len(part), BATCH_ROWS))
    with path.open("wb") as file:
        file.writelines(in_parallel(_json_lines, batches, "Writing"))


def _shield(text: pd.Series) -> pd.Series:
    numbers = text.str.fullmatch(r"-\d{1,11}(\.\d+)?", na=False)
    return text.mask(text.str.match(SHIELDED, na=False) & ~numbers, "'" + text)


def _shielded(table: pd.DataFrame) -> pd.DataFrame:
    table = _with_text_times(table)
    for name, column in table.items():
        if column.dtype == object:
            column = column.map(
                lambda cell: cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False), "ignore"
            )
        if column.dtype in ("str", object):
            table[name] = _shield(column.astype("str"))
    return table.set_axis(_shield(pd.Series(table.columns, dtype="str")), axis=1)


def write_csv(parts: Iterable[pd.DataFrame], path: Path) -> None:
    """UTF-8 with the mark that tells Excel so. Lists are written as JSON."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        for number, part in enumerate(parts):
            _shielded(part).to_csv(file, index=False, header=not number, lineterminator="\r\n")


def write_parquet(parts: Iterable[pd.DataFrame], path: Path) -> None:
    """Columns keep their types. Empty lists do not show theirs, so all parts are looked at first."""
    import pyarrow.parquet

    schema = pa.unify_schemas([pa.Schema.from_pandas(part, False) for part in parts], promote_options="permissive")
    with pyarrow.parquet.ParquetWriter(path, schema) as file:
        for part in parts:
            file.write_table(pa.Table.from_pandas(part, schema, False))
