"""TF-IDF over hashed n-grams: the fast counterpart of scikit-learn's text vectorisers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pandas as pd
import scipy

from profiler.corpus.examples import Examples
from profiler.learn.counted import Counted
from profiler.learn.linear import Linear
from profiler.support.arrays import Array, owners_of
from profiler.support.portable import Portable
from profiler.text.counts import Counts, Sequences
from profiler.text.documents import Documents
from profiler.text.views import view

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Ngrams(NamedTuple):
    """One block of features: n-grams of a view of the author's own posts, or else of what they reposted.

    >>> features = profiler.HashedNgrams([profiler.Ngrams("stems", 1, 2), profiler.Ngrams("hashtags", weight=0.3)])
    """

    view: str = "words"
    shortest: int = 1
    longest: int = 1
    weight: float = 1.0
    reposts: bool = False


class HashedNgrams(Portable, version=1, fields="blocks bits min_df idf_ spelling"):
    """Sublinear TF-IDF in `2 ** bits` columns for each block. A block's rows have length `weight`.

    It takes `Examples` or `Documents`, and keeps no text: only an IDF for each column. With `spelling=1` it reads
    `Documents.normalised`, which suits what a post says. As typed, the text keeps more of an author's style.

    >>> posts = profiler.read("examples/tweets.csv").own_posts()
    >>> profiler.HashedNgrams(bits=10).fit_transform(posts).shape
    (56, 2048)
    """

    spelling = 0

    def __init__(
        self,
        blocks: Iterable[Ngrams] = (Ngrams("words", 1, 2), Ngrams("characters", 3, 5)),
        bits: int = 19,
        min_df: float = 2,
        spelling: int = 0,
    ) -> None:
        self.blocks, self.bits, self.min_df = [list(block) for block in blocks], bits, min_df
        self.spelling = spelling

    def read(self, documents: Documents, name: str) -> Sequences:
        """The view that a block names. A subclass can add views of its own."""
        return view(documents, name)

    def check(self) -> None:
        """Raise `ValueError` unless there is an IDF for every column, as a kernel would read past the end."""
        if self.idf_.shape != (len(self.blocks), 1 << self.bits):
            raise ValueError("its n-gram weights have the wrong shape")

    def _blocks(self) -> list[Ngrams]:
        return [Ngrams._make(block) for block in self.blocks]

    def _parts(self, examples: Examples | Documents) -> list[Documents]:
        documents = examples.documents if isinstance(examples, Examples) else examples
        parts = {
            reposts: (documents.reposts() if reposts else documents.own()).normalised(self.spelling)
            for reposts in {b.reposts for b in self._blocks()}
        }
        return [parts[block.reposts] for block in self._blocks()]

    def _counts(self, examples: Examples | Documents) -> Iterator[Counts]:
        for block, part in zip(self._blocks(), self._parts(examples), strict=True):
            yield self.read(part, block.view).count(block.shortest, block.longest, self.bits)

    def _learn(self, counts: Sequence[Counts], weights: Array | None) -> None:
        self.idf_ = np.zeros((len(counts), 1 << self.bits), np.float16)
        for idf, block in zip(self.idf_, counts, strict=True):
            each = None if weights is None else weights[owners_of(block.offsets)]
            frequency = np.bincount(block.columns, each, block.width)
            total = len(block.offsets) - 1 if weights is None else weights.sum()
            idf[:] = (np.log((1 + total) / (1 + frequency)) + 1) * (frequency >= self.min_df)
        self.idf_ = self.idf_.astype(np.float32)  # Rounded, so that a model file compresses well.

    def _weigh(self, counts: Iterable[Counts]) -> list[csr_array]:
        return [
            part.tfidf(idf, block.weight) for part, idf, block in zip(counts, self.idf_, self._blocks(), strict=True)
        ]

    def fit(self, examples: Examples | Documents, y: object = None, sample_weight: Array | None = None) -> Self:
        """Learn each column's IDF. A document counts towards `min_df` by its weight."""
        self._learn(list(self._counts(examples)), sample_weight)
        return self

    def fit_transform(self, examples: Examples | Documents, y: object = None) -> csr_array:
        """`fit` and `transform`, counting once."""
        counts = list(self._counts(examples))
        self._learn(counts, None)
        return scipy.sparse.hstack(self._weigh(counts), format="csr")

    def transform(self, examples: Examples | Documents) -> csr_array:
        """A row for each example, with the blocks side by side."""
        return scipy.sparse.hstack(self.transform_blocks(examples), format="csr")

    def counted(self, examples: Examples | Documents) -> Counted:
        """What `transform` would make its rows from, which one `FocusedSvm` scores faster."""
        return Counted(list(self._counts(examples)), self.idf_, [block.weight for block in self._blocks()])

    def transform_blocks(self, examples: Examples | Documents) -> list[csr_array]:
        """A matrix for each block, which spares the copy that joins them."""
        return self._weigh(self._counts(examples))

    def scores(self, examples: Examples | Documents, models: Sequence[Linear]) -> Array:
        """The summed outputs of a linear model for each block, which needs no matrix."""
        blocks = zip(self._counts(examples), self.idf_, self._blocks(), models, strict=True)
        each = [counts.scores(idf, block.weight, model.weights) + model.bias for counts, idf, block, model in blocks]
        return np.sum(each, axis=0)

    def credit_words(self, documents: Documents, weights: Array) -> pd.DataFrame:
        """What each word adds to a linear score, from the blocks that count single words or stems.

        `weights` has a row for each block. The columns are `document`, `position` (of the word's first token),
        `reposted` and `credit`.
        """
        found = []
        matrices = self.transform_blocks(documents)
        for block, part, matrix, weight in zip(self._blocks(), self._parts(documents), matrices, weights, strict=True):
            if block.view in ("words", "stems") and block.shortest == 1:
                positions, offsets = part.positions()
                each = Sequences.of_keys(
                    self.read(part, block.view).symbols[: len(positions)], np.arange(len(positions) + 1)
                )
                tokens = pd.DataFrame({"document": owners_of(offsets[part.offsets]), "position": positions})
                tokens["column"] = each.count(bits=self.bits).columns
                cells = matrix.tocoo()
                credits = pd.DataFrame(
                    {"document": cells.row, "column": cells.col, "credit": cells.data * weight[cells.col]}
                )
                found.append(
                    tokens.drop_duplicates(["document", "column"]).merge(credits).assign(reposted=block.reposts)
                )
        return pd.concat(found, ignore_index=True).drop(columns="column")
