"""Write a table as JSON Lines."""

import json
from collections.abc import Iterable
from pathlib import Path

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import TEXT
from profiler.support.parallel import in_parallel
from profiler.write.cells import batches, numbers_as_text, with_text_times


def _json_objects(fields: dict[str, pa.Array]) -> pa.Array:
    """For each row, a JSON object of these values, which are JSON already. Null where any is."""
    keys = [
        pa.scalar(f"{',' if i else '{'}{json.dumps(name, ensure_ascii=False)}:", TEXT) for i, name in enumerate(fields)
    ]
    parts = [part for pair in zip(keys, fields.values(), strict=True) for part in pair]
    return pc.binary_join_element_wise(*parts, pa.scalar("}", TEXT), pa.scalar("", TEXT))


def _json_values(column: pd.Series) -> pa.Array:
    if column.dtype == float:
        return numbers_as_text(column)
    lines = msgspec.json.Encoder().encode_lines(column.to_numpy(object, na_value=None).tolist())
    return pc.split_pattern(pa.array([lines[:-1]], pa.large_binary()).view(TEXT), "\n").flatten()


def _json_lines(table: pd.DataFrame) -> bytes:
    """In a table of predictions, `target:label` columns are gathered under `scores`."""
    fields, scores = {name: _json_values(column) for name, column in with_text_times(table).items()}, {}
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
    with path.open("wb") as file:
        file.writelines(in_parallel(_json_lines, batches(parts), "Writing"))
