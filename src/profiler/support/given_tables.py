"""Let a table in memory stand wherever a path to one is taken."""

import hashlib
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


@cache
def _folder() -> TemporaryDirectory[str]:
    """Private to the user, and removed when the process ends."""
    return TemporaryDirectory(prefix="profiler-")


def as_path(given: Any) -> Any:
    """The path of a Parquet file for a DataFrame, or for lists of words by category. Anything else stays as it is."""
    if isinstance(given, Mapping):
        import pandas as pd

        pairs = [(word, category) for category, words in given.items() for word in pd.Series(words)]
        given = pd.DataFrame(pairs, columns=["word", "category"])
    if "pandas" not in sys.modules or not isinstance(given, sys.modules["pandas"].DataFrame):
        return given
    table = given.reset_index(drop=given.index.dtype.kind == "i" and not given.index.name).rename(columns=str)
    data = table.astype({name: "str" for name in table if table[name].dtype == object}).to_parquet()
    path = Path(_folder().name, hashlib.sha256(data).hexdigest()[:16], "table.parquet")
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
    return path
