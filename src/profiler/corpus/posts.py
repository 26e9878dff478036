"""The posts table: its columns, and the rules that make a post the same in every format."""

from collections.abc import Callable, Mapping
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.support.arrays import Array, utf8_of

TEXT, TIME = pa.large_string(), pa.timestamp("us", "UTC")
COLUMNS: dict[str, pa.DataType] = {
    "post_id": TEXT,
    "author_id": TEXT,
    "handle": TEXT,
    "created_at": TIME,
    "text": TEXT,
    "lang": TEXT,
    "is_repost": pa.bool_(),
    "repost_of_id": TEXT,
    "repost_of_author": TEXT,
    "reply_to_id": TEXT,
    "quote_of_id": TEXT,
    "truncated": pa.bool_(),
    "followers": pa.int64(),
    "author_created_at": TIME,
    "repost_count": pa.int64(),
}
LABEL_PREFIX = "label:"  # While reading, keeps a label column apart from the names that formats and the core use.

# It never goes back, which would make capturing far slower. So it takes some starts that mark no repost.
_REPOSTED = r"^(?P<start> ?(?:RT|rt) @)(?P<handle>[\w.@-]*)(?P<end>: ?|\s|)"
_BLOCK = 2**19
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}  # The ampersand last, so that `&amp;lt;` is decoded once.


def posts_table(columns: Mapping[str, pa.Array], *, twitter: bool = True) -> pd.DataFrame:
    """A posts table from any of its columns, of which `text` must be one.

    With `twitter`, the text is as Twitter spells it: three entities are decoded, and `RT @name: ` becomes the repost
    flag and, where the format gives no better, the original's author.
    """
    size = len(columns["text"])
    table = {
        name: columns[name].cast(kind) if name in columns else pa.nulls(size, kind) for name, kind in COLUMNS.items()
    }
    text = table["text"].fill_null("")
    is_repost = pc.or_(table["is_repost"].fill_null(False), table["repost_of_id"].is_valid())
    if twitter:
        text, handles = _without_repost_marks(text)
        marked = holds(text, "&")
        some = text.filter(marked)
        for entity, character in _ENTITIES.items():
            some = pc.replace_substring(some, entity, character)
        text = replaced(text, marked, some)
        is_repost = pc.or_(is_repost, handles.is_valid())
        table["repost_of_author"] = pc.coalesce(table["repost_of_author"], handles)
    cut = pc.and_(is_repost, pc.ends_with(text, "…"))
    table.update(text=text, is_repost=is_repost, truncated=pc.or_(table["truncated"].fill_null(False), cut))
    return to_frame(pa.table(table))


def _without_repost_marks(text: pa.LargeStringArray) -> tuple[pa.Array, pa.Array]:
    """Each text without an `RT @name: ` at its start, and that name in lower case or else null."""
    # The pattern sees only the rows that could match: a regular expression over every post costs more than parsing.
    marked = reduce(pc.or_, (pc.starts_with(text, start) for start in ("RT @", " RT @", "rt @", " rt @")))
    if not marked.true_count:
        return text, pa.nulls(len(text), TEXT)
    rows, (bounds, data) = pc.indices_nonzero(marked).to_numpy().astype(int), utf8_of(text)
    found = pc.extract_regex(text.filter(marked), _REPOSTED)
    start, handle, end = (pc.binary_length(part).to_numpy() for part in found.flatten())
    after = bounds[rows] + start + handle
    sound = ~np.isin(data[after - 1], list(b".@-")) & ((end > 0) | (after == bounds[rows + 1]))
    # Seen as twice as many texts, every other one is a mark or empty.
    halves, places = np.repeat(bounds, 2)[:-1], np.full(len(text), -1)
    halves[2 * rows[sound] + 1], places[rows[sound]] = (after + end)[sound], np.flatnonzero(sound)
    parts = pa.LargeStringArray.from_buffers(2 * len(text), pa.py_buffer(halves), pa.py_buffer(data))
    handles = pc.ascii_lower(found.field("handle")).take(pa.array(places, mask=places < 0))
    return parts.take(np.arange(1, len(parts), 2)), handles


def replaced(column: pa.Array, mask: pa.BooleanArray, values: pa.Array) -> pa.Array:
    """The column with `values` in the rows of a mask. For text, several times faster than Arrow's own function."""
    if not len(values):
        return column
    places = np.arange(len(column))
    places[pc.indices_nonzero(mask).to_numpy()] = len(column) + np.arange(len(values))
    return pa.concat_arrays([column, values]).take(places)


def to_frame(table: pa.Table) -> pd.DataFrame:
    """An Arrow table in pandas, where whole numbers stay whole even if some are missing."""
    return table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get, use_threads=False)


def whole_array(column: pd.Series) -> pa.Array:
    """A column in Arrow, in one piece."""
    return pa.table({"cells": column})["cells"].combine_chunks()


def holds(text: pa.LargeStringArray, character: str) -> pa.BooleanArray:
    """A mask of the texts that have an ASCII character. Several times faster than Arrow's own search."""
    return rows_with(text, lambda data: np.flatnonzero(data == ord(character)))


def rows_with(text: pa.LargeStringArray, find: Callable[[Array], Array]) -> pa.BooleanArray:
    """A mask of the texts in which `find`, given a block of their UTF-8 bytes, gives some place."""
    bounds, stored = utf8_of(text)
    found = np.concatenate(
        [start + find(stored[start : start + _BLOCK]) for start in range(0, len(stored) + 1, _BLOCK)]
    )
    return pa.array(np.diff(np.searchsorted(found, bounds)) > 0)
