"""Find the words and phrases of a lexicon among tokens."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from profiler.arrays import Array
from profiler.jit import kernel
from profiler.text.documents import Documents
from profiler.text.tokens import tokenize

_MIX = np.uint64(0x9E3779B97F4A7C15)


class Matches(NamedTuple):
    """For each match: the entry of the documents that it is in, its span of tokens, and its row in the lexicon."""

    entries: Array
    starts: Array
    ends: Array
    terms: Array


class Lexicon:
    """Categories of words, phrases and emoji. They match whole tokens, in any letter case.

    Attributes:
        weights: A row for each distinct term, and a column for each of `categories`.
    """

    def __init__(self, categories: Mapping[str, Iterable[str]]) -> None:
        listed = [(term, column) for column, terms in enumerate(categories.values()) for term in terms]
        tokens = tokenize(term for term, _ in listed)
        hashes, offsets = tokens.hashes.tolist(), tokens.offsets.tolist()
        # A trie, whose edges are kept in a hash table by parent and token. Node 0 is the root.
        edges: dict[int, int] = {}
        nodes = []
        for start, end in pairwise(offsets):
            node = 0
            for token in hashes[start:end]:
                node = edges.setdefault((token + node) * int(_MIX) % 2**64, len(edges) + 1)
            nodes.append(node)
        self.categories = list(categories)
        self.weights = np.zeros((len(edges) + 1, len(categories)), np.float32)
        self.weights[nodes, [column for _, column in listed]] = 1
        self._is_term: Any = self.weights.any(axis=1)
        self._bits = max(4, (8 * len(edges)).bit_length())
        self._keys, self._children = np.zeros(1 << self._bits, np.uint64), np.zeros(1 << self._bits, np.int32)
        for key, child in edges.items():
            slot = key >> (64 - self._bits)
            while self._children[slot]:
                slot = (slot + 1) % len(self._keys)
            self._keys[slot], self._children[slot] = key, child

    def find(self, documents: Documents) -> Matches:
        """Every match in order, overlapping ones included."""
        room = int((documents.ends - documents.starts).sum())
        while True:
            found = np.empty((4, room), np.int64)
            spans = documents.tokens.hashes, documents.starts, documents.ends
            count = _find(*spans, self._keys, self._children, self._bits, self._is_term, found)
            if count <= room:
                return Matches(*found[:, :count])
            room = count

    def count(self, documents: Documents) -> Array:
        """The number of matches, with a row for each entry of the documents and a column for each category."""

        matches = self.find(documents)
        offsets = np.searchsorted(matches.entries, np.arange(len(documents.posts) + 1))
        shape = len(documents.posts), len(self.weights)
        return csr_array((np.ones(len(matches.terms), np.float32), matches.terms, offsets), shape) @ self.weights


@kernel
def _find(
    hashes: Array, starts: Array, ends: Array, keys: Array, children: Array, bits: int, is_term: Array, found: Array
) -> int:
    count, last_slot = 0, np.uint64(len(keys) - 1)
    for entry in range(len(starts)):
        for first in range(starts[entry], ends[entry]):
            node = 0
            for token in range(first, ends[entry]):
                key = (hashes[np.uint64(token)] + np.uint64(node)) * _MIX
                slot = key >> np.uint64(64 - bits)
                while children[slot] and keys[slot] != key:
                    slot = (slot + np.uint64(1)) & last_slot
                node = children[slot]
                if node == 0:
                    break
                if is_term[node]:
                    if count < found.shape[1]:
                        found[0, count], found[1, count], found[2, count], found[3, count] = (
                            entry,
                            first,
                            token + 1,
                            node,
                        )
                    count += 1
    return count
