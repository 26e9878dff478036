"""Write a table as Parquet."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet


def write_parquet(parts: Iterable[pd.DataFrame], path: Path) -> None:
    """Columns keep their types. Empty lists do not show theirs, so all parts are looked at first."""
    schema = pa.unify_schemas([pa.Schema.from_pandas(part, False) for part in parts], promote_options="permissive")
    with path.open("wb") as stream, pyarrow.parquet.ParquetWriter(stream, schema) as file:
        for part in parts:
            file.write_table(pa.Table.from_pandas(part, schema, False))
