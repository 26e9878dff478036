"""Find the outermost objects in a stream of JSON, without parsing them."""

from collections.abc import Sequence

import numpy as np

from profiler.support.arrays import Array
from profiler.support.kernels import kernel

_QUOTE, _BACKSLASH, _NEWLINE, _OPEN, _CLOSE = b'"\\\n{}'


def cut_objects(rest: bytes, block: bytes) -> tuple[Sequence[bytes], Array, bytes, int]:
    """The whole objects, the line of each, what is left over, and the number of lines before that."""
    data = rest + block
    spans = np.empty((data.count(b"{") + 1, 3), np.int64)
    count = _find_objects(np.frombuffer(data, np.uint8), spans)
    found = [data[start:end] for start, end in spans[:count, :2].tolist()]
    return found, spans[:count, 2], data[spans[count, 0] :], spans[count, 2]


@kernel
def _find_objects(data: Array, spans: Array) -> int:
    """Count the whole objects, and fill in each one's start, end and line, then the start and line of the rest."""
    count, depth, line, i = 0, 0, 0, 0
    while i < len(data):
        byte = data[np.uint64(i)]
        if byte == _QUOTE and depth:
            i += 1
            while i < len(data) and data[np.uint64(i)] != _QUOTE and data[np.uint64(i)] != _NEWLINE:
                i += 2 if data[np.uint64(i)] == _BACKSLASH else 1
            line += i < len(data) and data[i] == _NEWLINE
        elif byte == _NEWLINE:
            line += 1
        elif byte == _OPEN:
            if depth == 0:
                spans[count, 0], spans[count, 2] = i, line
            depth += 1
        elif byte == _CLOSE and depth:
            depth -= 1
            if depth == 0:
                spans[count, 1] = i + 1
                count += 1
        i += 1
    if depth == 0:
        spans[count, 0], spans[count, 2] = len(data), line
    return count
