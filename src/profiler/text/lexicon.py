"""Find the words, stems and phrases of a lexicon among tokens. Every plugin's word lists go through this."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from profiler.support.arrays import Array
from profiler.support.kernels import kernel, subroutine
from profiler.support.portable import Portable
from profiler.support.row_sums import row_sums
from profiler.text.characters import FOLDED
from profiler.text.documents import Documents
from profiler.text.scanner import FNV_PRIME, FNV_START, HASHTAG
from profiler.text.tokens import Tokens, tokenize

_MIX, _STEM = np.uint64(0x9E3779B97F4A7C15), np.uint64(0x5851F42D4C957F2D)


class Matches(NamedTuple):
    """For each match: the entry of the documents that it is in, its span of tokens, and its row of `weights`.

    >>> len(profiler.Lexicon({"rare": ["zyzzyva"]}).find(profiler.read("examples/tweets.csv").own_posts()).entries)
    0
    """

    entries: Array
    starts: Array
    ends: Array
    terms: Array


def _steps(tokens: Tokens) -> Iterator[tuple[list[int], int]]:
    """Each term's token hashes, with stems marked, and the lengths of its stems as a set of bits."""
    hashes, offsets, lengths = tokens.hashes.tolist(), tokens.offsets.tolist(), (tokens.ends - tokens.starts).tolist()
    stars = (tokens.codes[tokens.starts] == ord("*")) & (tokens.gaps == 0)
    stars &= np.append(tokens.gaps[1:] > 0, True)[: len(stars)] & (np.roll(tokens.kinds, 1) <= HASHTAG)
    starred = set(np.flatnonzero(stars).tolist())
    for term in range(len(tokens)):
        steps, stems = [], 0
        for token in range(offsets[term], offsets[term + 1]):
            if token not in starred:
                steps.append(hashes[token])
            else:
                steps[-1] ^= int(_STEM)
                stems |= 1 << min(lengths[token - 1], 62)
        yield steps, stems


class Lexicon(Portable, version=1, fields="categories weights stem_lengths rows bits keys children"):
    """Words, phrases and emoji in categories. They match whole tokens in any letter case, and `happ*` is a stem.

    It is made from lists of terms by category, or from the weights that `read_lexicon` gives. It keeps only hashes.

    Attributes:
        weights: A row for each term, and a column for each of `categories`.

    >>> posts = profiler.read("examples/tweets.csv").own_posts()
    >>> profiler.Lexicon({"kin": ["sister*", "my mum"], "work": ["job"]}).count(posts).shape
    (56, 2)
    """

    def __init__(self, terms: Mapping[str, Iterable[str]] | pd.DataFrame) -> None:
        if isinstance(terms, pd.DataFrame):
            self.categories, written, self.weights = list(terms.columns), list(terms.index), terms.to_numpy(np.float32)
        else:
            listed = [(term, column) for column, each in enumerate(terms.values()) for term in each]
            self.categories, written = list(terms), [term for term, _ in listed]
            self.weights = np.eye(len(terms), dtype=np.float32)[[column for _, column in listed]]
        self.weights = self.weights.copy()
        # A trie, whose edges are kept in a hash table by parent and token. Node 0 is the root.
        edges: dict[int, int] = {}
        rows: dict[int, int] = {}
        self.stem_lengths = 0
        for row, (steps, stems) in enumerate(_steps(tokenize(written))):
            node, self.stem_lengths = 0, self.stem_lengths | stems
            for step in steps:
                node = edges.setdefault((step + node) * int(_MIX) % 2**64, len(edges) + 1)
            if (first := rows.setdefault(node, row)) != row:  # The same term again, in another category or spelling.
                self.weights[first] = np.where(self.weights[first] == 0, self.weights[row], self.weights[first])
        self.rows = np.full(len(edges) + 1, -1, np.int32)
        self.rows[list(rows)] = list(rows.values())
        self.bits = max(13, (4 * len(edges)).bit_length())  # Most tokens then meet an empty slot.
        keys, children = [0] * (1 << self.bits), [0] * (1 << self.bits)
        for key, child in edges.items():
            slot = key >> (64 - self.bits)
            while children[slot]:
                slot = (slot + 1) % len(keys)
            keys[slot], children[slot] = key, child
        self.keys, self.children = np.array(keys, np.uint64), np.array(children, np.int32)

    def check(self) -> None:
        """Raise `ValueError` unless every look-up stays within the arrays and ends, as a kernel checks neither."""
        sized = len(self.keys) == len(self.children) == 1 << self.bits and self.rows.max() < len(self.weights)
        if not (sized and self.children.min() == 0 and self.children.max() < len(self.rows)):
            raise ValueError("its lexicon is malformed")

    def find(self, documents: Documents, *, longest: bool = False) -> Matches:
        """Every match in order. A whole word beats a stem, and a longer stem a shorter one.

        With `longest`, as in LIWC, a phrase takes its words away from shorter matches.
        """
        tokens, room = documents.tokens, int((documents.ends - documents.starts).sum())
        text = tokens.hashes, tokens.codes, FOLDED, tokens.starts, tokens.ends, documents.starts, documents.ends
        while True:
            found = np.empty((4, room), np.int64)
            count = _find(*text, self.keys, self.children, self.bits, self.rows, self.stem_lengths, longest, found)
            if count <= room:
                return Matches(*found[:, :count])
            room = count

    def count(self, documents: Documents, *, longest: bool = False) -> Array:
        """The summed weights of matches, with a row for each entry of the documents and a column for each category."""
        return self.total(self.find(documents, longest=longest), len(documents.posts))

    def posts_with(self, documents: Documents) -> Array:
        """For each document and category, how many of its posts have a match."""
        found, counts = self.find(documents), np.zeros((len(documents), len(self.categories)))
        _posts_with(found.entries, found.terms, documents.owners, self.weights, np.full(counts.shape[1], -1), counts)
        return counts

    def total(self, matches: Matches, entries: int, scale: Any = 1.0) -> Array:
        """What `count` gives for these matches, each multiplied by its `scale`."""
        offsets = np.searchsorted(matches.entries, np.arange(entries + 1))
        values = np.ones(len(matches.terms), np.float32) * np.float32(scale)
        return row_sums(offsets, matches.terms, values, self.weights)


@subroutine
def _child(keys: Array, children: Array, bits: int, node: int, hashed: Any) -> int:
    key = (hashed + np.uint64(node)) * _MIX
    slot = key >> np.uint64(64 - bits)
    while children[slot] and keys[slot] != key:
        slot = (slot + np.uint64(1)) & np.uint64(len(keys) - 1)
    return children[slot]


@kernel
def _find(
    hashes: Array,
    codes: Array,
    folded: Array,
    token_starts: Array,
    token_ends: Array,
    starts: Array,
    ends: Array,
    keys: Array,
    children: Array,
    bits: int,
    rows: Array,
    stem_lengths: int,
    longest: bool,
    found: Array,
) -> int:
    count = 0
    for entry in range(len(starts)):
        first = starts[entry]
        while first < ends[entry]:
            if not stem_lengths and not children[hashes[np.uint64(first)] * _MIX >> np.uint64(64 - bits)]:
                first += 1  # No term starts so, which is quicker to see here than in the walk below.
                continue
            node, following, before = 0, first + 1, count
            for token in range(first, ends[entry]):
                whole, stem, prefix = _child(keys, children, bits, node, hashes[np.uint64(token)]), 0, FNV_START
                for i in range(min(token_ends[token] - token_starts[token], 62) if stem_lengths else 0):
                    prefix = (prefix ^ np.uint64(folded[np.uint64(codes[token_starts[token] + i])])) * FNV_PRIME
                    if stem_lengths >> (i + 1) & 1:
                        stem = _child(keys, children, bits, node, prefix ^ _STEM) or stem
                node = whole or stem
                if node == 0:
                    break
                row = rows[node] if rows[node] >= 0 or stem == 0 else rows[stem]
                if row >= 0:
                    if longest:
                        count, following = before, token + 1
                    if count < found.shape[1]:
                        found[0, count], found[1, count], found[2, count], found[3, count] = (
                            entry,
                            first,
                            token + 1,
                            row,
                        )
                    count += 1
            first = following
    return count


@kernel
def _posts_with(entries: Array, terms: Array, owners: Array, weights: Array, latest: Array, counts: Array) -> None:
    for match in range(len(entries)):
        for category in range(len(latest)):
            if weights[terms[match], category] > 0 and latest[category] != entries[match]:
                latest[category] = entries[match]
                counts[owners[entries[match]], category] += 1
