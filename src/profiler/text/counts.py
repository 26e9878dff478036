"""Count hashed n-grams of any sequence of symbols, a row for each document."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy

from profiler.support.arrays import Array
from profiler.support.kernels import kernel
from profiler.support.row_sums import row_sums

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LOG_COUNT = (1 + np.log(np.maximum(np.arange(1024), 1))).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Sequences:
    """Sequence `i` is `symbols[starts[i]:ends[i]]`, and document `d` has sequences `offsets[d]` to `offsets[d + 1]`.

    >>> profiler.Sequences.of_keys(np.array([4, 4, 9]), np.array([0, 3])).count().counts.tolist()
    [2, 1]
    """

    symbols: Array
    starts: Array
    ends: Array
    offsets: Array

    @classmethod
    def of_keys(cls, keys: Array, offsets: Array) -> Sequences:
        """One symbol for each sequence, such as the account that a post answers."""
        starts = np.arange(len(keys))
        return cls(keys, starts, starts + 1, offsets)

    def count(self, shortest: int = 1, longest: int = 1, bits: int = 18) -> Counts:
        """Count n-grams in `2 ** bits` columns. Those of two or more symbols include a sequence's start and end."""
        room = int((self.ends - self.starts + 1).sum()) * (longest - shortest + 1)
        room = min(room, (len(self.offsets) - 1) << bits) + 1
        columns, counts = np.empty(room, np.int32), np.empty(room, np.int32)
        offsets, tally = np.zeros(len(self.offsets), np.int64), np.zeros(1 << bits, np.int32)
        symbols = np.require(self.symbols, np.uint64, ["C", "W"])
        _count(symbols, self.starts, self.ends, self.offsets, shortest, longest, bits, tally, offsets, columns, counts)
        return Counts(offsets, columns[: offsets[-1]], counts[: offsets[-1]], 1 << bits)


@dataclass(frozen=True, eq=False)
class Counts:
    """Counts in compressed rows. A row's columns are in order of first appearance."""

    offsets: Array
    columns: Array
    counts: Array
    width: int

    def matrix(self) -> csr_array:
        """The counts themselves."""
        offsets = self.offsets.astype(np.int32) if len(self.columns) < 2**31 else self.offsets
        return scipy.sparse.csr_array(
            (self.counts.astype(np.float32), self.columns, offsets), (len(offsets) - 1, self.width)
        )

    def tfidf(self, idf: Array, norm: float = 1.0) -> csr_array:
        """Sublinear counts times `idf`, each row scaled to length `norm`. Columns whose `idf` is zero are left out."""
        offsets, columns, values = self._weighed(idf, norm)
        return scipy.sparse.csr_array((values, columns, offsets), (len(offsets) - 1, self.width))

    def scores(self, idf: Array, norm: float, weights: Array) -> Array:
        """What `tfidf` gives, times a row of weights for each column."""
        return row_sums(*self._weighed(idf, norm), weights)

    def _weighed(self, idf: Array, norm: float) -> tuple[Array, Array, Array]:
        offsets = np.zeros(len(self.offsets), np.int32 if len(self.columns) < 2**31 else np.int64)
        columns, values = np.empty(len(self.columns), np.int32), np.empty(len(self.columns), np.float32)
        idf = np.require(idf, np.float32, ["C", "W"])
        _weigh(self.offsets, self.columns, self.counts, idf, float(norm), offsets, columns, values)
        return offsets, columns[: offsets[-1]], values[: offsets[-1]]

    def repetition(self) -> Array:
        """For each row: its total, the share that is distinct, and the chance that two agree."""
        found = np.full((len(self.offsets) - 1, 3), np.nan, np.float32)
        _repetition(self.offsets, self.counts, found)
        return found


@kernel
def _count(
    symbols: Array,
    starts: Array,
    ends: Array,
    documents: Array,
    shortest: int,
    longest: int,
    bits: int,
    tally: Array,
    offsets: Array,
    columns: Array,
    counts: Array,
) -> None:
    filled, one, drop = np.uint64(0), np.uint64(1), np.uint64(64 - bits)
    for document in range(len(documents) - 1):
        first = filled
        for n in range(shortest, longest + 1):
            # After n shifts a symbol has left the 64-bit window. Two steps, since a shift by 64 is undefined.
            shift = np.uint64((63 + n) // n - 1)
            for sequence in range(documents[document], documents[document + 1]):
                window, start, end = np.uint64(0), np.uint64(starts[sequence]), np.uint64(ends[sequence])
                for i in range(start, end + np.uint64(n > 1 and end > start)):
                    window = (window << shift << one) + (symbols[i] if i < end else np.uint64(0))
                    column = (window + np.uint64(n)) * np.uint64(0x9E3779B97F4A7C15) >> drop
                    columns[filled] = column  # Kept only if new: a branch here would be mispredicted half the time.
                    filled += np.uint64(tally[column] == 0)
                    tally[column] += 1
        for i in range(first, filled):
            counts[i] = tally[np.uint64(columns[i])]
            tally[np.uint64(columns[i])] = 0
        offsets[document + 1] = filled


@kernel
def _weigh(
    offsets: Array, columns: Array, counts: Array, idf: Array, norm: float, kept: Array, known: Array, values: Array
) -> None:
    filled = np.uint64(0)
    for row in range(len(offsets) - 1):
        first, squares = filled, 0.0
        for i in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            count = np.uint64(counts[i])
            value = idf[np.uint64(columns[i])] * (LOG_COUNT[count] if count < 1024 else np.float32(1 + np.log(count)))
            known[filled], values[filled] = columns[i], value
            filled += np.uint64(value != 0)
            squares += value * value
        scale = np.float32(norm / np.sqrt(squares))
        for i in range(first, filled):
            values[i] *= scale
        kept[row + 1] = filled


@kernel
def _repetition(offsets: Array, counts: Array, found: Array) -> None:
    for row in range(len(offsets) - 1):
        total, pairs = 0, 0
        for i in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            count = np.int64(counts[i])
            total, pairs = total + count, pairs + count * (count - 1)
        found[row, 0] = total
        if total > 1:
            found[row, 1] = (offsets[row + 1] - offsets[row]) / total
            found[row, 2] = pairs / (total * (total - 1))
