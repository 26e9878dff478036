"""Join neighbouring small files of one format, to be read as one. Scrapers write a file for each account.

Setting up to read a file takes as long as reading a few thousand posts.
"""

import csv
import io
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from profiler.errors import ProfilerError, counted
from profiler.read.formats.generic import SIDE_FILES
from profiler.read.json_records import SUFFIXES, is_document, is_json
from profiler.read.readers import reader_for
from profiler.read.skips import Skips
from profiler.read.sources import HEAD_BYTES, Source
from profiler.read.tables import DELIMITED, EXCEL, PARQUET, open_parquet, sheets_in, table_source
from profiler.read.values import cell_text
from profiler.support.arrays import offsets_of
from profiler.support.files import DAMAGE

MOST_JOINED_BYTES, MOST_ROWS = 8 * 2**20, 5000
_HAS_SIDE_FILES = re.compile("|".join(main.replace(r"\1", ".*") for main in SIDE_FILES.values()))


class Held(NamedTuple):
    """A file with its content: text that ends in a line break, or a table. Empty text, if it must be read alone."""

    file: Source
    content: str | pa.Table = ""

    @property
    def lines(self) -> int:
        """How many lines, or rows, it has."""
        return self.content.count("\n") if isinstance(self.content, str) else len(self.content)


def _held(file: Source) -> Held:
    if file.size >= HEAD_BYTES or _HAS_SIDE_FILES.fullmatch(file.stem):
        return Held(file)
    try:
        if file.suffix in PARQUET:
            with open_parquet(file) as stored:
                return Held(file, stored.read(use_threads=False) if stored.metadata.num_rows <= MOST_ROWS else "")
        text = _sheet_as_csv(file) if file.suffix in EXCEL else ""
        if file.suffix in (*SUFFIXES, *DELIMITED):
            text = file.read(HEAD_BYTES).decode("utf-8-sig")
    except (*DAMAGE, UnicodeDecodeError, ProfilerError, pa.ArrowException):
        return Held(file)  # It is reported when the file is read.
    return Held(file, "" if "\0" in text or not text.strip() else text.removesuffix("\n") + "\n")


def _sheet_as_csv(file: Source) -> str:
    """A workbook's only sheet. Empty if it has several, or a large one."""
    sheet, *others = list(islice(filter(None, sheets_in(file)), 2)) or [[]]
    if others or len(sheet) > MOST_ROWS:
        return ""
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(map(cell_text, row) for row in sheet)
    return text.getvalue()


def _kind(held: Held) -> Hashable:
    """What files that may be joined have in common: a JSON format, or a table's header. None for any other."""
    file, content = held
    try:
        if not held.lines or reader_for(file, ours=False):  # A plugin's reader may go by a file's name.
            return None
        if isinstance(content, pa.Table):
            return tuple(content.column_names)
        if file.suffix not in EXCEL and is_json(file):
            return (reader := reader_for(file)) and (file.suffix, reader.name, is_document(file))
    except ProfilerError:
        return None  # It is reported when the file is read.
    return None if content.count('"') % 2 else (file.suffix, content.partition("\n")[0])


def runs_of(files: Iterable[Source]) -> Iterator[list[Held]]:
    """The files in their order, in runs that may be joined."""
    run: list[Held] = []
    kind, size = None, 0
    for held in map(_held, files):
        own = _kind(held)
        held.file.forget()
        if run and (own is None or own != kind or size > MOST_JOINED_BYTES):
            yield run
            run, size = [], 0
        run.append(held)
        kind, size = own, size + getattr(held.content, "nbytes", len(held.content))
    if run:
        yield run


def as_one(run: Sequence[Held]) -> Source:
    """The files end to end. Any bad record in it is an error, as only its own file could say where it is."""
    first, contents = run[0].file, [held.content for held in run]
    name = f"{first.name} and {counted(len(run) - 1, 'more file')}"
    reading = replace(first.reading, skips=Skips(strict=True))
    if first.suffix in PARQUET:
        try:
            source = table_source(pa.concat_tables(contents, promote_options="default"), reading, name)
        except pa.ArrowException:
            raise ProfilerError(f"{name} differ in the types of their columns.") from None
    else:
        suffix = ".txt" if first.suffix in EXCEL else first.suffix
        source = Source.of_bytes(name, suffix, "".join(contents).encode(), reading)
    return replace(source, first_lines=(offsets_of(np.array([held.lines for held in run]))[:-1] + 1).tolist())
