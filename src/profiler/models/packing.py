"""Save a large array of floats without its empty rows, and in half precision if that loses nothing.

Most hashed columns are empty, and inflating their zeros would be most of the time that opening a model takes.
"""

import math
from collections.abc import Sequence

import numpy as np

from profiler.support.arrays import Array

FEWEST_BYTES = 2**19
WIDEST_ROW = 4096  # Longer rows are not a column's weights, and each of their values is taken singly.


def _row_length(shape: Sequence[int]) -> int:
    return shape[-1] if len(shape) > 1 and shape[-1] <= WIDEST_ROW else 1


def packed(array: Array) -> tuple[Array, Array] | None:
    """The rows that hold anything, and a bit for each row that says which. None unless that halves the array."""
    if array.dtype.kind != "f" or array.nbytes < FEWEST_BYTES or not array.flags.c_contiguous:
        return None
    rows = array.reshape(-1, _row_length(array.shape))
    filled = rows.any(axis=1)
    kept = rows[filled]
    with np.errstate(over="ignore"):
        halved = kept.astype(np.float16)
    kept = halved if np.array_equal(halved, kept) else kept
    return (kept, np.packbits(filled)) if kept.nbytes <= array.nbytes / 2 else None


def unpacked(kept: Array, filled: Array, shape: Sequence[int], dtype: str) -> Array:
    """The array of this shape and type that `packed` was given."""
    length = _row_length(shape)
    rows = np.zeros((math.prod(shape) // length, length), dtype)
    whole_row = f"V{length * rows.itemsize}"  # As one value, which is copied several times faster.
    rows.view(whole_row)[np.flatnonzero(np.unpackbits(filled).view(bool))] = kept.astype(dtype).view(whole_row)
    return rows.reshape(shape)
