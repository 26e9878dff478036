"""The form of each post: what it is made of, how it starts and ends, and keys that repeat when a template does."""

import numpy as np

from profiler import Array, Case, Documents, Kind, kernel

# The first eight are the counts of each `Kind`, in its order.
MEASURES = (
    *("words", "numbers", "hashtags", "mentions", "links", "emoji", "emoticons", "punctuation_share"),
    *("title_case_share", "upper_case_share", "mixed_case_share", "short_word_share", "word_length"),
    *("tokens", "characters", "line_breaks"),
    *("starts_with_mention", "starts_lower_case", "starts_upper_case", "starts_with_hashtag", "starts_otherwise"),
    *(
        "ends_with_link",
        "ends_with_hashtag",
        "ends_with_emoji",
        "ends_with_ellipsis",
        "ends_with_mark",
        "ends_with_word",
    ),
    *("has_exclamation", "has_question", "has_quotation", "has_colon", "has_dash", "has_comma", "has_stop"),
    *("has_bracket", "has_other_mark", "has_repeated_mark", "has_contraction", "has_inner_mention"),
    *("has_link", "has_links", "has_hashtag", "has_mention", "is_tiny", "is_long", "is_plain"),
)
KEYS = ("text", "template", "first_word", "opening", "last_word", "closing", "length", "parts", "frame")

WORD, NUMBER, HASHTAG, MENTION, LINK, EMOJI, EMOTICON, PUNCTUATION = map(int, Kind)
LOWER = int(Case.LOWER)
TITLE_CASE, SHORT, WORD_LENGTH, TOKENS, CHARACTERS, BREAKS = (8, 11, 12, 13, 14, 15)
STARTS, ENDS = MEASURES.index("starts_with_mention"), MEASURES.index("ends_with_link")
REPEATED, CONTRACTION, INNER_MENTION, HAS_LINK = (MEASURES.index("has_repeated_mark") + i for i in range(4))
APOSTROPHE, CURLY_APOSTROPHE, STOP, ELLIPSIS = map(ord, "'’.…")

_MARK_COLUMNS = np.full(0x2100, MEASURES.index("has_other_mark"), np.uint8)
for _column, _marks in enumerate(["!¡", "?¿", '"“«', ":", "-|–—", ",", ".", "(["], MEASURES.index("has_exclamation")):
    _MARK_COLUMNS[list(map(ord, _marks))] = _column


def post_forms(documents: Documents) -> tuple[Array, Array]:
    """`MEASURES` with a row for each post, and `KEYS` with a column for each."""
    tokens, size = documents.tokens, len(documents.posts)
    measures, keys = np.zeros((size, len(MEASURES))), np.zeros((len(KEYS), size), np.uint64)
    arrays = tokens.codes, tokens.starts, tokens.ends, tokens.kinds, tokens.cases, tokens.gaps, tokens.hashes
    _forms(*arrays, documents.starts, documents.ends, measures, keys)
    return measures, keys


@kernel
def _forms(
    codes: Array,
    starts: Array,
    ends: Array,
    kinds: Array,
    cases: Array,
    gaps: Array,
    hashes: Array,
    firsts: Array,
    stops: Array,
    measures: Array,
    keys: Array,
) -> None:
    mix, one = np.uint64(1000003), np.uint64(1)
    for post in range(len(firsts)):
        row, first, stop = measures[post], np.uint64(firsts[post]), np.uint64(stops[post])
        if first == stop:
            continue
        text, template, last, previous = np.uint64(0), np.uint64(0), first, MENTION
        characters, letters, short, breaks = 0, 0, 0, 0
        for t in range(first, stop):
            kind, length = np.int64(kinds[t]), ends[t] - starts[t]
            row[np.uint64(kind)] += 1
            breaks += gaps[t] == 2
            if kind != LINK:
                last = t
            if kind != LINK and kind != MENTION:
                characters, text = characters + length + 1, text * mix + hashes[t]
            if kind == WORD:
                letters, short = letters + length, short + (length <= 3)
                if cases[t] != LOWER:
                    row[np.uint64(TITLE_CASE - 1 + cases[t])] += 1
                for back in range(2, 4):
                    code = codes[np.uint64(max(ends[t] - back, starts[t]))]
                    if code == APOSTROPHE or code == CURLY_APOSTROPHE:
                        row[CONTRACTION] = 1
            elif kind == PUNCTUATION:
                row[_MARK_COLUMNS[min(codes[starts[t]], len(_MARK_COLUMNS) - 1)]] = 1
                if length > 1:
                    row[REPEATED] = 1
                template = template * mix + hashes[t]
            elif kind == MENTION and previous != MENTION:
                row[INNER_MENTION] = 1
            if kind != previous or t == first:
                template = template * mix + np.uint64(kind + 1)
            previous = kind

        row[TOKENS], row[CHARACTERS], row[BREAKS], row[SHORT], row[WORD_LENGTH] = (
            stop - first,
            characters,
            breaks,
            short,
            letters,
        )
        for column in range(TITLE_CASE, WORD_LENGTH + 1):
            row[column] /= max(row[WORD], 1)
        row[PUNCTUATION] /= stop - first
        opener, closer, closing = kinds[first], kinds[last], codes[starts[last]]
        row[
            STARTS
            + (0 if opener == MENTION else 1 + (cases[first] != LOWER) if opener == WORD else 3 + (opener != HASHTAG))
        ] = 1
        row[ENDS] = previous == LINK
        if closer == PUNCTUATION:
            row[ENDS + (3 if closing == ELLIPSIS or (closing == STOP and ends[last] - starts[last] > 1) else 4)] = 1
        else:
            row[ENDS + (1 if closer == HASHTAG else 2 if closer == EMOJI or closer == EMOTICON else 5)] = 1
        row[HAS_LINK], row[HAS_LINK + 1] = row[LINK] > 0, row[LINK] > 1
        row[HAS_LINK + 2], row[HAS_LINK + 3] = row[HASHTAG] > 0, row[MENTION] > 0
        row[HAS_LINK + 4], row[HAS_LINK + 5] = characters < 30, characters > 145
        row[HAS_LINK + 6] = row[LINK] == 0 and opener != MENTION

        keys[0, post], keys[1, post], keys[2, post], keys[4, post] = text, template, hashes[first], hashes[last]
        keys[3, post] = hashes[first] * mix + hashes[min(first + one, stop - one)]
        keys[5, post] = hashes[last] * mix + hashes[last - np.uint64(last > first)]
        keys[6, post] = characters // 10
        keys[7, post] = row[STARTS] + 2 * row[ENDS] + 4 * row[HAS_LINK + 2] + 8 * row[INNER_MENTION]
        opening_form = np.uint64(opener * 8 + (cases[first] if opener == WORD else 0) * 2 + (previous == LINK))
        keys[8, post] = opening_form * mix + (hashes[last] if closer == PUNCTUATION else np.uint64(closer))
