"""Hashes of a table's values, whatever format it is saved in."""

import hashlib
import zlib
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import TEXT, whole_array
from profiler.write.cells import stored_bytes


def frame_digest(table: pd.DataFrame) -> str:
    """A hash of a table's values. Saved results hold these, so it never changes."""
    plain = table.astype({name: "str" for name in table if table[name].dtype == object})
    rows = pd.util.hash_pandas_object(plain, index=False, categorize=False)
    return hashlib.sha256(rows.to_numpy().tobytes()).hexdigest()


def _stored(column: pd.Series) -> tuple[Any, Any]:
    """Each value's length and all of their bytes, which do not depend on how the column is cut into parts."""
    if column.dtype == float:
        return b"", np.nan_to_num(column.to_numpy(), nan=-np.inf)
    if column.dtype == object:
        return b"", msgspec.json.Encoder(enc_hook=str).encode_lines(column.to_numpy(object, na_value=None).tolist())
    cells = whole_array(column)
    cells = (cells.cast(pa.int64()) if pa.types.is_timestamp(cells.type) else cells).cast(TEXT).fill_null("\0")
    return pc.binary_length(cells).to_numpy(), stored_bytes(cells)


class Digested:
    """A table in parts, whose hash is taken while it is written, since each pass may be a sort on disk."""

    def __init__(self, parts: Iterable[pd.DataFrame]) -> None:
        self.parts, self._digest = parts, ""

    def __iter__(self) -> Iterator[pd.DataFrame]:
        sums: dict[Any, tuple[int, ...]] = defaultdict(lambda: (0, 0))
        for part in self.parts:
            for name, column in () if self._digest else part.drop(columns="explanation", errors="ignore").items():
                sums[name] = tuple(map(zlib.crc32, _stored(column), sums[name]))
            yield part
        self._digest = self._digest or hashlib.sha256(repr(list(sums.values())).encode()).hexdigest()

    @property
    def digest(self) -> str:
        """Its hash, without any explanations."""
        if not self._digest:
            deque(self, maxlen=0)
        return self._digest
