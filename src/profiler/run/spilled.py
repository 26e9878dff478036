"""A table of predictions that is kept on disk, and read back a part at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
import pandas as pd
import pyarrow as pa

from profiler.read.spill import ROW, Spill

PART_ROWS = 50_000


@dataclass(eq=False)
class SpilledTable:
    """Iterating gives rows about posts in the order of their parts' indexes, and other rows as they were appended."""

    spill: Spill
    name: str
    _types: dict[str, Any] = field(default_factory=dict)
    _rows: int = 0

    def append(self, part: pd.DataFrame) -> None:
        """Add rows. Lists and other Python values are kept as JSON, and columns by number, as SQL ignores case."""
        part = part.assign(**{ROW: part.index if "post_id" in part else self._rows + part.index})
        self._rows += len(part)
        self._types |= {name: column.dtype for name, column in part.items() if name not in self._types}
        encode, numbers = msgspec.json.Encoder().encode, {name: f"c{i}" for i, name in enumerate(self._types)}
        columns = {
            numbers[name]: pa.array(map(encode, column.to_numpy(object, na_value=None)), pa.large_binary())
            if column.dtype == object
            else pa.array(column)
            for name, column in part.items()
        }
        self.spill.add(self.name, pa.table(columns))

    def __iter__(self) -> Iterator[pd.DataFrame]:
        names, decode = list(self._types), msgspec.json.Decoder().decode
        order = f"c{names.index(ROW)}"
        for part in self.spill.runs(f"SELECT * FROM {self.name} ORDER BY {order}", order, PART_ROWS):
            part = part.rename(columns=lambda number: names[int(number[1:])])[names].drop(columns=ROW)
            for name, column in part.items():
                kind = self._types[name]
                part[name] = column.map(decode, "ignore").astype(object) if kind == "object" else column.astype(kind)
            yield part
