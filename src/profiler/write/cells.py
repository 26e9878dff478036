"""What the writers of text share: numbers and times as text, a column at a time."""

import json
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import TEXT
from profiler.corpus.predictions import DECIMALS
from profiler.support.arrays import Array, utf8_of

BATCH_ROWS = 10_000


def batches(parts: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """The same rows, a few at a time."""
    return (part.iloc[start : start + BATCH_ROWS] for part in parts for start in range(0, len(part), BATCH_ROWS))


def with_text_times(table: pd.DataFrame) -> pd.DataFrame:
    """With times in ISO 8601, to the second."""
    times = table.select_dtypes("datetimetz")
    return table.assign(**{name: _iso(column) for name, column in times.items()})


def with_text_lists(table: pd.DataFrame) -> pd.DataFrame:
    """With lists and other Python values as JSON."""

    def spelled(cell: object) -> str:
        return cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)

    objects = [name for name in table if table[name].dtype == object]
    return table.assign(**{name: table[name].map(spelled, "ignore").astype("str") for name in objects})


def _iso(times: pd.Series) -> pd.Series:
    seconds = pa.array(times.dt.tz_convert(None).dt.floor("s")).cast(pa.timestamp("s")).cast(pa.large_string())
    return seconds.to_pandas().set_axis(times.index).str.replace(" ", "T") + "Z"


def _as_text(numbers: Array) -> pa.Array:
    text = pa.array(numbers, mask=~np.isfinite(numbers)).cast(TEXT)
    whole = pc.utf8_is_digit(pc.utf8_ltrim(text, "-"))  # Arrow leaves out the point that tells a reader "float".
    if not whole.true_count:
        return text
    return pc.if_else(whole, pc.binary_join_element_wise(text, pa.scalar("0", TEXT), pa.scalar(".", TEXT)), text)


@cache
def _every_score() -> tuple[Array, pa.Array]:
    scores = np.arange(10**DECIMALS + 1) / 10**DECIMALS
    return scores, _as_text(scores)


def numbers_as_text(column: pd.Series) -> pa.Array:
    """Floats as text, and null where they are not finite."""
    # Most are rounded scores, and looking those up is several times faster than spelling them.
    numbers, (scores, spelled) = column.to_numpy(na_value=np.nan), _every_score()
    missing = np.isnan(numbers)
    places = (np.where(missing, 0, numbers).clip(0, 1) * 10**DECIMALS).round().astype(np.int32)
    if ((scores[places] == numbers) | missing).all():
        return spelled.take(pa.array(places, mask=missing))
    return _as_text(numbers)


def stored_bytes(text: pa.LargeStringArray) -> memoryview:
    """The texts end to end, without a copy."""
    bounds, data = utf8_of(text)
    return data[bounds[0] : bounds[-1]].data
