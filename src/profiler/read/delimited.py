"""Cut delimited text into rows, and find the way back after a bad one."""

import csv
import io
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from profiler.corpus.posts import TEXT
from profiler.read.regular_rows import Regular, regular_rows
from profiler.read.sources import Source
from profiler.support.arrays import offsets_of
from profiler.support.files import DAMAGE

MOST_CELL_CHARACTERS = 2**20
BLOCK_ROWS = 500  # Rows wait as Python objects only this long, or the garbage collector would keep going over them.
LINE = "line"  # In a block of rows, the column after their cells.

_SOUND_CELL = re.compile(r'[^"]*|"(?:[^"]|"")*"')
_DAMAGED = "the rest of the file is damaged ({})"
_HELD_RETURN = "\udc0d"  # Stands for a carriage return while a line is parsed. No decoded text has it.


@dataclass(frozen=True)
class Dialect:
    """How a file writes its rows. With `spaced`, a space follows each delimiter."""

    delimiter: str
    spaced: bool = False
    quoted: bool = True

    def reader(self, lines: Iterator[str] | Sequence[str], strict: bool = True) -> Any:
        """A `csv.reader` of these lines."""
        csv.field_size_limit(max(MOST_CELL_CHARACTERS, csv.field_size_limit()))
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=self.spaced, quoting=quoting, strict=strict)

    def bare_cells(self, line: str) -> list[str]:
        """A line cut at every delimiter."""
        return line.rstrip("\r\n").split(self.delimiter)


def lines_of(text: str, source: Source) -> Iterator[str]:
    """The lines of some of a file's text."""
    return io.StringIO(text, newline="" if source.ends_lines_with_returns else "\n")


def never_quotes(lines: Sequence[str]) -> bool:
    """Whether lines of tab-separated text, the header first, have quotation marks only as part of their texts."""
    rows = [line.rstrip("\r\n").split("\t") for line in lines if line.strip()]
    if not rows or '"' in lines[0] or any(len(row) != len(rows[0]) for row in rows[:-1]):  # The last may be cut.
        return False
    marked = [cell for row in rows if len(row) == len(rows[0]) for cell in row if '"' in cell]
    wrapped = sum(cell[0] == cell[-1] == '"' for cell in marked)
    return wrapped < len(rows) - 1 and not _are_sound(marked)


def as_blocks(lines: Sequence[int], rows: Sequence[Sequence[str | None]]) -> Iterator[pa.Table]:
    """A table with a numbered column for each of the rows' cells and then their `LINE`, unless there are no cells."""
    if columns := {str(place): pa.array(column, TEXT) for place, column in enumerate(zip(*rows, strict=True))}:
        yield pa.table(columns | {LINE: pa.array(lines, pa.int64())})


def delimited_rows(source: Source, dialect: Dialect, header: int, width: int) -> Iterator[pa.Table]:
    """Blocks of the rows of `width` cells after `header` lines.

    Arrow parses them while they are regular, which is five times faster. From any that are not, they are read one by
    one until a row ends with its block of the file.
    """
    blocks, rest = source.line_blocks(), b""
    line = yield from _one_by_one(source, dialect, width, blocks, 1, header + 1)
    quick, damage = not dialect.spaced and not source.ends_lines_with_returns, None
    try:
        for block in blocks:
            text, rest = rest + block, b""
            rows = regular_rows(text, dialect.delimiter, dialect.quoted, width, MOST_CELL_CHARACTERS) if quick else None
            if rows is None or _has_run_on(rows, text, dialect, width):
                line = yield from _one_by_one(source, dialect, width, chain([text], blocks), line, line)
                continue
            yield rows.cells.append_column(LINE, pa.array(line + rows.firsts, pa.int64()))
            line, rest = line + len(rows.bounds) - 1, text[rows.bounds[-1] :]
    except DAMAGE as error:
        damage = error
    line = yield from _one_by_one(source, dialect, width, [rest], line, line)
    if damage:
        source.skip(line, _DAMAGED.format(damage))


def _has_run_on(rows: Regular, text: bytes, dialect: Dialect, width: int) -> bool:
    """Whether some row of several lines is really several rows."""
    marks = np.flatnonzero(np.frombuffer(text, np.uint8) == ord(dialect.delimiter))
    short = offsets_of(np.diff(np.searchsorted(marks, rows.bounds)) < width - 1)  # Such a line is no row.
    for row in np.flatnonzero((rows.lasts > rows.firsts) & (short[rows.lasts + 1] == short[rows.firsts])):
        lines = text[rows.bounds[rows.firsts[row]] : rows.bounds[rows.lasts[row] + 1] - 1].decode().split("\n")
        if _are_rows(lines, dialect, width):
            return True
    return False


def _one_by_one(
    source: Source, dialect: Dialect, width: int, blocks: Iterable[bytes], first: int, line: int
) -> Generator[pa.Table, None, int]:
    """The rows from a `line` on, of blocks that start at line `first`, until one ends with its block.

    A bad one costs its first line only, even if an open quote ran on. It returns the next line to read.
    """
    decoded = (list(lines_of(source.decoded(block), source)) for block in blocks)
    held: list[str] = []  # The lines from `first` on, as far as the parser has been given them.
    lines, rows = list[int](), list[Sequence[Any]]()

    def given() -> Iterator[list[str]]:
        yield held[line - first :]
        for block in decoded:
            held.extend(block)
            yield block[max(len(block) - len(held) + line - first, 0) :]  # Without what is above the first row.

    while True:
        reader, start = dialect.reader(chain.from_iterable(given())), line
        try:
            for row in reader:
                following = start + reader.line_num
                if len(row) != width or following > line + 1:
                    _check_row(row, held[line - first : following - first], dialect, width)
                if len(row) == width:
                    lines.append(line)
                    rows.append(row)
                line = following
                if line - first == len(held):
                    break
                if line - first > BLOCK_ROWS:
                    yield from as_blocks(lines, rows)
                    del held[: line - first]
                    first, lines, rows = line, [], []
            break
        except csv.Error as error:
            if cells := _recovered(held[line - first : start + reader.line_num - first], dialect, width):
                lines.append(line)
                rows.append(cells)
            else:
                source.skip(line, f"a cut or malformed row ({error})")
            line += 1
        except DAMAGE as error:
            source.skip(line, _DAMAGED.format(error))
            break
    yield from as_blocks(lines, rows)
    return line


def _check_row(row: list[str], lines: Sequence[str], dialect: Dialect, width: int) -> None:
    """Drop empty cells past the header's, and raise `csv.Error` if these lines are not one whole row or a blank one."""
    if len(row) != width and any(map(str.strip, row)):
        if len(row) < width or any(row[width:]):
            raise csv.Error(f"it has {len(row)} cells where the header has {width}")
        del row[width:]
    if len(lines) > 1 and _are_rows(lines, dialect, width):
        raise csv.Error("a quotation mark is not closed")


def _are_rows(lines: Sequence[str], dialect: Dialect, width: int) -> bool:
    """Whether lines that parse as one row are each a row, with one text's quotation mark closing another's."""
    for line in lines:
        if not 0 < width - 1 <= line.count(dialect.delimiter):
            return False
    rows = [dialect.bare_cells(line) for line in lines]
    if dialect.delimiter == "\t":
        return all(len(row) == width for row in rows)
    # Commas are common in texts, so a column of numbers must go on through the lines too.
    return any(all(row[end].isdigit() for row in rows) for end in (0, -1))


def _recovered(lines: Sequence[str], dialect: Dialect, width: int) -> list[str] | None:
    """The cells of the first of these lines, if a careless tool's habits explain why they are not a row."""
    line, bare = lines[0].rstrip("\r\n"), dialect.bare_cells(lines[0])
    if len(line) > MOST_CELL_CHARACTERS or len(bare) < width:
        return None
    if "\r" in line and len(lines) == 1:  # It was not quoted.
        row = next(dialect.reader([line.replace("\r", _HELD_RETURN)], strict=False))
        if len(row) == width and line.count('"') % 2 == 0:
            return [cell.replace(_HELD_RETURN, "\r") for cell in row]
    if dialect.quoted and (row_with_quotes := _with_undoubled_quotes(bare, dialect, width)):
        return row_with_quotes
    # Tools that never quote write a post's own quotation marks as they are. With commas, an odd one may be a cut.
    whole = (
        dialect.delimiter != ","
        or line.count('"') % 2 == 0
        or (len(lines) > 1 and width > 2 and _are_rows(lines, dialect, width))
    )
    if len(bare) != width or not whole:
        return None
    return list(map(_unquoted, bare)) if dialect.quoted and _unquoted(bare[0]) != bare[0] else bare


def _with_undoubled_quotes(bare: list[str], dialect: Dialect, width: int) -> list[str] | None:
    """The cells, if one text is in quotation marks and has its own as they are, or after a backslash."""
    size = len(bare) - width + 1
    for start in range(width):
        pieces, others = bare[start : start + size], bare[:start] + bare[start + size :]
        text = dialect.delimiter.join(pieces)
        if text.count('"') > 2 and text[0] == text[-1] == '"' and not _are_sound(pieces) and _are_sound(others):
            others = list(map(_unquoted, others))
            return [*others[:start], text[1:-1].replace('\\"', '"'), *others[start:]]
    return None


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell.startswith('"') and _SOUND_CELL.fullmatch(cell) else cell


def _are_sound(cells: Sequence[str]) -> bool:
    """Whether each cell has no quotation mark, or is quoted by the rules."""
    return all(map(_SOUND_CELL.fullmatch, cells))
