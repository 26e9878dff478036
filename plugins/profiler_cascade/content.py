"""The paper's content features (sections 4.2 and 4.3): three sets, each of counts and of its commonest n-grams."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd
import snowballstemmer
from scipy.sparse import csr_array, hstack

import profiler
from profiler import Array, Case, Documents, Kind, Lexicon, Portable, owners_of, take_spans
from profiler_cascade.orthography import marks_lexicon, modality_lexicon, orthography

SETS = ("terms", "orthographic", "modality")  # An n-gram is in the last of these that any of its tokens is in.
TOP, LONGEST = 1000, 3
_PLACEHOLDERS = {Kind.MENTION: "[user]", Kind.NUMBER: "[number]", Kind.LINK: "[url]"}
_MIX = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=2**17)
def _stem(word: str) -> str:
    return snowballstemmer.stemmer("porter").stemWord(word.lower())


def _normal(token: str, kind: int, upper: bool) -> str:
    """A token as the paper writes it. Of punctuation, which it drops, its own examples keep `!` and `?`."""
    if kind == Kind.WORD:
        return token if upper else _stem(token)
    if kind == Kind.PUNCTUATION:
        return token[0] if token[0] in "!?" else ""
    return _PLACEHOLDERS.get(Kind(kind), token.lower())


def _empath() -> dict[str, list[str]]:
    lines = profiler.package_file("empath", "data/categories.tsv").read_text(encoding="utf-8").splitlines()
    return {name: terms for name, *terms in (line.replace("_", " ").strip().split("\t") for line in lines)}


class Content(Portable, version=1, fields="sets marks modal inquiry ngrams_"):
    """It keeps only the hashes of its n-grams. `names` spells them from posts that have them."""

    def __init__(self, sets: list[str], liwc: str = "") -> None:
        self.sets, self.marks, self.modal = sets, marks_lexicon(), modality_lexicon()
        self.inquiry = Lexicon(profiler.read_lexicon(liwc) if liwc else _empath()) if "modality" in sets else None

    def normalised(self, posts: Documents) -> tuple[Array, Array, Array]:
        """Each remaining token's post, its normal form, and its place in `SETS`."""
        tokens, (positions, offsets) = posts.tokens, posts.positions()
        kinds = tokens.kinds[positions]
        upper = (tokens.cases[positions] == Case.UPPER) & (kinds == Kind.WORD)
        _, firsts, which = np.unique(tokens.hashes[positions] + upper, return_index=True, return_inverse=True)
        forms = map(_normal, tokens.strings(positions[firsts]), kinds[firsts], upper[firsts])
        words, sets = np.array(list(forms), object)[which], 1 * (kinds != Kind.WORD)
        found = self.modal.find(posts, longest=True)
        starts = found.starts - posts.starts[found.entries] + offsets[found.entries]
        words[take_spans(starts, starts + found.ends - found.starts)[0]] = ""
        markers = np.array([f"[{name}]" for name in self.modal.categories], object)
        words[starts], sets[starts] = markers[self.modal.weights[found.terms].argmax(axis=1)], 2
        kept = words != ""
        return owners_of(offsets)[kept], words[kept], sets[kept]

    def _ngrams(self, posts: Documents) -> tuple[pd.DataFrame, Array]:
        owners, words, sets = self.normalised(posts)
        singles, found = pd.util.hash_array(words), []
        hashes, classes = singles, sets
        for n in range(1, LONGEST + 1):
            whole = np.flatnonzero(owners[: len(hashes)] == owners[n - 1 :])
            columns = {"post": owners[whole], "hash": hashes[whole], "set": classes[whole], "start": whole, "n": n}
            found.append(pd.DataFrame(columns))
            hashes, classes = hashes[:-1] * _MIX + singles[n:], np.maximum(classes[:-1], sets[n:])
        return pd.concat(found, ignore_index=True), words

    def fit(self, posts: Documents) -> Self:
        """Choose the commonest n-grams of each set."""
        ngrams, _ = self._ngrams(posts)
        counts = ngrams[ngrams["set"].isin(list(map(SETS.index, self.sets)))].groupby(["set", "hash"]).size()
        top = counts.sort_values(ascending=False, kind="stable").groupby("set").head(TOP)
        self.ngrams_ = np.unique(top.index.get_level_values("hash").to_numpy(np.uint64))
        return self

    def _counts(self, posts: Documents) -> Iterator[pd.DataFrame]:
        if "orthographic" in self.sets:
            yield orthography(posts, self.marks)
        if self.inquiry is not None:
            yield pd.DataFrame(self.modal.count(posts, longest=True), columns=self.modal.categories)
            yield pd.DataFrame(self.inquiry.count(posts) > 0, columns=self.inquiry.categories).add_prefix("category: ")

    def transform(self, posts: Documents) -> csr_array:
        """A row for each post."""
        ngrams, _ = self._ngrams(posts)
        columns = pd.Index(self.ngrams_).get_indexer(ngrams["hash"])
        cells = ngrams["post"].to_numpy(np.int32)[columns >= 0], columns[columns >= 0].astype(np.int32)
        used = csr_array((np.ones(len(cells[0]), np.float32), cells), (len(posts), len(self.ngrams_)))
        return hstack([*(csr_array(table.to_numpy(np.float32)) for table in self._counts(posts)), used], format="csr")

    def names(self, posts: Documents) -> list[str]:
        """A name for each column."""
        ngrams, words = self._ngrams(posts)
        seen = ngrams.drop_duplicates("hash").set_index("hash").reindex(self.ngrams_, fill_value=0)
        spelled = [" ".join(words[start : start + n]) for start, n in zip(seen["start"], seen["n"], strict=True)]
        return [*(name for table in self._counts(posts) for name in table), *(f"n-gram: {each}" for each in spelled)]
