"""A sparse matrix times a dense one, without importing SciPy, which takes longer than a small run's work."""

import numpy as np

from profiler.support.arrays import Array
from profiler.support.kernels import kernel

NARROW = 8


def row_sums(offsets: Array, rows: Array, scales: Array, table: Array) -> Array:
    """For each span of `offsets`, the sum of its `rows` of a 2-D table, each times its scale, in the table's type."""
    if len(rows) and not 0 <= rows.min() <= rows.max() < len(table):
        raise ValueError(f"A table of {len(table)} rows is too short for its features.")
    sums = np.zeros((len(offsets) - 1, table.shape[1]), table.dtype)
    fixed = np.ascontiguousarray(table).view()
    fixed.flags.writeable = False  # Some tables are not, and one kind needs only one kernel.
    _row_sums(offsets.astype(np.int64), rows, scales, fixed, sums)
    return sums


@kernel
def _row_sums(offsets: Array, rows: Array, scales: Array, table: Array, sums: Array) -> None:
    for span in range(len(sums)):
        total, first, last = sums[span], np.uint64(offsets[span]), np.uint64(offsets[span + 1])
        if len(total) < NARROW:  # One sum at a time stays in a register.
            for column in range(len(total)):
                running = total[column]
                for i in range(first, last):
                    running += scales[i] * table[np.uint64(rows[i]), column]
                total[column] = running
        else:
            for i in range(first, last):
                row, scale = table[np.uint64(rows[i])], scales[i]
                for column in range(len(total)):
                    total[column] += scale * row[column]
