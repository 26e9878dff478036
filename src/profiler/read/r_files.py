"""Read the data frames in R's `.rds` and `.RData` files, with the `rdata` package."""

import io
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from profiler.errors import ProfilerError
from profiler.read.sources import Source
from profiler.read.tables import MOST_FILE_BYTES

SUFFIXES = (".rds", ".rdata", ".rda")
_COMPRESSIONS = {b"\x1f\x8b": ".gz", b"BZ": ".bz2", b"\xfd7": ".xz"}


def data_frames(source: Source) -> list[pd.DataFrame]:
    """Every data frame in the file, also within lists, without its columns of lists."""
    try:
        import rdata
    except ImportError:
        raise ProfilerError(
            f"{source.name} is a file of R's. To read it, `pip install 'author-profiler[r]'`."
        ) from None
    # Unpacked here, so that the limit on expansion holds.
    data = replace(source, compression=source.compression or _COMPRESSIONS.get(source.head[:2], "")).read(
        MOST_FILE_BYTES
    )
    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "data.frame": _data_frame, "Date": _dates}
    read = rdata.read_rds if source.suffix == ".rds" else rdata.read_rda
    try:
        with warnings.catch_warnings(action="ignore"):  # About each of R's classes that has no counterpart.
            return list(_frames_in(read(io.BytesIO(data), constructor_dict=classes, default_encoding="utf-8")))
    except Exception as error:  # The parser has no error of its own.
        raise ProfilerError(f"{source.name} could not be read ({error!r}). In R, save the posts as CSV.") from None


def _dates(days: Any, attributes: Mapping[str, Any]) -> Any:
    return np.asarray(days, float) * 86400  # As R keeps times.


def _data_frame(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> pd.DataFrame:
    plain: dict[str, pd.Series] = {}
    for name, column in columns.items():
        if isinstance(column, pd.DataFrame):
            plain |= {f"{name}.{inner}": cells for inner, cells in column.items()}
        elif getattr(column, "ndim", 0) == 1:
            plain[str(name)] = pd.Series(column.tolist(), dtype=object)
    frame, users = pd.DataFrame(plain), attributes.get("users")
    if isinstance(users, pd.DataFrame) and len(users) == len(frame):  # Where rtweet keeps the authors since 1.0.
        return frame.join(users.add_prefix("user."))
    return frame


def _frames_in(value: Any) -> Iterator[pd.DataFrame]:
    if isinstance(value, pd.DataFrame):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _frames_in(item)
