"""Decode text to code points, and say what kind of character each one is."""

import unicodedata

import emoji
import numpy as np
import pyarrow as pa

from profiler.support.arrays import Array, utf8_of
from profiler.support.kernels import kernel
from profiler.text.spelling import plain_character

# Ordered so that the scanner tests a family with one comparison: `<= MARK` continues a word.
LOWER, UPPER, DIGIT, MARK, IDEOGRAPH, SYMBOL, PICTOGRAPH, FLAG, MODIFIER, JOINER, SPACE, NEWLINE = range(1, 13)
PADDING = 16  # The scanner looks this far past the last character without checking.

# Filled as code points turn up: classifying all 1.1 million would take longer than most runs.
CLASSES = np.zeros(0x110000, np.uint8)
FOLDED = np.zeros(0x110000, np.uint32)
LETTERS = np.zeros(0x110000, np.uint32)  # As `FOLDED` for a letter, and zero for anything else.
UNUSUAL = np.zeros(0x110000, np.bool_)  # Normalised spelling may replace it.

_TYPOGRAPHIC = {"’": "'", "‘": "'", "“": '"', "”": '"', "＃": "#", "＠": "@"}


def _classify(char: str) -> int:
    code, category = ord(char), unicodedata.category(char)
    if char == "\u200d":
        return JOINER
    if char in "\ufe0e\ufe0f\u20e3" or 0x1F3FB <= code <= 0x1F3FF or 0xE0020 <= code <= 0xE007F:
        return MODIFIER
    if 0x1F1E6 <= code <= 0x1F1FF:
        return FLAG
    if char in emoji.EMOJI_DATA:
        return PICTOGRAPH
    if category[0] == "M" or char in "\u200c\xad":
        return MARK
    if category[0] == "L":
        if unicodedata.name(char, "").startswith("CJK"):
            return IDEOGRAPH
        return UPPER if category in ("Lu", "Lt") else LOWER
    if category == "Nd":
        return DIGIT
    if char in "\n\r\u2028\u2029":
        return NEWLINE
    return SPACE if category[0] == "Z" or category in ("Cc", "Cf") else SYMBOL


def _learn(codes: Array) -> None:
    for code in codes[CLASSES[codes] == 0].tolist():
        char = chr(code)
        FOLDED[code] = ord(_TYPOGRAPHIC.get(char, char).lower()[0])
        LETTERS[code] = FOLDED[code] * char.isalpha()
        UNUSUAL[code] = plain_character(char) != char or 0x300 <= code <= 0x36F
        CLASSES[code] = _classify(char)  # Written last, since another thread takes it to mean "known".


@kernel
def _decode(data: Array, byte_offsets: Array, codes: Array, offsets: Array, seen: Array) -> None:
    n = 0
    for text in range(len(byte_offsets) - 1):
        i, end = byte_offsets[text], byte_offsets[text + 1]
        while i < end:
            code = np.int64(data[np.uint64(i)])
            i += 1
            if code >= 0x80:
                trailing = 1 + (code >= 0xE0) + (code >= 0xF0)
                code &= 0x3F >> trailing
                for _ in range(trailing):
                    code = code << 6 | data[i] & 0x3F
                    i += 1
                seen[code] = True
            codes[np.uint64(n)] = code
            n += 1
        codes[n] = 0
        n += 1
        offsets[text + 1] = n


def decode(texts: pa.LargeStringArray) -> tuple[Array, Array]:
    """The code points of all texts, each closed by a zero, and the offset at which each text starts."""
    byte_offsets, data = utf8_of(texts)
    data.flags.writeable = False  # Read-only and writable arrays would each be compiled for.
    codes = np.empty(byte_offsets[-1] - byte_offsets[0] + len(texts) + PADDING, np.uint32)
    offsets = np.zeros(len(texts) + 1, np.int64)
    seen = np.zeros(len(CLASSES), np.bool_)
    seen[:128] = True
    _decode(data, byte_offsets.copy(), codes, offsets, seen)
    _learn(np.flatnonzero(seen))
    codes = codes[: offsets[-1] + PADDING]
    codes[offsets[-1] :] = 0
    return codes, offsets
