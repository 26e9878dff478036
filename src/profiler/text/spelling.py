"""Normalised spelling: one way to write what people type in many. A text never gets longer by it.

Saved models name the version that they were trained with, so the rules of version 1 never change.
"""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from profiler.support.arrays import Array
from profiler.support.kernels import kernel

AS_TYPED, SPELLING = 0, 1
# Saved models rely on this file and hold no copy of it. Other vectors need another file, and this one stays.
VECTORS_FILE = Path(__file__).with_name("vectors-1.npz")

_APOSTROPHES = "´`ʼʻ′＇｀"
_STYLED = re.compile(r"(?:LATIN LETTER SMALL CAPITAL|(?:NEGATIVE )?(?:SQUARED|CIRCLED) LATIN CAPITAL LETTER) (\w)")
_STRETCH = re.compile(r"([^\W\d_])\1{2,}", re.IGNORECASE)
_LINK_OR_WORD = re.compile(r"(https?://\S+|www\.\S+|@\w+)|[^\W\d_]+")
_DOUBLED_IN_SPANISH = re.compile(r"[aeiou](l{3,}|r{3,})[aeiouáéíóú]", re.IGNORECASE)
_STRESSED = {"too", "off"}  # Stretched, these are likelier than their commoner twins "to" and "of".
MOST_STRETCHES = 4


@cache
def plain_character(char: str) -> str:
    """The ordinary character for a styled or full-width one, or nothing for a line or hyphen drawn over a word."""
    if char in _APOSTROPHES:
        return "'"
    if char in "\xad\u0332\u0333\u0335\u0336\u0337\u0338":
        return ""
    if styled := _STYLED.fullmatch(unicodedata.name(char, "")):
        return styled[1].lower()
    plain = unicodedata.normalize("NFKC", char)
    return plain if len(plain) == 1 else char


@cache
def _rarities() -> dict[str, float]:
    with np.load(VECTORS_FILE) as stored:
        return dict(zip(stored["words"].astype(str).tolist(), stored["weight"].tolist(), strict=True))


@lru_cache(maxsize=1 << 14)
def _unstretched(word: str) -> str:
    """Each run of a letter cut to one or two, whichever gives the commonest English word, and otherwise to one."""
    runs = list(_STRETCH.finditer(word))
    if not runs or runs[0][0] == word:
        return word[:3] if runs else word
    spellings = [word]
    for run in reversed(runs[:MOST_STRETCHES]):
        spellings = [each[: run.start() + kept] + each[run.end() :] for each in spellings for kept in (1, 2)]
    if known := [each for each in spellings if each.lower() in _rarities()]:
        return min(known, key=lambda each: (each.lower() not in _STRESSED, _rarities()[each.lower()]))
    doubled = {found.start(1) for found in _DOUBLED_IN_SPANISH.finditer(word)}
    return _STRETCH.sub(lambda run: run[0][: 1 + (run.start() in doubled)], word)


def normalise(text: str) -> str:
    """The text with ordinary letters and apostrophes, composed accents, and no stretched words."""
    if not text.isascii() or "`" in text:
        composed = unicodedata.normalize("NFC", plain := "".join(map(plain_character, text)))
        text = min(composed, plain, key=len)
    if _STRETCH.search(text):
        text = _LINK_OR_WORD.sub(lambda found: found[1] or _unstretched(found[0]), text)
    return text


@kernel
def find_unusual(
    codes: Array, letters: Array, unusual: Array, starts: Array, ends: Array, spans: Array, skipped: Array, found: Array
) -> None:
    """Flag each span of tokens that has an unusual character or a letter three times over, outside `skipped` tokens."""
    for entry in range(len(found)):
        odd = False
        for token in range(np.uint64(spans[0, entry]), np.uint64(spans[1, entry])):
            last, before = np.uint32(0), np.uint32(0)
            for i in range(np.uint64(starts[token]), np.uint64(starts[token] if skipped[token] else ends[token])):
                letter = letters[np.uint64(codes[i])]
                odd |= unusual[np.uint64(codes[i])] | ((letter == last) & (letter == before) & (letter != 0))
                last, before = letter, last
        found[entry] = odd
