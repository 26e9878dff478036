"""Score counted n-grams in one pass. Making their TF-IDF matrix first takes three times as long."""

from dataclasses import dataclass

import numpy as np

from profiler.support.arrays import Array
from profiler.support.kernels import kernel
from profiler.text.counts import LOG_COUNT, Counts


@dataclass(frozen=True, eq=False)
class Counted:
    """What a TF-IDF matrix would be made from: each block's counts, IDFs, and length of a row."""

    blocks: list[Counts]
    idf: Array
    lengths: list[float]


def packed(idf: Array, emphasis: Array | None, weights: Array) -> tuple[Array, Array]:
    """Each block's columns' rows in some tables, and those tables: one for every eight outputs.

    For a count of one, a row has the value times each weight, and its square before and after `emphasis`. Unused
    columns share the first row and the commonest come next, so that most look-ups stay in the processor's cache.
    """
    used = np.flatnonzero(idf)
    used = used[np.argsort(idf.ravel()[used], kind="stable")]
    plain = idf.ravel()[used]
    values = plain if emphasis is None else plain * emphasis[used]
    weighted = np.pad(values[:, None] * weights[used], ((0, 0), (0, -weights.shape[1] % 8)))
    tables = [np.column_stack([eight, plain**2, values**2]) for eight in np.hsplit(weighted, weighted.shape[1] // 8)]
    slots = np.zeros(idf.size, np.uint32)
    slots[used] = np.arange(1, len(used) + 1)
    return slots.reshape(idf.shape), np.ascontiguousarray(np.pad(tables, ((0, 0), (1, 0), (0, 0))), np.float32)


def products(counted: Counted, slots: Array, tables: Array) -> tuple[Array, Array]:
    """The emphasised TF-IDF rows times the weights, with zeros up to a multiple of eight, and those rows' lengths."""
    product, squares = np.zeros(1), np.zeros(1)
    for counts, block_slots, length in zip(counted.blocks, slots, counted.lengths, strict=True):
        sums = np.zeros((len(tables), len(counts.offsets) - 1, 10), np.float32)
        for table, into in zip(tables, sums, strict=True):
            _sum_rows(counts.offsets, counts.columns, counts.counts, LOG_COUNT, block_slots, table, into)
        scale = length / np.sqrt(sums[0, :, 8:9].clip(1e-20), dtype=float)
        product, squares = product + scale * np.hstack([*sums[:, :, :8]]), squares + scale**2 * sums[0, :, 9:]
    return product, np.sqrt(squares)


@kernel
def _sum_rows(
    offsets: Array, columns: Array, counts: Array, log_count: Array, slots: Array, table: Array, sums: Array
) -> None:
    for document in range(len(sums)):
        # Sums of their own stay in registers, which is much faster than an array of them.
        a = b = c = d = e = f = g = h = plain = emphasised = np.float32(0)
        for i in range(np.uint64(offsets[document]), np.uint64(offsets[document + 1])):
            row, count = slots[np.uint64(columns[i])], counts[i]
            value = log_count[np.uint64(count)] if count < 1024 else np.float32(1 + np.log(count))
            a, b = a + value * table[row, 0], b + value * table[row, 1]
            c, d = c + value * table[row, 2], d + value * table[row, 3]
            e, f = e + value * table[row, 4], f + value * table[row, 5]
            g, h = g + value * table[row, 6], h + value * table[row, 7]
            plain, emphasised = plain + value * value * table[row, 8], emphasised + value * value * table[row, 9]
        for output, total in enumerate((a, b, c, d, e, f, g, h, plain, emphasised)):
            sums[document, output] = total
