"""A small convolutional network over words, which reads a post once for all four tasks, in all of its languages.

`training/student.py` teaches it. It runs in compiled loops, whose answers do not depend on the batch.
"""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from profiler import Array, Case, Documents, Kind, Portable, Sequences, kernel

# What a word is to the words around it. An identity word is left out, so that no score can depend on it.
PLAIN, IDENTITY, NEGATOR, CLAUSE_END = range(4)
# The first rows of the vocabulary, which are no words. A post ends in one of the last two.
UNKNOWN, UNKNOWN_NAME, UNKNOWN_MARK, END, SHOUTED_END = range(5)
SPECIAL_ROWS = 5
STEM_LETTERS, NEGATION_REACH, MOST_PIECES = 5, 12, 400
POOLED_POSTS = 2048
WORD, NUMBER, HASHTAG, MENTION, LINK, EMOJI, EMOTICON, PUNCTUATION = map(int, Kind)
LOWER, UPPER = int(Case.LOWER), int(Case.UPPER)
_START, _PRIME, _STEM = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3), np.uint64(0x5851F42D4C957F2D)


class Pieces(NamedTuple):
    """Words, the words within hashtags, and other tokens. Post `i` has pieces `offsets[i]` up to `offsets[i + 1]`.

    `words` and `stems` are hashes, without case, accents or apostrophes. `tokens` has each one's position.
    """

    words: Array
    stems: Array
    tokens: Array
    offsets: Array


class Encoded(NamedTuple):
    """The pieces that are read, as rows of the vocabulary, with a flag for each one that a negation reaches."""

    rows: Array
    negated: Array
    offsets: Array


class Reading(NamedTuple):
    """For each example: the network's last layer, whether it has more than links and mentions, and its words.

    The words are rows of the vocabulary, and a negated word is a word of its own.
    """

    vectors: Array
    has_text: Array
    words: Sequences


@cache
def _bare_letters() -> tuple[Array, Array]:
    """For the code points of alphabets: the letter in lower case without its accent, and whether it is a capital."""
    characters = [chr(code) for code in range(0x600)]
    bare = [each if each == "ñ" else unicodedata.normalize("NFD", each)[0] for each in map(str.lower, characters)]
    return np.array(list(map(ord, bare)), np.uint32), np.array(list(map(str.isupper, characters)))


def pieces_of(posts: Documents) -> Pieces:
    """The pieces of each entry of the documents, without links and mentions."""
    tokens = posts.tokens
    tags = tokens.kinds == HASHTAG
    room = int((posts.ends - posts.starts).sum())
    while True:
        room += int((tokens.ends[tags] - tokens.starts[tags]).sum()) + 1
        words, stems, positions = np.empty(room, np.uint64), np.empty(room, np.uint64), np.empty(room, np.int64)
        found = Pieces(words, stems, positions, np.zeros(len(posts.starts) + 1, np.int64))
        text = tokens.codes, tokens.starts, tokens.ends, tokens.kinds, tokens.hashes
        if _split(*text, *_bare_letters(), posts.starts, posts.ends, *found):  # Room can lack where posts repeat.
            filled = found.offsets[-1]
            return Pieces(words[:filled], stems[:filled], positions[:filled], found.offsets)


class Network(
    Portable, version=1, fields="spelling keys roles embeddings filters filter_bias filter_step hidden hidden_bias"
):
    """Filters over three words in a row, their greatest and their mean response, and one hidden layer.

    Attributes:
        keys: The hash of each word or stem in the vocabulary, after `SPECIAL_ROWS`. It holds no text.
        roles, embeddings: For each row of the vocabulary, its role and its vector, in bytes.
        filters: From a vector to what it adds as the word before, the word itself, that word negated, and the word
            after. These are whole numbers too, so that their products are exact. `filter_step` is their unit.
    """

    embeddings: Array
    filters: Array
    filter_bias: Array
    filter_step: float
    hidden: Array
    hidden_bias: Array

    def __init__(self, keys: Array, roles: Array) -> None:
        """A network with this vocabulary, and as yet no weights."""
        self.spelling, self.keys, self.roles = 1, keys, np.pad(roles.astype(np.uint8), (SPECIAL_ROWS, 0))

    def check(self) -> None:
        """Raise `ValueError` unless the arrays fit each other, as a kernel would read past their ends."""
        rows, width = len(self.keys) + SPECIAL_ROWS, len(self.filter_bias)
        shapes = self.roles.shape, len(self.embeddings), self.filters.shape[1], self.hidden.shape
        if shapes != ((rows,), rows, 4 * width, (2 * width, len(self.hidden_bias))) or width % 4:
            raise ValueError("its network is malformed")

    def encode(self, posts: Documents) -> Encoded:
        """Each entry as rows of the vocabulary. A word that it lacks stands as its stem."""
        posts = posts.normalised(self.spelling)
        pieces, index = pieces_of(posts), self.shared(_index)
        found = index.get_indexer(pieces.words)
        lacking = np.flatnonzero(found < 0)
        found[lacking] = index.get_indexer(pieces.stems[lacking])
        room, tokens = len(found) + len(posts.starts), posts.tokens
        encoded = Encoded(np.empty(room, np.int32), np.empty(room, bool), np.zeros_like(pieces.offsets))
        text = tokens.kinds, tokens.cases, tokens.starts, tokens.ends
        _encode(found, pieces.tokens, pieces.offsets, *text, self.roles, *encoded)
        return Encoded(encoded.rows[: encoded.offsets[-1]], encoded.negated[: encoded.offsets[-1]], encoded.offsets)

    def read(self, own: Documents) -> Reading:
        """The reading of each document. One with several posts gets their mean."""
        encoded = self.encode(own)
        responses = self.shared(_Responses).of(encoded.rows)
        vectors = np.empty((len(own.posts), len(self.hidden_bias)), np.float32)
        pooled, step = np.empty((POOLED_POSTS, 2, len(self.filter_bias)), np.float32), np.float32(16 * self.filter_step)
        for start in range(0, len(vectors), POOLED_POSTS):
            offsets = encoded.offsets[start : start + POOLED_POSTS + 1]
            _convolve(encoded.rows, encoded.negated, offsets, responses, self.filter_bias, step, pooled)
            _hide(pooled, self.hidden, self.hidden_bias, vectors[start : start + POOLED_POSTS])
        has_text = own.total(own.count((own.tokens.kinds != LINK) & (own.tokens.kinds != MENTION))) > 0
        symbols = (2 * encoded.rows + encoded.negated + 1).astype(np.uint64) * _STEM
        words = Sequences(symbols, encoded.offsets[:-1], encoded.offsets[1:], own.offsets)
        return Reading(_means(vectors, own), has_text, words)


def _means(vectors: Array, own: Documents) -> Array:
    """Each document's mean vector, which is several times faster to find where none has more than one post."""
    if own.sizes.max(initial=0) > 1:
        return own.mean(vectors).astype(np.float32)
    return vectors if own.sizes.all() else np.insert(vectors, own.offsets[:-1][own.sizes == 0], 0, axis=0)


def _index(network: Network) -> pd.Index:
    index = pd.Index(network.keys)
    index.get_indexer(network.keys[:1])  # It builds its hash table now, while no other thread can use it.
    return index


class _Responses:
    """Each word's products with the filters, worked out when it turns up. Pages never written take no memory."""

    def __init__(self, network: Network) -> None:
        self.embeddings, self.filters = network.embeddings, network.filters.astype(np.float32) / 16
        self.table = np.zeros((len(self.embeddings), 4, len(network.filter_bias)), np.int16)
        self.ready = np.zeros(len(self.table), bool)

    def of(self, rows: Array) -> Array:
        """The table, with these rows of the vocabulary filled in."""
        wanted = np.zeros(len(self.ready), bool)
        wanted[rows] = True
        missing = np.flatnonzero(wanted & ~self.ready)
        for start in range(0, len(missing), 256):  # A few stay in the processor's cache, and threads share the work.
            new = missing[start : start + 256]
            new = new[~self.ready[new]]
            products = (self.embeddings[new].astype(np.float32) @ self.filters).clip(-32767, 32767)
            self.table[new] = products.reshape(len(new), *self.table.shape[1:])
            self.ready[new] = True  # Last, since another thread takes it to mean "known".
        return self.table


@kernel
def _split(
    codes: Array,
    starts: Array,
    ends: Array,
    kinds: Array,
    hashes: Array,
    bare: Array,
    capital: Array,
    firsts: Array,
    lasts: Array,
    words: Array,
    stems: Array,
    positions: Array,
    offsets: Array,
) -> bool:
    n = 0
    for post in range(len(firsts)):
        for token in range(firsts[post], lasts[post]):
            kind = kinds[token]
            if kind == LINK or kind == MENTION:
                continue
            i, end, spelled = starts[token] + (kind == HASHTAG), ends[token], kind == WORD or kind == HASHTAG
            while i < end:
                word, stem, letters, was_capital = _START, _START, 0, True
                while i < end and spelled:
                    code = codes[np.uint64(i)]
                    is_capital = code < len(bare) and capital[np.uint64(code)]
                    if kind == HASHTAG and is_capital and not was_capital:
                        break
                    i, was_capital = i + 1, is_capital
                    if code != 0x27 and code != 0x2019:
                        word = (word ^ np.uint64(bare[np.uint64(code)] if code < len(bare) else code)) * _PRIME
                        letters += 1
                        stem = word if letters <= STEM_LETTERS else stem
                if not spelled:
                    word, i = np.uint64(kind) if kind == NUMBER else hashes[token], end
                    stem = np.uint64(codes[starts[token]])  # Without what is joined to an emoji, or repeats a mark.
                if n == len(words):
                    return False
                words[n], stems[n], positions[n] = word, stem ^ _STEM, token
                n += 1
        offsets[post + 1] = n
    return True


@kernel
def _encode(
    found: Array,
    positions: Array,
    spans: Array,
    kinds: Array,
    cases: Array,
    starts: Array,
    ends: Array,
    roles: Array,
    rows: Array,
    negated: Array,
    offsets: Array,
) -> None:
    n = 0
    for post in range(len(spans) - 1):
        reach, shouted = 0, 0
        for piece in range(spans[post], min(spans[post + 1], spans[post] + MOST_PIECES)):
            token, row = positions[piece], found[piece] + SPECIAL_ROWS
            if row < SPECIAL_ROWS:
                row = UNKNOWN_MARK if kinds[token] > HASHTAG else UNKNOWN if cases[token] == LOWER else UNKNOWN_NAME
            if roles[row] == IDENTITY:
                continue
            if roles[row] == CLAUSE_END or kinds[token] > NUMBER:
                reach = 0
            rows[n], negated[n] = row, reach > 0
            n += 1
            reach = NEGATION_REACH if roles[row] == NEGATOR else reach - 1
            shouted += kinds[token] == WORD and cases[token] == UPPER and ends[token] - starts[token] > 3
        rows[n], negated[n] = SHOUTED_END if shouted else END, False
        n += 1
        offsets[post + 1] = n


@kernel
def _convolve(
    rows: Array, negated: Array, offsets: Array, responses: Array, bias: Array, step: float, pooled: Array
) -> None:
    """For each span of `offsets`, each filter's greatest response and then each one's mean."""
    zero = np.float32(0)
    for post in range(len(offsets) - 1):
        first, last, greatest, total = offsets[post], offsets[post + 1], pooled[post, 0], pooled[post, 1]
        for j in range(len(bias)):
            greatest[j] = total[j] = zero
        for i in range(first, last):  # The post is a ring: its end stands before its first word.
            before = responses[rows[i - 1 if i > first else last - 1], 0]
            after = responses[rows[i + 1 if i + 1 < last else first], 3]
            itself = responses[rows[i], 2 if negated[i] else 1]
            for j in range(len(bias)):
                response = np.float32(np.int32(before[j]) + np.int32(itself[j]) + np.int32(after[j])) * step + bias[j]
                response = response if response > zero else zero
                greatest[j] = response if response > greatest[j] else greatest[j]
                total[j] += response
        scale = np.float32(1 / np.sqrt(last - first))
        for j in range(len(bias)):
            total[j] *= scale


@kernel
def _hide(pooled: Array, hidden: Array, bias: Array, vectors: Array) -> None:
    """The hidden layer. Four filters' weights stay in the fastest cache while a few posts take their turn."""
    width, zero = pooled.shape[2], np.float32(0)
    for post in range(len(vectors)):
        for k in range(len(bias)):
            vectors[post, k] = bias[k]
    for start in range(0, len(vectors), 32):
        for j in range(0, width, 4):
            of_peak, of_mean = hidden[j:], hidden[width + j :]
            for post in range(start, min(start + 32, len(vectors))):
                vector, peak, mean = vectors[post], pooled[post, 0, j:], pooled[post, 1, j:]
                peaks, means = (peak[0], peak[1], peak[2], peak[3]), (mean[0], mean[1], mean[2], mean[3])
                for k in range(len(vector)):
                    total = vector[k]
                    for i in range(4):
                        total += peaks[i] * of_peak[i, k] + means[i] * of_mean[i, k]
                    vector[k] = total
    for post in range(len(vectors)):
        for k in range(len(bias)):
            vectors[post, k] = vectors[post, k] if vectors[post, k] > zero else zero
