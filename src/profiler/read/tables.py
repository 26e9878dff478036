"""Read delimited text, Excel and Parquet as columns. Cells of text files stay text, so no id passes through a float."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from profiler.errors import ProfilerError
from profiler.read.delimited import (
    BLOCK_ROWS,
    LINE,
    MOST_CELL_CHARACTERS,
    Dialect,
    as_blocks,
    delimited_rows,
    lines_of,
    never_quotes,
)
from profiler.read.fields import Columns
from profiler.read.formats.generic import HEADERLESS
from profiler.read.sources import Reading, Source, check_expansion
from profiler.read.values import cell_text
from profiler.support.arrays import Array
from profiler.support.files import DAMAGE

EXCEL = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
DELIMITED = (".csv", ".tsv", ".tab", ".txt", "")
MOST_TITLE_ROWS = 30
MOST_SAMPLED_LINES = 3000
MOST_SHEET_CELLS = 100_000_000
MOST_FILE_BYTES = 4 * 2**30  # For Excel and for compressed Parquet, which are read whole.
BATCH_ROWS = 50_000

_DELIMITERS = ",\t;|"
_NO_DELIMITER = "\x1f"
_NOT_NAME = re.compile(r"\.\$\w+|[\W_]")
_SHEET_SIZE = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """A column's name without its letter case, spaces and punctuation, or a wrapper of MongoDB's such as `.$date`."""
    return _NOT_NAME.sub("", name.lower())


def find_column(names: Iterable[str], spellings: Iterable[str]) -> str | None:
    """The name that matches the earliest of `spellings`, whatever its letter case, spaces and punctuation."""
    plain = {plain_name(name): name for name in names}
    return next((plain[each] for each in map(plain_name, spellings) if each in plain), None)


@dataclass(frozen=True)
class _Header:
    """A table's header: the row before its data, from 0, its names, and how many of them were expected."""

    number: int = 0
    names: list[str] = field(default_factory=list)
    known: int = 0

    @property
    def width(self) -> int:
        return max((place for place, name in enumerate(self.names, 1) if name), default=0)


def _header(rows: Iterable[Sequence[Any]], expected: Collection[str]) -> _Header:
    """The header among a table's first rows, below any title."""
    candidates = []
    for number, row in enumerate(islice(rows, MOST_TITLE_ROWS)):
        names = [(cell_text(cell) or "").strip() for cell in row]
        candidates.append(_Header(number, names, len(set(map(plain_name, names)).intersection(expected))))
    if made_up := _without_header(candidates, expected):
        return made_up
    best = max(candidates, key=lambda row: (row.known, 0 if row.known else row.width), default=_Header())
    double_spaced = not any(row.width for row in candidates[1::2])
    # A row of data may hold words such as `user` and `tweet`. Two of three signs show that one above it is the header.
    for above in candidates[: best.number]:
        adjoining = double_spaced or all(row.width for row in candidates[above.number : best.number])
        if above.width >= best.width and bool(above.known) + adjoining + (best.known < best.width) >= 2:
            return above
    return best


def _without_header(rows: list[_Header], expected: Collection[str]) -> _Header | None:
    """Names for the columns, if the first full row is from a known public set or `--column` gives their numbers."""
    row = next((row for row in rows if row.width > 2), _Header())
    for pattern, declared in HEADERLESS.items():
        names = declared.split()
        if row.width == len(names) and re.fullmatch(pattern, "\t".join(row.names)):
            return _Header(row.number - 1, names + row.names[row.width :], len(names))
    first = rows[0].names if rows else []
    numbers = [str(place) for place in range(1, len(first) + 1)]
    asked = set(numbers).intersection(expected)
    return _Header(-1, numbers, len(asked)) if asked and not "".join(first).isdigit() else None


def delimited_header(source: Source, expected: Collection[str]) -> tuple[Dialect, _Header]:
    """How a file of delimited text writes its rows, and its header."""
    lines = list(islice(lines_of(source.head_text, source), MOST_SAMPLED_LINES))
    first = [line.replace("\r", " ")[: MOST_CELL_CHARACTERS - 1] for line in lines[:MOST_TITLE_ROWS]]
    headers, merits = {}, {}
    for mark in _DELIMITERS:
        rows: list[list[str]] = [next(Dialect(mark, spaced=True).reader([line], strict=False), []) for line in first]
        headers[mark] = header = _header(rows, expected)
        fitting = sum(len(row) == len(header.names) for row in rows)
        merits[mark] = header.known > 0, len(header.names) > 1, fitting, header.known, len(header.names)
    delimiter = max(merits, key=merits.__getitem__)
    header = headers[delimiter]
    if len(header.names) < 2:
        return Dialect(_NO_DELIMITER), header
    spaced = header.number >= 0 and f"{delimiter} " in lines[header.number]
    quoted = delimiter != "\t" or not never_quotes(lines[max(header.number, 0) :])
    return Dialect(delimiter, spaced, quoted), header


def sheets_in(source: Source) -> Iterator[list[list[Any]]]:
    """The rows of each sheet of a workbook."""
    import python_calamine

    data = source.read(MOST_FILE_BYTES)
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_workbook(source, zipfile.ZipFile(io.BytesIO(data)), len(data))
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            yield book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    except (python_calamine.CalamineError, *DAMAGE) as error:
        raise ProfilerError(f"{source.name} is not a readable workbook ({error}). Save it again.") from None


def _check_workbook(source: Source, book: zipfile.ZipFile, stored: int) -> None:
    check_expansion(source.name, stored, sum(member.file_size for member in book.infolist()))
    for name in book.namelist():
        with book.open(name) as member:
            size = _SHEET_SIZE.search(member.read(2**12))
        width = sum((letter - 64) * 26**place for place, letter in enumerate(size[1][::-1])) if size else 0
        if size and width * int(size[2]) > MOST_SHEET_CELLS:
            raise ProfilerError(f"{source.name} has a sheet of over {MOST_SHEET_CELLS:,} cells. Save it as CSV.")


@contextmanager
def open_parquet(source: Source) -> Iterator[Any]:
    """The file as a `pyarrow.parquet.ParquetFile`."""
    import pyarrow.parquet

    with source.open() as stream:
        # Parquet is read from its end, and seeking in a compressed stream unpacks it again each time.
        seekable = isinstance(stream, io.BufferedReader | io.FileIO | io.BytesIO) and not source.compression
        yield pyarrow.parquet.ParquetFile(
            stream if seekable else pa.BufferReader(source.read(MOST_FILE_BYTES)), buffer_size=2**20, pre_buffer=False
        )


def table_source(table: pa.Table, reading: Reading, name: str) -> Source:
    """A table as a Parquet file in memory."""
    import pyarrow.parquet

    stored = pa.BufferOutputStream()
    pyarrow.parquet.write_table(table, stored, compression="none", use_dictionary=False)
    return Source.of_bytes(name, ".parquet", stored.getvalue().to_pybytes(), reading)


def _flattened(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return table


def _parquet_columns(source: Source) -> Iterator[tuple[Columns, Array]]:
    line = 1
    try:
        with open_parquet(source) as file:
            for batch in file.iter_batches(BATCH_ROWS):
                table = _flattened(pa.table(batch))
                names = [name for name in table.column_names if not name.startswith("__index")]
                yield {name: table[name].combine_chunks() for name in names}, np.arange(line, line := line + len(table))
    except (pa.ArrowException, OSError) as error:
        source.skip(line, f"the rest of the file is damaged ({error})")


def column_names(source: Source, expected: Collection[str]) -> list[str]:
    """The names in a table's header. `expected` are plain names that tell the header from a title above it."""
    if source.suffix in PARQUET:
        try:
            with open_parquet(source) as file:
                return _flattened(file.schema_arrow.empty_table()).column_names
        except pa.ArrowException as error:
            raise ProfilerError(f"{source.name} is not readable Parquet ({error}). Copy or save it again.") from None
    if source.suffix in EXCEL:
        headers = (_header(sheet, expected) for sheet in sheets_in(source))
        return max(headers, key=lambda header: (header.known, header.width), default=_Header()).names
    return delimited_header(source, expected)[1].names


def table_columns(
    source: Source, expected: Collection[str], wanted: Callable[[list[str]], bool]
) -> Iterator[tuple[Columns, Array]]:
    """Batches of columns by name, with each row's line. Of a workbook, every sheet whose header is `wanted`."""
    if source.suffix in PARQUET:
        yield from _parquet_columns(source)
    elif source.suffix in EXCEL:
        for sheet in sheets_in(source):
            header = _header(sheet, expected)
            if wanted(header.names):
                yield from _batches(source, header.names, _sheet_rows(sheet, header.number + 1))
    else:
        dialect, header = delimited_header(source, expected)
        yield from _batches(source, header.names, delimited_rows(source, dialect, header.number + 1, len(header.names)))


def _sheet_rows(sheet: list[list[Any]], first: int) -> Iterator[pa.Table]:
    for start in range(first, len(sheet), BLOCK_ROWS):
        rows = [list(map(cell_text, row)) for row in sheet[start : start + BLOCK_ROWS]]
        yield from as_blocks(range(start + 1, start + 1 + len(rows)), rows)


def _batches(source: Source, names: list[str], blocks: Iterable[pa.Table]) -> Iterator[tuple[Columns, Array]]:
    """Blocks joined and cut into batches of `BATCH_ROWS`, so that these do not depend on how they were parsed."""
    if repeated := [name for name, times in Counter(names).items() if name and times > 1]:
        raise ProfilerError(f"{source.name} has two columns called '{repeated[0]}'. Rename one.")
    held: list[pa.Table] = []
    rows = 0
    for block in chain(blocks, [None]):
        if block is not None:
            held, rows = [*held, block], rows + len(block)
        while rows >= (1 if block is None else BATCH_ROWS):
            table = pa.concat_tables(held)
            held, rows = [table.slice(BATCH_ROWS)], max(rows - BATCH_ROWS, 0)
            *columns, lines = (column.combine_chunks() for column in _with_data(table[:BATCH_ROWS], names).columns)
            if len(lines):
                yield {name: column for name, column in zip(names, columns, strict=True) if name}, lines.to_numpy()


def _with_data(rows: pa.Table, names: list[str]) -> pa.Table:
    """Without empty rows, and without the header, which files that were joined repeat."""
    cells = rows.drop_columns(LINE).columns
    empty = reduce(pc.and_, (pc.equal(pc.binary_length(each), 0).fill_null(True) for each in cells))
    header = reduce(pc.and_, map(pc.equal, cells, names)).fill_null(False)
    dropped = pc.or_(empty, header)
    return rows.filter(pc.invert(dropped)) if pc.any(dropped).as_py() else rows
