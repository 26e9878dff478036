"""Turn cells, as formats and spreadsheets spell them, into typed columns."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import TEXT

_NOTHING = ("", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>", "\\n")
_YES = ("1", "1.0", "true", "t", "yes", "y", "verdadero", "wahr", "vrai")
_MONGO_WRAPPERS = ("$numberLong", "$numberInt", "$numberDouble", "$numberDecimal", "$date", "$oid", "$symbol")
_SURROGATE = re.compile("[\ud800-\udfff]")


def without_surrogates(text: str) -> str:
    """Half an emoji, which Python's strings allow and UTF-8 does not, becomes the replacement character."""
    return _SURROGATE.sub("\ufffd", text)


def to_array(values: Sequence[Any]) -> pa.Array:
    """Python values as a column: of their own type if they have one in common, and otherwise as text."""
    with suppress(pa.ArrowTypeError):
        return pa.array(values, TEXT)
    kinds = set(map(type, values)) - {type(None)}
    if kinds in ({int}, {bool}):
        with suppress(OverflowError):
            return pa.array(values, pa.int64() if kinds == {int} else pa.bool_())
    return pa.array(list(map(cell_text, values)), TEXT)


def to_arrow(batch: pd.DataFrame | pa.Table) -> pa.Table:
    """A table in Arrow, whatever Python values its columns hold. A dict's keys become columns such as `user.id`."""
    if isinstance(batch, pa.Table):
        return batch
    columns: dict[str, pa.Array] = {}
    for name, column in batch.items():
        if column.dtype == object:
            cells = column.where(column.notna(), None)
            if any(isinstance(cell, dict) for cell in cells):
                inner = pd.DataFrame([cell if isinstance(cell, dict) else {} for cell in cells], dtype=object)
                nested = to_arrow(inner.add_prefix(f"{name}."))
                columns |= dict(zip(nested.column_names, nested.columns, strict=True))
            columns[str(name)] = to_array([without_surrogates(c) if isinstance(c, str) else c for c in cells])
        else:
            columns[str(name)] = pa.array(column)
    return pa.table(columns)


def cell_text(value: Any) -> str | None:
    """One value as text, and None for a list or an object other than MongoDB's wrappers.

    A float too large to be exact keeps its exponent, so that it is not taken for an id.
    """
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else f"{value:.16e}" if abs(value) >= 1e15 else repr(value).removesuffix(".0")
    if isinstance(value, dict) and len(value) == 1 and not value.keys().isdisjoint(_MONGO_WRAPPERS):
        return cell_text(*value.values())
    if isinstance(value, list | dict | np.ndarray | msgspec.Struct):
        return None
    if isinstance(value, bool):
        return str(value).lower()
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def as_text(column: pa.Array) -> pa.Array:
    """Any column as text."""
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if pa.types.is_floating(kind) or pa.types.is_nested(kind) or kind in (pa.binary(), pa.large_binary()):
        return pa.array(list(map(cell_text, column.to_pylist())), TEXT)
    return column.cast(TEXT)


def captured(text: pa.Array, pattern: str) -> pa.Array:
    """What the pattern's one named group matches in each text, or null."""
    return pc.struct_field(pc.extract_regex(text, pattern), 0)


def concatenated(*parts: pa.Array | str) -> pa.Array:
    """The parts of each row joined into one text. Null where any part is."""
    texts = [pa.scalar(part, TEXT) if isinstance(part, str) else part for part in (*parts, "")]
    return pc.binary_join_element_wise(*texts)


def among(text: pa.Array, *values: str) -> pa.Array:
    """A mask of the texts that are one of `values`."""
    return pc.is_in(text, pa.array(values, TEXT))


def null_where(column: pa.Array, mask: pa.Array) -> pa.Array:
    """The column, with null where the mask is true."""
    return pc.if_else(mask.fill_null(False), pa.scalar(None, column.type), column) if pc.any(mask).as_py() else column


def trimmed(column: pa.Array) -> pa.Array:
    """Text without its outer spaces, and null if nothing is left."""
    column = as_text(column)
    stored = np.frombuffer(column.buffers()[2] or b"", np.uint8)
    if len(stored) and (stored.min() <= 32 or stored.max() > 127):  # Ids have no spaces, and this look is no copy.
        column = pc.utf8_trim_whitespace(column)
    return null_where(column, pc.equal(pc.binary_length(column), 0))


def stated(column: pa.Array) -> pa.Array:
    """Trimmed text, and null where it is one of the words that tools write for a missing value."""
    column = trimmed(column)
    if column.null_count == len(column) or pc.min(pc.binary_length(column)).as_py() > 4:
        return column
    return null_where(column, among(pc.ascii_lower(column), *_NOTHING))


def flags(column: pa.Array) -> pa.Array:
    """True where a cell says yes."""
    return column if column.type == pa.bool_() else among(pc.ascii_lower(trimmed(column)), *_YES)


def counts(column: pa.Array) -> pa.Array:
    """Whole numbers, also from `1,234`, `1 234`, `12.0` and `1.2K`. Anything else is null."""
    if pa.types.is_integer(column.type):
        return null_where(column, pc.less(column, 0)).cast(pa.int64(), safe=False)
    text = pc.ascii_lower(trimmed(column))
    grouped = pc.match_substring_regex(text, r"^\d{1,3}([,.' \x{a0}\x{202f}]\d{3})+([.,]0{1,2})?$")
    text = pc.if_else(grouped, pc.replace_substring_regex(text, r"[.,]0{1,2}$|\D", ""), text)
    parts = pc.extract_regex(
        pc.replace_substring(text, ",", "."), r"^\+?(?P<number>\d{1,12}(?:\.\d+)?(?:e\+?0?\d)?) ?(?P<unit>[km]?)$"
    )
    number, unit = parts.flatten()
    scale = pc.if_else(among(unit, "m"), 1e6, pc.if_else(among(unit, "k"), 1e3, 1.0))
    return pc.round(pc.multiply(number.cast(pa.float64()), scale)).cast(pa.int64(), safe=False)


def joined(tables: Sequence[pa.Table]) -> dict[str, pa.Array]:
    """The tables' columns end to end, with null where one lacks a column. One whose type differs becomes text."""
    kinds = defaultdict[str, set[pa.DataType]](set)
    for field in (field for table in tables for field in table.schema):
        kinds[field.name].add(field.type)
    for name in [name for name in kinds if len(kinds[name]) > 1]:
        tables = [_with_text(table, name) if name in table.column_names else table for table in tables]
    whole = pa.concat_tables(tables, promote_options="default") if tables else pa.table({})
    return {name: column.combine_chunks() for name, column in zip(whole.column_names, whole.columns, strict=True)}


def _with_text(table: pa.Table, name: str) -> pa.Table:
    return table.set_column(table.column_names.index(name), name, as_text(table[name].combine_chunks()))


def matching_names(names: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """The names that are one of `patterns`, or match one as `--target` does: with `*`, in any letter case."""
    return [name for name in names if any(name == each or fnmatch(name.lower(), each.lower()) for each in patterns)]
