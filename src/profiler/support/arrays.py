"""Ragged arrays: one flat array cut into rows by offsets, where row `i` is `flat[offsets[i]:offsets[i + 1]]`."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from pyarrow import LargeStringArray

Array = NDArray[Any]


def offsets_of(lengths: Array) -> Array:
    """From the lengths of rows to where each starts in one flat array, and where the last ends.

    >>> profiler.offsets_of(np.array([2, 1]))
    array([0, 2, 3])
    """
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners_of(offsets: Array) -> Array:
    """From the offsets of rows to the row that holds each position of their flat array.

    >>> profiler.owners_of(np.array([0, 2, 3]))
    array([0, 0, 1])
    """
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def batches_of(sizes: Array, size: int) -> list[Array]:
    """Row numbers in runs whose `sizes` add up to about `size`."""
    batch = offsets_of(sizes)[:-1] // size
    return np.split(np.arange(len(batch)), np.flatnonzero(np.diff(batch)) + 1)


def take_spans(starts: Array, ends: Array) -> tuple[Array, Array]:
    """The flat positions that these spans cover, and the offsets of the spans among them.

    >>> profiler.take_spans(np.array([5, 9]), np.array([7, 10]))
    (array([5, 6, 9]), array([0, 2, 3]))
    """
    offsets = offsets_of(ends - starts)
    return np.repeat(starts - offsets[:-1], ends - starts) + np.arange(offsets[-1]), offsets


def take_rows(offsets: Array, rows: Array) -> tuple[Array, Array]:
    """The flat positions of the chosen rows, and their new offsets."""
    return take_spans(offsets[rows], offsets[rows + 1])


def utf8_of(text: "LargeStringArray") -> tuple[Array, Array]:
    """Where each text starts and the last one ends, and the bytes that they are in."""
    _, offsets, data = text.buffers()
    bounds = np.frombuffer(offsets, np.int64)[text.offset : text.offset + len(text) + 1]
    return bounds, np.frombuffer(data or b"", np.uint8)
