"""Write a table as an Excel workbook, in which ids and all other text are text cells."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

from profiler.errors import ProfilerError
from profiler.write.cells import batches, with_text_lists, with_text_times

# Excel's own limits.
MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 2**20 - 1, 2**14, 2**15 - 1


def write_xlsx(parts: Iterable[pd.DataFrame], path: Path) -> None:
    """One sheet, with times as ISO 8601 text and lists as JSON. A table that Excel cannot hold is refused."""
    shapes = [(len(part), list(part)) for part in parts]
    names = shapes[0][1]
    if sum(rows for rows, _ in shapes) > MOST_ROWS or len(names) > MOST_COLUMNS:
        raise ProfilerError(
            f"A sheet holds {MOST_ROWS:,} rows of {MOST_COLUMNS:,} columns at most. Use Parquet or CSV."
        )
    with path.open("wb") as file, xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # So that the same table gives the same bytes.
        sheet, as_text = book.add_worksheet(), book.add_format({"num_format": "@"})  # Stays text even when edited.
        sheet.add_write_handler(
            str, lambda sheet, row, column, text, *_: sheet.write_string(row, column, text, as_text)
        )
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, list(map(str, names)))
        rows = (row for batch in batches(parts) for row in _cells(batch))
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 0, row)


def _cells(table: pd.DataFrame) -> list[list[object]]:
    table = with_text_lists(with_text_times(table)).replace([np.inf, -np.inf], np.nan)
    for name, column in table.select_dtypes("str").items():
        if (column.str.len() > MOST_CHARACTERS).any():
            raise ProfilerError(
                f"A cell holds {MOST_CHARACTERS:,} characters, and a {name} has more. Use Parquet or CSV."
            )
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()
