"""Lift the CDATA sections out of XML files, so that the parser need not go through them.

PAN's posts are such sections, and what is left without them is the same in nearly every file.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from profiler.support.arrays import Array, offsets_of
from profiler.support.kernels import kernel

# What each section is left with. It does not survive being read as HTML, or in an encoding other than UTF-8.
PLACEHOLDER = "<b>\ufdd0"
_OPENING = np.frombuffer(b"<![CDATA[", np.uint8)
_TAB, _NEWLINE, _RETURN, _GREATER, _BRACKET = b"\t\n\r>]"


class Lifted(NamedTuple):
    """File `i` had the texts `offsets[i]` up to `offsets[i + 1]`, and its frame has a zero byte for each.

    A file whose sections may not be well-formed has an empty frame.
    """

    frames: list[bytes]
    texts: pa.LargeStringArray
    offsets: Array


def lifted(files: Sequence[bytes]) -> Lifted:
    """The sections of these files that are not empty, with line ends as XML reads them."""
    data = np.frombuffer(b"".join([*files, bytes(len(_OPENING))]), np.uint8)  # The kernel looks this far ahead.
    frames, texts, text_ends = np.empty_like(data), np.empty_like(data), np.zeros(len(data) // len(_OPENING) + 1, int)
    frame_ends, offsets = np.zeros((2, len(files) + 1), int)
    _lift(data, offsets_of(np.array([len(file) for file in files])), frames, frame_ends, texts, text_ends, offsets)
    found = pa.LargeStringArray.from_buffers(offsets[-1], pa.py_buffer(text_ends), pa.py_buffer(texts))
    try:
        found.validate(full=True)
    except pa.ArrowInvalid:
        return Lifted([b""] * len(files), found[:0], np.zeros_like(offsets))
    return Lifted([frames[start:end].tobytes() for start, end in pairwise(frame_ends.tolist())], found, offsets)


def restored(frame: bytes) -> bytes:
    """A frame as XML, with a `PLACEHOLDER` for each section."""
    return frame.replace(b"\0", f"<![CDATA[{PLACEHOLDER}]]>".encode())


@kernel
def _lift(
    data: Array, starts: Array, frames: Array, frame_ends: Array, texts: Array, text_ends: Array, offsets: Array
) -> None:
    framed, filled, count, one = np.uint64(0), np.uint64(0), 0, np.uint64(1)
    for file in range(len(starts) - 1):
        i, end, sound = np.uint64(starts[file]), np.uint64(starts[file + 1]), True
        while i < end:
            matched = 0
            while matched < len(_OPENING) and data[i + np.uint64(matched)] == _OPENING[matched]:
                matched += 1
            if matched < len(_OPENING):
                frames[framed], sound = data[i], sound and data[i] != 0
                framed, i = framed + one, i + one
                continue
            i += np.uint64(matched)
            while i < end:
                byte = data[i]
                if byte == _BRACKET or byte < 32 or byte == 0xEF:
                    second, third = data[i + one], data[i + one + one]
                    if byte == _BRACKET and second == _BRACKET and third == _GREATER:
                        break
                    if byte == _RETURN:
                        byte, i = _NEWLINE, i + np.uint64(second == _NEWLINE)
                    sound &= byte >= 32 or byte == _TAB or byte == _NEWLINE
                    sound &= not (byte == 0xEF and second == 0xBF and third >= 0xBE)  # U+FFFE and U+FFFF.
                texts[filled] = byte
                filled, i = filled + one, i + one
            i += np.uint64(3)
            sound &= i <= end
            if filled > text_ends[count]:
                count += 1
                frames[framed], text_ends[count] = 0, filled
                framed += one
        framed = framed if sound else np.uint64(frame_ends[file])
        frame_ends[file + 1], offsets[file + 1] = framed, count
