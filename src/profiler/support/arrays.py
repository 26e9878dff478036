"""Ragged arrays: one flat array cut into rows by offsets, where row `i` is `flat[offsets[i]:offsets[i + 1]]`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def offsets_of(lengths: Array) -> Array:
    """The offsets of rows of these lengths."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners_of(offsets: Array) -> Array:
    """For each flat position, the row that holds it."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def batches_of(sizes: Array, size: int) -> list[Array]:
    """Row numbers in runs whose `sizes` add up to about `size`."""
    batch = offsets_of(sizes)[:-1] // size
    return np.split(np.arange(len(batch)), np.flatnonzero(np.diff(batch)) + 1)


def take_spans(starts: Array, ends: Array) -> tuple[Array, Array]:
    """The flat positions that these spans cover, and the offsets of the spans among them."""
    offsets = offsets_of(ends - starts)
    return np.repeat(starts - offsets[:-1], ends - starts) + np.arange(offsets[-1]), offsets


def take_rows(offsets: Array, rows: Array) -> tuple[Array, Array]:
    """The flat positions of the chosen rows, and their new offsets."""
    return take_spans(offsets[rows], offsets[rows + 1])
