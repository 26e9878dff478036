"""Write a table as CSV: ids and numbers as they are, and text that a spreadsheet would run shielded."""

import codecs
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import TEXT, whole_array
from profiler.read.values import concatenated
from profiler.support.parallel import in_parallel
from profiler.support.shielding import NEEDS_SHIELD
from profiler.write.cells import batches, numbers_as_text, stored_bytes, with_text_lists, with_text_times

_NEGATIVE = r"^-\d+(\.\d+)?([eE][+-]?\d+)?$"


def _shield(text: pd.Series) -> pd.Series:
    # With Arrow's matcher, which also takes the apostrophe off. pandas would use Python's, which is far slower.
    cells = pa.array(text, TEXT)
    risky = pc.and_not(pc.match_substring_regex(cells, NEEDS_SHIELD), pc.match_substring_regex(cells, _NEGATIVE))
    return text.mask(risky.fill_null(False).to_numpy(zero_copy_only=False), "'" + text)


def _shielded(table: pd.DataFrame) -> pd.DataFrame:
    table = with_text_lists(with_text_times(table))
    return table.assign(**{name: _shield(column) for name, column in table.select_dtypes("str").items()})


def _csv_cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind == "f":
        return numbers_as_text(column)
    text = column.astype("str")
    quoted = text.str.contains('[",\r\n]', na=False)
    return whole_array(text.mask(quoted, '"' + text[quoted].str.replace('"', '""') + '"') if quoted.any() else text)


def _csv_lines(table: pd.DataFrame) -> memoryview:
    cells = [_csv_cells(column) for _, column in _shielded(table).items()]
    lines = pc.binary_join_element_wise(*cells, pa.scalar(",", TEXT), null_handling="replace")
    return stored_bytes(concatenated(lines, "\r\n"))


def write_csv(parts: Iterable[pd.DataFrame], path: Path) -> None:
    """UTF-8 with the mark that tells Excel so. Lists are written as JSON."""
    with path.open("wb") as file:
        for number, part in enumerate(parts):
            if not number:
                file.write(
                    codecs.BOM_UTF8 + _csv_lines(pd.DataFrame([list(map(str, part))], dtype="str").rename(columns=str))
                )
            file.writelines(in_parallel(_csv_lines, batches([part]), "Writing"))
