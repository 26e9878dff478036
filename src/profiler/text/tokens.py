"""The tweet tokeniser that every plugin shares."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from profiler.support.arrays import Array
from profiler.text import characters
from profiler.text.scanner import Kind, scan
from profiler.text.spelling import find_unusual, normalise

_BY_TOKEN = "starts", "ends", "kinds", "cases", "gaps", "hashes"


@dataclass(frozen=True, eq=False)
class Tokens:
    """The tokens of many texts, as flat arrays. Text `i` has tokens `offsets[i]` up to `offsets[i + 1]`.

    Attributes:
        codes: The code points of all texts.
        text_offsets: Where each text starts in `codes`.
        starts, ends: Each token's span in `codes`.
        kinds, cases: Each token's `Kind` and `Case`.
        gaps: What precedes each token: 0 nothing, 1 a space or the start of the text, 2 a line break.
        hashes: A 64-bit hash of each token in lower case, without skin tones, and with runs of a letter or mark cut to
            three. All links have the same hash, since their spelling depends on the format that they came in.

    >>> profiler.tokenize(["one two", "three"]).offsets
    array([0, 2, 3])
    """

    codes: Array
    text_offsets: Array
    offsets: Array
    starts: Array
    ends: Array
    kinds: Array
    cases: Array
    gaps: Array
    hashes: Array

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, text: int) -> list[str]:
        """The tokens of one text, as they were written."""
        return self.strings(range(self.offsets[:-1][text], self.offsets[1:][text]))

    def strings(self, positions: Iterable[int]) -> list[str]:
        """The tokens at these positions in the flat arrays, as they were written."""
        return [self.codes[self.starts[i] : self.ends[i]].tobytes().decode("utf-32-le") for i in positions]

    def take(self, positions: Array) -> "Tokens":
        """Only these tokens, for documents that keep their own spans of them."""
        return replace(self, **{name: getattr(self, name).take(positions) for name in _BY_TOKEN})

    def respelled(self, starts: Array, ends: Array) -> tuple["Tokens", Array, Array]:
        """For these spans of tokens: flat arrays that also hold them in normalised spelling, and their spans there.

        Only the few spans that may change are scanned again.
        """
        odd, skipped = np.empty(len(starts), bool), (self.kinds == Kind.LINK) | (self.kinds == Kind.MENTION)
        tables, spans = (characters.LETTERS, characters.UNUSUAL), np.array([starts, ends], np.int64)
        find_unusual(self.codes, *tables, self.starts, self.ends, spans, skipped, odd)
        if not odd.any():
            return self, starts, ends
        bounds = zip(self.starts[starts[odd]].tolist(), self.ends[ends[odd] - 1].tolist(), strict=True)
        more = tokenize(normalise(self.codes[start:end].tobytes().decode("utf-32-le")) for start, end in bounds)
        more = replace(more, starts=more.starts + len(self.codes), ends=more.ends + len(self.codes))
        spans[:, odd] = len(self.kinds) + np.array([more.offsets[:-1], more.offsets[1:]])
        joined = {name: np.concatenate([getattr(self, name), getattr(more, name)]) for name in ("codes", *_BY_TOKEN)}
        return replace(self, **joined), spans[0], spans[1]

    def hashes_without(self, *kinds: Kind) -> Array:
        """The hashes, where every token of one of `kinds` says only its kind."""
        masked = np.isin(np.arange(len(Kind)), kinds)[self.kinds]
        return np.where(masked, self.kinds, self.hashes)


def tokenize(texts: Iterable[str]) -> Tokens:
    """Split texts into words, numbers, hashtags, mentions, links, emoji, emoticons and punctuation.

    >>> profiler.tokenize(["Can't wait!!! #friday :-) https://t.co/x"])[0]
    ["Can't", 'wait', '!!!', '#friday', ':-)', 'https://t.co/x']
    """
    array = pa.array(texts if isinstance(texts, pd.Series) else list(texts), pa.large_string())
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    codes, text_offsets = characters.decode(array)
    offsets = np.zeros(len(text_offsets), np.int64)
    for room in (len(codes) // 3, len(codes)):  # The less is nearly always enough, and its memory can be reused.
        columns = [np.empty(room, dtype) for dtype in (np.int64, np.int64, np.uint8, np.uint8, np.uint8, np.uint64)]
        if scan(codes, text_offsets, characters.CLASSES, characters.FOLDED, offsets, *columns):
            break
    return Tokens(codes, text_offsets, offsets, *(column[: offsets[-1]] for column in columns))
