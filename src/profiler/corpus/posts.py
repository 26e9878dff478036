"""The posts table: its columns, and the rules that make a post the same in every format."""

from collections.abc import Callable, Mapping
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.support.arrays import Array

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

_REPOSTED = r"^ ?(?:RT|rt) @(?P<handle>[\w.@-]*)"  # Without its end, which would make capturing it far slower.
_REPOST_PREFIX = rf"{_REPOSTED}\w(?:: ?|\s|$)"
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
        # Patterns see only the few rows that could match: a regular expression over every post costs more than parsing.
        marked = reduce(
            pc.or_, [holds(text, "&"), *(pc.starts_with(text, start) for start in ("RT @", " RT @", "rt @"))]
        )
        whole = text.filter(marked)
        some = pc.replace_substring_regex(whole, _REPOST_PREFIX, "", max_replacements=1)
        handles = pc.struct_field(pc.extract_regex(whole, _REPOSTED), "handle")
        handles = pc.if_else(pc.less(pc.binary_length(some), pc.binary_length(whole)), handles, None)
        for entity, character in _ENTITIES.items():
            some = pc.replace_substring(some, entity, character)
        text = pc.replace_with_mask(text, marked, some)
        handles = pc.replace_with_mask(pa.nulls(size, TEXT), marked, pc.ascii_lower(handles))
        is_repost = pc.or_(is_repost, handles.is_valid())
        table["repost_of_author"] = pc.coalesce(table["repost_of_author"], handles)
    cut = pc.and_(is_repost, pc.ends_with(text, "…"))
    table.update(text=text, is_repost=is_repost, truncated=pc.or_(table["truncated"].fill_null(False), cut))
    return to_frame(pa.table(table))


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
    _, offsets, data = text.buffers()
    bounds = np.frombuffer(offsets, np.int64)[text.offset : text.offset + len(text) + 1]
    stored = np.frombuffer(data or b"", np.uint8)
    found = np.concatenate(
        [start + find(stored[start : start + _BLOCK]) for start in range(0, len(stored) + 1, _BLOCK)]
    )
    return pa.array(np.diff(np.searchsorted(found, bounds)) > 0)
