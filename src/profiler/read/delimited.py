"""Cut delimited text into rows, and find the way back after a bad one."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from profiler.read.sources import MOST_RECORD_BYTES, Source
from profiler.support.files import DAMAGE

MOST_CELL_CHARACTERS = 2**20
Row = tuple[int, Sequence[Any]]  # With its line.


def delimited_rows(source: Source, delimiter: str, header: int, width: int, spaced: bool) -> Iterator[Row]:
    """Rows of `width` cells. A bad one costs its first line only, even if an open quote ran on into the next rows.

    With `spaced`, a space follows each delimiter.
    """
    csv.field_size_limit(max(MOST_CELL_CHARACTERS, csv.field_size_limit()))
    again: deque[str] = deque()
    taken: list[str] = []
    line = header + 1

    def lines(stream: Any) -> Iterator[str]:
        while text := again.popleft() if again else stream.readline(MOST_RECORD_BYTES):
            if len(text) == MOST_RECORD_BYTES:
                raise source.too_long(line)
            taken.append(text)
            yield text

    with source.open_text() as stream:
        try:
            for _ in range(header):
                stream.readline(MOST_RECORD_BYTES)
            while True:
                try:
                    for row in csv.reader(lines(stream), delimiter=delimiter, skipinitialspace=spaced, strict=True):
                        if len(row) != width and any(map(str.strip, row)):
                            if len(row) < width or any(row[width:]):
                                raise csv.Error(f"it has {len(row)} cells where the header has {width}")
                            del row[width:]
                        if len(row) == width:
                            yield line, row
                        line += len(taken)
                        taken.clear()
                    return
                except csv.Error as error:
                    # Tools that never quote write a post's own quotation marks as they are.
                    bare = taken[0].rstrip("\r\n").split(delimiter)
                    if (
                        len(bare) == width
                        and max(map(len, bare)) <= MOST_CELL_CHARACTERS
                        and (delimiter != "," or taken[0].count('"') % 2 == 0)
                    ):
                        yield line, bare
                    else:
                        source.skip(line, f"a cut or malformed row ({error})")
                    again.extendleft(reversed(taken[1:]))
                    line += 1
                    taken.clear()
        except DAMAGE as error:
            source.skip(line, f"the rest of the file is damaged ({error})")
