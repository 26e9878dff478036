"""Write a table as JSON Lines."""

import json
from collections.abc import Iterable
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import TEXT, whole_array
from profiler.read.values import concatenated
from profiler.support.parallel import in_parallel
from profiler.write.cells import batches, numbers_as_text, stored_bytes, with_text_times

Parts = list[pa.Array | str]  # Joined, they are a JSON value for each row.


def _is_plain(cells: pa.Array) -> bool:
    """Whether texts are ASCII with nothing to escape, as ids and labels are."""
    data = np.asarray(stored_bytes(cells))
    return not ((data < 32) | (data > 127) | (data == ord('"')) | (data == ord("\\"))).any()


def _json_objects(fields: dict[str, Parts]) -> Parts:
    keys = [f"{',' if i else '{'}{json.dumps(name, ensure_ascii=False)}:" for i, name in enumerate(fields)]
    return [*(part for key, value in zip(keys, fields.values(), strict=True) for part in (key, *value)), "}"]


def _json_values(column: pd.Series) -> pa.Array:
    if column.dtype == float:
        return numbers_as_text(column)
    if column.dtype == "str" and _is_plain(cells := whole_array(column)):
        return concatenated('"', cells, '"')
    lines = msgspec.json.Encoder().encode_lines(column.to_numpy(object, na_value=None).tolist())
    for character in "" if lines.isascii() else "\x85\u2028\u2029":  # Valid JSON, but many readers end a line at these.
        lines = lines.replace(character.encode(), rb"\u%04x" % ord(character))
    return pc.split_pattern(pa.array([lines[:-1]], pa.large_binary()).view(TEXT), "\n").flatten()


def _json_lines(table: pd.DataFrame) -> memoryview:
    """In a table of predictions, `target:label` columns are gathered under `scores`. Those with a null are null."""
    values, scores = {name: _json_values(column) for name, column in with_text_times(table).items()}, {}
    for target in list(table) if "reason" in table else ():
        if names := [name for name in values if name.startswith(f"{target}:")]:
            labels = _json_objects({name.removeprefix(f"{target}:"): [values.pop(name)] for name in names})
            scores[target] = [concatenated(*labels).fill_null("null")]
    fields = {name: [each.fill_null("null")] for name, each in values.items()}
    fields |= {"scores": _json_objects(scores)} if scores else {}
    return stored_bytes(concatenated(*_json_objects(fields), "\n"))


def write_jsonl(parts: Iterable[pd.DataFrame], path: Path) -> None:
    """A JSON object for each row. They are put together a column at a time, which is several times faster."""
    with path.open("wb") as file:
        file.writelines(in_parallel(_json_lines, batches(parts), "Writing"))
