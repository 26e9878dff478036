"""Mend text that a tool damaged on its way into a file: Python's `b'...'`, R's `<U+...>` and mojibake."""

import ast
import re
import warnings
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from profiler.corpus.posts import TEXT, holds, replaced, rows_with
from profiler.read.values import without_surrogates
from profiler.support.arrays import Array

_BYTES = r"""^b(?:'(?:[ -&(-\[\]-~]|\\.)*'|"(?:[ !#-\[\]-~]|\\.)*")$"""
_R_BYTES = re.compile(r"<(?:c[2-9a-f]|[de][0-9a-f]|f[0-4])>(?:<(?:[89ab][0-9a-f]|U\+00[89AB][0-9A-F]|ed)>)+")
_R_CHARACTER = re.compile(r"<U\+((?:000[0-9A-F]|0010)?[0-9A-F]{4})>")
# A whole UTF-8 character as Windows-1252 shows it, or the start of one in Mac Roman. ftfy judges the rest.
_TRAIL = r"[\x{80}-\x{bf}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MOJIBAKE = rf"[ÂÃÄÅÎÏÐÑ×ØÙ]{_TRAIL}|[à-ï]{_TRAIL}{{2}}|â€|ðŸ|‚Ä|√[©°±≥≠∫º£ß]|\x{{f8ff}}ü"


def repaired(text: pa.Array) -> pa.Array:
    """The texts with their damage undone. Quick tests of the bytes pick the few that are looked at."""
    begun = pc.or_(pc.starts_with(text, "b'"), pc.starts_with(text, 'b"'))
    # Someone may type b'so'. An escape, or a column full of them, shows that Python wrote it.
    if 2 * begun.true_count <= len(text) - text.null_count:
        text = _mended(text, begun, r"\\x[c-f][0-9a-f]\\x[89ab]", _from_python_bytes)
    else:
        text = _mended(text, begun, _BYTES, _from_python_bytes)
    text = _mended(text, holds(text, "<"), r"<U\+[0-9A-F]{4}|<[c-f][0-9a-f]><", _from_r_escapes)
    return _mended(text, rows_with(text, _accents_in_a_row), _MOJIBAKE, _from_mojibake)


def _mended(text: pa.Array, suspects: pa.Array, pattern: str, mend: Callable[[str], str]) -> pa.Array:
    """With `mend` applied to those of the suspects that match a pattern."""
    if not suspects.true_count:
        return text
    suspects = suspects.fill_null(False)
    matches = pc.match_substring_regex(text.filter(suspects), pattern).fill_null(False)
    if not matches.true_count:
        return text
    damaged = pc.replace_with_mask(suspects, suspects, matches)
    mended = [without_surrogates(mend(each)) for each in text.filter(damaged).to_pylist()]
    return replaced(text, damaged, pa.array(mended, TEXT))


def _accents_in_a_row(data: Array) -> Array:
    """Where UTF-8 has a character of Latin-1 beside another that is not ASCII."""
    places = np.flatnonzero((data | 1) == 0xC3)
    before, after = data.take(places - 1, mode="clip"), data.take(places + 2, mode="clip")
    return places[((before | after) > 127) | (places + 2 >= len(data))]


def _from_python_bytes(text: str) -> str:
    if not re.fullmatch(_BYTES, text):
        return text
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text).decode(errors="replace")
    except (SyntaxError, ValueError):
        return text


def _from_r_bytes(found: re.Match[str]) -> str:
    try:
        return bytes.fromhex(re.sub(r"U\+00|[<>]", "", found[0])).decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return found[0]


def _from_r_escapes(text: str) -> str:
    text = _R_CHARACTER.sub(lambda found: chr(int(found[1], 16)), _R_BYTES.sub(_from_r_bytes, text))
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # Two surrogates make one emoji.


def _from_mojibake(text: str) -> str:
    import ftfy

    return ftfy.fix_encoding(text, fix_c1_controls=False)
