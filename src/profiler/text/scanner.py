"""The tokeniser's rules, as one compiled pass over code points.

Every text ends in a zero, which is a space, so no rule needs to test for the end. Indexes are cast to unsigned in the
hot loops, which spares numba's check for negative ones.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from profiler.support.arrays import Array
from profiler.support.kernels import kernel, subroutine
from profiler.text.characters import (
    DIGIT,
    FLAG,
    IDEOGRAPH,
    JOINER,
    LOWER,
    MARK,
    MODIFIER,
    NEWLINE,
    PICTOGRAPH,
    SPACE,
    SYMBOL,
    UPPER,
)


class Kind(IntEnum):
    """What a token is.

    >>> profiler.Kind(profiler.tokenize(["#monday"]).kinds[0]).name
    'HASHTAG'
    """

    WORD = 0
    NUMBER = 1
    HASHTAG = 2
    MENTION = 3
    LINK = 4
    EMOJI = 5
    EMOTICON = 6
    PUNCTUATION = 7


class Case(IntEnum):
    """How a token is capitalised.

    >>> profiler.Case(profiler.tokenize(["WOW"]).cases[0]).name
    'UPPER'
    """

    LOWER = 0
    TITLE = 1
    UPPER = 2
    MIXED = 3


def _packed(text: str) -> int:
    """Up to eight ASCII characters as one integer, which a kernel compares in one step."""
    return int.from_bytes(text.encode(), "big")


WORD, NUMBER, HASHTAG, MENTION, LINK, EMOJI, EMOTICON, PUNCTUATION = map(int, Kind)
AT, HASH, DOT, COMMA, COLON, SLASH, DASH, UNDERSCORE, APOSTROPHE, OPEN, CLOSE = map(ord, "@#.,:/-_'()")
HTTP, HTTPS, SCHEME_END, WWW = map(_packed, ["http", "https", "://", "www."])
COM, ORG, NET, GOV, EDU, SOCIAL = map(_packed, ["com", "org", "net", "gov", "edu", "social"])
FNV_START, FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
Spelling = tuple[Any, ...]  # A hash, upper and lower case letters, the last one, its repeats.
_UNSPELLED = FNV_START, 0, 0, 0, 0
LONGEST_HOST = 253
LONGEST_EMOTICON = 5

# Model-labelled. Compared in lower case, so `:P` and `XD` are covered.
_FACES = [eyes + nose + mouth for eyes in ":;=" for nose in ("", "-", "'") for mouth in ")(][dpo/\\|*3s$@"]
_OTHERS = ["<3", "</3", "xd", "^_^", "^^", "^.^", "-_-", "-.-", "o_o", "t_t", ">_<", ">.<", "*_*", ">:(", "\\o/", ":v"]
EMOTICONS = np.array(sorted(map(_packed, _FACES + _OTHERS)), np.int64)
STARTS_EMOTICON = np.isin(np.arange(1 << 14), [ord(face[0]) << 7 | ord(face[1]) for face in _FACES + _OTHERS])
ENDS_SENTENCE = np.isin(np.arange(128), list(b".,;:!?'\"]>)"))


@subroutine
def _is_tone(code: int) -> bool:
    return 0x1F3FB <= code <= 0x1F3FF


@subroutine
def _pack(codes: Array, folded: Array, start: int, end: int) -> int:
    packed = 0
    for i in range(start, end):
        code = folded[codes[i]]
        packed = packed << 8 | (code if code < 128 else 255)
    return packed


@subroutine
def _may_start_emoticon(codes: Array, folded: Array, i: int) -> bool:
    code, second = folded[np.uint64(codes[np.uint64(i)])], folded[np.uint64(codes[np.uint64(i + 1)])]
    return (code | second) < 128 and STARTS_EMOTICON[np.uint64(code << 7 | second)]


@subroutine
def _emoticon_end(codes: Array, classes: Array, folded: Array, i: int) -> int:
    for length in range(LONGEST_EMOTICON, 1, -1):
        packed, low, high = _pack(codes, folded, i, i + length), 0, len(EMOTICONS) - 1
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if EMOTICONS[middle] < packed else (low, middle)
        if EMOTICONS[low] == packed:
            end = i + length
            while codes[end] == codes[end - 1] and codes[end] != SLASH:
                end += 1
            bracket = codes[end - 1] == CLOSE
            if bracket or (classes[codes[end]] > MARK and codes[end] != SLASH):
                return end
    return i


@subroutine
def _host_end(codes: Array, classes: Array, folded: Array, i: int) -> int:
    """The end of a host name that starts at `i`, or `i` if the dots there may be a missing space instead."""
    end, last_dot = i, i
    while end - i < LONGEST_HOST and codes[end] < 128:
        if codes[end] == DOT and codes[end + 1] < 128 and classes[codes[end + 1]] <= DIGIT:
            last_dot = end
        elif classes[codes[end]] > DIGIT and codes[end] != DASH:
            break
        end += 1
    if last_dot == i or not 2 < end - last_dot < 9 or classes[codes[last_dot + 1]] == DIGIT:
        return i
    suffix = _pack(codes, folded, last_dot + 1, end)
    usual = suffix == COM or suffix == ORG or suffix == NET or suffix == GOV or suffix == EDU or suffix == SOCIAL
    return end if usual or codes[end] == SLASH or _pack(codes, folded, i, i + 4) == WWW else i


@subroutine
def _link_end(codes: Array, classes: Array, end: int) -> int:
    """Take everything up to a space or an emoji, then give back the punctuation of the sentence around it."""
    least, brackets = end, 0
    while classes[np.uint64(codes[np.uint64(end)])] <= SYMBOL:
        code = codes[np.uint64(end)]
        brackets += np.int64(code == OPEN) - np.int64(code == CLOSE)
        end += 1
    while end > least:
        code = codes[end - 1]
        if not (ENDS_SENTENCE[code] if code < 128 else classes[code] == SYMBOL) or (code == CLOSE and brackets >= 0):
            break
        brackets += code == CLOSE
        end -= 1
    return end


@subroutine
def _word_end(codes: Array, classes: Array, folded: Array, end: int, joins: bool) -> int:
    while True:
        while classes[np.uint64(codes[np.uint64(end)])] <= MARK:
            end += 1
        code, following = folded[np.uint64(codes[np.uint64(end)])], classes[np.uint64(codes[np.uint64(end + 1)])]
        if code == 32:
            return end
        in_word = following <= UPPER and (classes[code] == JOINER or (joins and (code == APOSTROPHE or code == DASH)))
        in_number = joins and following == DIGIT and classes[codes[end - 1]] == DIGIT
        in_tag = not joins and classes[code] == IDEOGRAPH
        if not (
            code == UNDERSCORE or in_word or in_tag or (in_number and (code == DOT or code == COMMA or code == COLON))
        ):
            return end
        end += 1


@subroutine
def _emoji_end(codes: Array, classes: Array, end: int) -> int:
    while True:
        if classes[codes[end]] == MODIFIER:
            end += 1
        elif classes[codes[end]] == JOINER and classes[codes[end + 1]] == PICTOGRAPH:
            end += 2
        else:
            return end


@subroutine
def _token_at(codes: Array, classes: Array, folded: Array, i: int) -> tuple[int, int, int]:
    """The kind and end of the token that starts at `i`, and the end of its scheme or host if it is a link."""
    code, second = folded[np.uint64(codes[np.uint64(i)])], folded[np.uint64(codes[np.uint64(i + 1)])]
    first_class, second_class = classes[np.uint64(codes[np.uint64(i)])], classes[np.uint64(codes[np.uint64(i + 1)])]
    if _may_start_emoticon(codes, folded, i):
        end = _emoticon_end(codes, classes, folded, i)
        if end > i:
            return EMOTICON, end, 0
    keycap = second == 0x20E3 or (second == 0xFE0F and codes[i + 2] == 0x20E3)
    if keycap or PICTOGRAPH <= first_class <= MODIFIER:
        return EMOJI, _emoji_end(codes, classes, i + 1 + (first_class == FLAG and second_class == FLAG)), 0
    if first_class == IDEOGRAPH:
        return WORD, i + 1, 0
    kind = NUMBER if first_class == DIGIT else WORD
    if first_class > MARK:
        starts_name = (second_class <= DIGIT or second == UNDERSCORE) and (i == 0 or classes[codes[i - 1]] > MARK)
        if code == AT and starts_name:
            kind = MENTION
        elif code == HASH and (second_class <= IDEOGRAPH or starts_name):
            kind = HASHTAG
        else:
            end = i + 1
            while codes[end] == codes[i] and code != AT and code != HASH:
                end += 1
            return PUNCTUATION, end, 0
    end = _word_end(codes, classes, folded, i + 1, kind <= NUMBER)
    after = codes[np.uint64(end)]
    if after == COLON and _pack(codes, folded, end, end + 3) == SCHEME_END:
        for length in (4, 5):
            if end - length >= i and _pack(codes, folded, end - length, end) == (HTTP if length == 4 else HTTPS):
                return (LINK, end + 3, 1) if end - length == i else (kind, end - length, 0)
    elif kind != HASHTAG and (after == DOT or (after == AT and kind == MENTION)) and classes[codes[end + 1]] <= DIGIT:
        host = end + 1 if after == AT else i + (kind == MENTION)
        host_end = _host_end(codes, classes, folded, host)
        if host_end > host:
            return (MENTION, host_end, 0) if kind == MENTION else (LINK, host_end, codes[host_end] == SLASH)
    return kind, end, 0


@subroutine
def _spelled(so_far: Spelling, character: int, classes: Array, folded: Array) -> Spelling:
    """A token's spelling with one more character."""
    code, char_class = np.int64(folded[np.uint64(character)]), classes[np.uint64(character)]
    hashed, uppers, lowers, previous, repeats = so_far
    repeats = repeats + 1 if code == previous else 0
    if (repeats < 3 or char_class == DIGIT) and code != 0xFE0F and not _is_tone(code):
        hashed = (hashed ^ np.uint64(code)) * FNV_PRIME
    return hashed, uppers + (char_class == UPPER), lowers + (char_class == LOWER), code, repeats


@kernel
def scan(
    codes: Array,
    text_offsets: Array,
    classes: Array,
    folded: Array,
    offsets: Array,
    starts: Array,
    ends: Array,
    kinds: Array,
    cases: Array,
    gaps: Array,
    hashes: Array,
) -> bool:
    """Fill `offsets` and the arrays after it, as `Tokens` describes them. False if they may be too short."""
    n = 0
    for text in range(len(text_offsets) - 1):
        i, stop, gap = text_offsets[text], text_offsets[text + 1], 1
        if n + stop - i > len(starts):
            return False
        while i < stop:
            first_class = classes[np.uint64(codes[np.uint64(i)])]
            # A presentation selector with nothing to modify is as invisible as a dangling joiner.
            if first_class >= JOINER or (first_class == MODIFIER and not _is_tone(codes[i])):
                gap = max(gap, 2 if first_class == NEWLINE else np.int64(first_class == SPACE))
                i += 1
                continue
            # Most tokens are letters before a space, and one loop over those is all that they need.
            spelling, spelled = _UNSPELLED, i
            while classes[np.uint64(codes[np.uint64(spelled)])] <= UPPER:
                spelling = _spelled(spelling, codes[np.uint64(spelled)], classes, folded)
                spelled += 1
            kind, end = WORD, spelled
            if codes[np.uint64(spelled)] > 32 or _may_start_emoticon(codes, folded, i):
                kind, end, has_path = _token_at(codes, classes, folded, i)
                if has_path:
                    end = _link_end(codes, classes, end)
                if kind == LINK or end < spelled:
                    spelling = _UNSPELLED
                    spelled = end if kind == LINK else i
                for j in range(np.uint64(spelled), np.uint64(end)):
                    spelling = _spelled(spelling, codes[j], classes, folded)
            hashed, uppers, lowers, _, _ = spelling
            at = np.uint64(n)
            starts[at], ends[at], kinds[at], gaps[at], hashes[at] = i, end, kind, gap, hashed
            if uppers == 0:
                cases[at] = 0
            else:
                cases[at] = 1 if uppers == 1 and first_class == UPPER else 2 if lowers == 0 else 3
            n += 1
            i, gap = end, 0
        offsets[text + 1] = n
    return True
