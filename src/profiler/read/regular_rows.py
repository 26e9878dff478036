"""Hand delimited text to Arrow's parser, once it is known to hold nothing that the parser would read too kindly."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from profiler.corpus.posts import TEXT
from profiler.support.arrays import Array

_QUOTE, _FEED, _RETURN = b'"\n\r'


class Regular(NamedTuple):
    """The whole rows at the start of some text. Lines are counted from 0.

    Attributes:
        cells: A column of text for each of a row's cells.
        firsts, lasts: Each row's first and last line. A blank line is no row.
        bounds: Where each line starts, and where the last one ends.
    """

    cells: pa.Table
    firsts: Array
    lasts: Array
    bounds: Array


def regular_rows(text: bytes, delimiter: str, quoted: bool, width: int, most_bytes: int) -> Regular | None:
    """None unless there is a whole row, and each is UTF-8, is quoted by the rules, and has `width` cells."""
    from pyarrow import csv

    data = np.frombuffer(text, np.uint8)
    quotes = np.flatnonzero(data == _QUOTE) if quoted else np.zeros(0, int)
    bounds = np.append(0, np.flatnonzero(data == _FEED) + 1)
    lasts = np.flatnonzero(_outside(bounds[1:], quotes))
    if not len(lasts) or text.startswith("\ufeff".encode()):  # Arrow would drop that.
        return None
    bounds, firsts = bounds[: lasts[-1] + 2], np.append(0, lasts[:-1] + 1)
    data, quotes, sizes = data[: bounds[-1]], quotes[quotes < bounds[-1]], bounds[lasts + 1] - bounds[firsts]
    returns = np.flatnonzero(data == _RETURN)
    # A quotation mark opens a cell, closes one, or is doubled. The last byte is a line feed, and so is that at -1.
    beside = np.append(data[quotes[::2] - 1], data[quotes[1::2] + 1])
    if (
        sizes.max() > most_bytes
        or not np.isin(beside, [ord(delimiter), _QUOTE, _FEED, _RETURN]).all()
        or _outside(returns[data[returns + 1] != _FEED], quotes).any()
    ):
        return None
    names = list(map(str, range(width)))
    try:
        cells = csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)),
            csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            csv.ParseOptions(delimiter=delimiter, quote_char=quoted and '"', newlines_in_values=True),
            csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT)),
        )
    except pa.ArrowInvalid:
        return None
    filled = sizes > 1 + (data[bounds[firsts]] == _RETURN)
    return Regular(cells, firsts[filled], lasts[filled], bounds)


def _outside(places: Array, quotes: Array) -> Array:
    """A mask of the places that are not within quotation marks."""
    return np.searchsorted(quotes, places) % 2 == 0
