"""Read the objects that a table holds as text, where pandas printed a dict or a tool wrote JSON into a cell."""

import ast
import warnings
from collections.abc import Collection, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import TEXT
from profiler.read.fields import Columns
from profiler.read.tables import plain_name
from profiler.read.values import stated, to_array, without_surrogates


def with_printed_objects(columns: Columns, paths: Collection[str]) -> Columns:
    """The columns, with one such as `user` replaced by those of `paths` that lie within it, such as `user.id`."""
    holders = {plain_name(path.partition(".")[0]) for path in paths if "." in path}
    wanted, opened = set(map(plain_name, paths)), {}
    for name, column in columns.items():
        if column.type != TEXT or plain_name(name) not in holders or not _holds_objects(column):
            opened[name] = column
            continue
        distinct = pc.dictionary_encode(column)
        objects = [dict(_fields(_parsed(cell), name)) for cell in distinct.dictionary.to_pylist()]
        for path in sorted({path for each in objects for path in each}):
            if plain_name(path) in wanted:
                opened.setdefault(path, to_array([each.get(path) for each in objects]).take(distinct.indices))
    return opened


def _holds_objects(column: pa.Array) -> bool:
    objects = pc.starts_with(column, "{").true_count
    return objects > 0 and 2 * objects > len(stated(column).drop_null())


def _parsed(cell: str) -> ast.expr | None:
    """A cell's syntax, which is never run. Unlike `literal_eval`, this lets `datetime(...)` and JSON's `null` by."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(cell, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _fields(node: ast.expr | None, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            if isinstance(key, ast.Constant):
                yield from _fields(value, f"{path}.{key.value!s}")
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield path, without_surrogates(node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
    elif isinstance(node, ast.Constant):
        yield path, node.value
