"""Tables on disk, for input that is larger than memory. DuckDB sorts them."""

import errno
import glob
import itertools
from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from profiler.corpus.posts import to_frame

ROW = "(row)"  # A post's place in the input.
SORT_MEMORY = "400MB"
FETCHED_ROWS = 10_000


class Spill:
    """A folder of tables, each made of Parquet files and known to SQL by its name."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._numbers = folder, itertools.count()

    def add(self, name: str, table: pa.Table) -> None:
        """Add rows to a table."""
        (self.folder / name).mkdir(exist_ok=True)
        path = self.folder / name / f"{next(self._numbers):09}.parquet"
        pyarrow.parquet.write_table(
            table, path, 20_000, compression="lz4", use_dictionary=False, write_statistics=False
        )

    def parts(self, name: str) -> Iterator[pa.Table]:
        """What was added to a table, in order, each removed from the disk once it is read."""
        for path in sorted((self.folder / name).glob("*")):
            yield pyarrow.parquet.read_table(path, use_threads=False, partitioning=None)
            path.unlink()

    def query(self, sql: str) -> Iterator[pa.RecordBatch]:
        """The rows of a query. It reaches nothing but this folder."""
        settings = {"memory_limit": SORT_MEMORY, "threads": "2", "temp_directory": str(self.folder / "sorting")}
        settings |= {
            "autoinstall_known_extensions": "false",
            "preserve_insertion_order": "false",
            "arrow_large_buffer_size": "true",
        }
        try:
            with duckdb.connect(config=settings) as database:  # type: ignore[arg-type]
                database.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
                for table in self.folder.iterdir():
                    if files := [glob.escape(str(path)) for path in table.glob("*.parquet")]:
                        database.read_parquet(files, union_by_name=True, hive_partitioning=False).create_view(
                            table.name
                        )
                yield from database.sql(sql).to_arrow_reader(FETCHED_ROWS)
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise OSError(
                errno.EIO, f"sorting on disk failed ({str(error).splitlines()[0]})", str(self.folder)
            ) from None
        except (RuntimeError, duckdb.InterruptException) as error:
            if isinstance(error, RuntimeError) and str(error) != "Query interrupted":
                raise
            raise KeyboardInterrupt from None  # DuckDB takes Ctrl-C for itself.

    def runs(self, sql: str, key: str, size: int) -> Iterator[pd.DataFrame]:
        """The rows of a query that is ordered by `key`, about `size` at a time and never parting a key's rows."""
        held: list[pa.RecordBatch] = []
        rows = 0
        for batch in self.query(sql):
            held, rows = [*held, batch], rows + len(batch)
            keys = batch[key].to_numpy(zero_copy_only=False) if rows >= size else np.zeros(1)
            if cut := int(np.argmax(keys == keys[-1])):
                yield to_frame(pa.Table.from_batches([*held[:-1], batch[:cut]]))
                held, rows = [batch[cut:]], len(batch) - cut
        if rows:
            yield to_frame(pa.Table.from_batches(held))
