"""Turn cells, as formats and spreadsheets spell them, into typed columns."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import TEXT

_NOTHING = pa.array(["", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>", "\\n"], TEXT)
_YES = pa.array(["1", "1.0", "true", "t", "yes", "y", "verdadero", "wahr", "vrai"], TEXT)
_SURROGATE = re.compile("[\ud800-\udfff]")
_SCALE = {"": 1, "k": 1e3, "m": 1e6}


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


def cell_text(value: Any) -> str | None:
    """One value as text, and None for a list or an object.

    A float too large to be exact keeps its exponent, so that it is not taken for an id.
    """
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else f"{value:.16e}" if abs(value) >= 1e15 else repr(value).removesuffix(".0")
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
    return null_where(column, pc.is_in(pc.ascii_lower(column), _NOTHING))


def flags(column: pa.Array) -> pa.Array:
    """True where a cell says yes."""
    return column if column.type == pa.bool_() else pc.is_in(pc.ascii_lower(trimmed(column)), _YES)


def counts(column: pa.Array) -> pa.Array:
    """Whole numbers, also from `1,234`, `1 234`, `12.0` and `1.2K`. Anything else is null."""
    if pa.types.is_integer(column.type):
        return column.cast(pa.int64(), safe=False)
    text = pc.ascii_lower(trimmed(column))
    grouped = pc.match_substring_regex(text, r"^\d{1,3}([,.' \x{a0}\x{202f}]\d{3})+([.,]0{1,2})?$")
    text = pc.if_else(grouped, pc.replace_substring_regex(text, r"[.,]0{1,2}$|\D", ""), text)
    parts = pc.extract_regex(
        pc.replace_substring(text, ",", "."), r"^\+?(?P<number>\d{1,12}(?:\.\d+)?(?:e\+?0?\d)?) ?(?P<unit>[km]?)$"
    )
    scale = pa.array(list(_SCALE.values())).take(
        pc.index_in(pc.struct_field(parts, "unit"), pa.array(list(_SCALE), TEXT))
    )
    return pc.round(pc.multiply(pc.struct_field(parts, "number").cast(pa.float64()), scale)).cast(
        pa.int64(), safe=False
    )


def joined(tables: Sequence[pa.Table]) -> dict[str, pa.Array]:
    """The tables' columns end to end, with null where one lacks a column. One whose type differs becomes text."""
    columns = {}
    held = [dict(zip(table.column_names, table.columns, strict=True)) for table in tables]
    for name in dict.fromkeys(name for each in held for name in each):
        kinds = {each[name].type for each in held if name in each}
        kind = TEXT if len(kinds) > 1 else kinds.pop()
        chunks = [
            chunk
            for each, table in zip(held, tables, strict=True)
            for chunk in (each[name].chunks if name in each else [pa.nulls(len(table), kind)])
        ]
        columns[name] = pa.concat_arrays([chunk if chunk.type == kind else as_text(chunk) for chunk in chunks])
    return columns


def matching_names(names: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """The names that are one of `patterns`, or match one as `--target` does: with `*`, in any letter case."""
    return [name for name in names if any(name == each or fnmatch(name.lower(), each.lower()) for each in patterns)]
