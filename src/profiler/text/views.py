"""The ways to read documents as sequences of symbols, for counting n-grams."""

from collections.abc import Callable

import numpy as np

from profiler.errors import unknown
from profiler.support.arrays import Array
from profiler.support.kernels import kernel
from profiler.text.characters import FOLDED
from profiler.text.counts import Sequences
from profiler.text.documents import Documents
from profiler.text.scanner import EMOJI, FNV_PRIME, FNV_START, LINK, MENTION, NUMBER, PUNCTUATION, WORD, Kind

# One symbol for each token. They mask links, mentions and numbers.
TOKEN_VIEWS = {
    "words": "tokens in lower case",
    "stems": "the first five letters of each word",
    "shapes": "capitalisation, spacing and punctuation, without the words",
}
CHARACTER_VIEWS = {"characters": "characters in lower case", "cased": "characters as they were written"}
KIND_VIEWS = {"mentions": Kind.MENTION, "hashtags": Kind.HASHTAG}  # Only the tokens of one kind, not masked.
VIEWS = [*TOKEN_VIEWS, *CHARACTER_VIEWS, *KIND_VIEWS]
_WORDS, _STEMS, _SHAPES = range(3)
STEM_LETTERS = 5


def view(documents: Documents, name: str) -> Sequences:
    """From documents to a sequence of symbols for each post, by the name of a view: `words`, `stems` and so on.

    >>> pairs_of_words = profiler.view(profiler.read("examples/tweets.csv").own_posts(), "words").count(2, 2).matrix()
    """
    if name not in VIEWS:
        raise unknown("view", name, VIEWS)
    if name in KIND_VIEWS:
        return documents.hashes(KIND_VIEWS[name])
    tokens = documents.tokens
    spans = (
        tokens.codes,
        FOLDED,
        tokens.starts,
        tokens.ends,
        tokens.kinds,
        tokens.gaps,
        documents.starts,
        documents.ends,
    )
    fill: Callable[..., None]
    if name in TOKEN_VIEWS:
        room, fill = (documents.ends - documents.starts).sum(), _token_symbols
        settings: tuple[object, ...] = tokens.cases, tokens.hashes, list(TOKEN_VIEWS).index(name)
    else:
        room, fill = np.diff(tokens.text_offsets)[documents.posts].sum(), _character_symbols
        settings = (name == "characters",)
    symbols, offsets = np.empty(room, np.uint64), np.zeros(len(documents.posts) + 1, np.int64)
    fill(*spans, *settings, symbols, offsets)
    return Sequences(symbols, offsets[:-1], offsets[1:], documents.offsets)


@kernel
def _token_symbols(
    codes: Array,
    folded: Array,
    starts: Array,
    ends: Array,
    kinds: Array,
    gaps: Array,
    firsts: Array,
    lasts: Array,
    cases: Array,
    hashes: Array,
    which: int,
    symbols: Array,
    offsets: Array,
) -> None:
    filled = np.uint64(0)
    for post in range(len(firsts)):
        for t in range(np.uint64(firsts[post]), np.uint64(lasts[post])):
            kind, symbol = kinds[t], hashes[t]
            if which == _SHAPES:
                shape = np.uint64(1 + (kind * 4 + cases[t] * (kind != MENTION and kind != LINK)) * 2)
                symbol = (symbol if kind == PUNCTUATION else shape) + np.uint64(gaps[t] > 0 or kind == LINK)
            elif which == _STEMS:
                # Worked out for every token, which costs less than guessing wrongly which are long words.
                stem, start = FNV_START, np.uint64(starts[t])  # As the scanner hashes, so that it meets its bare word.
                for i in range(STEM_LETTERS):
                    stem = (stem ^ np.uint64(folded[np.uint64(codes[start + np.uint64(i)])])) * FNV_PRIME
                symbol = stem if (kind == WORD) & (ends[t] - starts[t] > STEM_LETTERS) else symbol
                symbol = np.uint64(codes[start]) if kind == EMOJI else symbol  # Without what is joined to it.
            if which != _SHAPES:
                symbol = np.uint64(kind) if (kind == MENTION) | (kind == NUMBER) else symbol
            symbols[filled] = symbol
            filled += np.uint64(1)
        offsets[post + 1] = filled


@kernel
def _character_symbols(
    codes: Array,
    folded: Array,
    starts: Array,
    ends: Array,
    kinds: Array,
    gaps: Array,
    firsts: Array,
    lasts: Array,
    fold: bool,
    symbols: Array,
    offsets: Array,
) -> None:
    filled, one = np.uint64(0), np.uint64(1)
    for post in range(len(firsts)):
        for t in range(np.uint64(firsts[post]), np.uint64(lasts[post])):
            symbols[filled] = 32
            filled += np.uint64(gaps[t] > 0 or kinds[t] == LINK)
            if kinds[t] == MENTION or kinds[t] == LINK:
                symbols[filled] = kinds[t]
                filled += one
                continue
            for i in range(np.uint64(starts[t]), np.uint64(ends[t])):
                symbols[filled] = folded[np.uint64(codes[i])] if fold else codes[i]
                filled += one
        offsets[post + 1] = filled
