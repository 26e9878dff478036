"""The texts that an encoder reads."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from profiler import Array, Examples, offsets_of, take_spans

MOST_CHARACTERS = 4000


@dataclass(frozen=True, eq=False)
class Texts:
    """Example `i` has `posts[offsets[i]:offsets[i + 1]]`."""

    posts: list[str]
    offsets: Array

    @classmethod
    def of(cls, examples: Examples, most: int) -> "Texts":
        """Each example's own posts, with links and mentions masked. Of many, those that their text alone chooses."""
        own = examples.documents.own()
        text = own.column("text").str[:MOST_CHARACTERS].str.replace(r"\s*https?://\S+", " http", regex=True)
        text = text.str.replace(r"\B@\w+", "@user", regex=True).str.strip()
        order = np.lexsort((pd.util.hash_pandas_object(text, index=False, categorize=False).to_numpy(), own.owners))
        chosen, offsets = take_spans(own.offsets[:-1], own.offsets[:-1] + own.sizes.clip(0, max(most, 1)))
        return cls(text.take(order[chosen]).tolist(), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def take(self, rows: Array) -> "Texts":
        """These examples."""
        chosen, _ = take_spans(self.offsets[rows], self.offsets[rows + 1])
        return Texts([self.posts[i] for i in chosen], offsets_of(np.diff(self.offsets)[rows]))

    def pooled(self, vectors: Array) -> Array:
        """Each example's mean of its posts' vectors."""
        sizes = np.diff(self.offsets)
        shares = np.repeat(1 / sizes.clip(1), sizes).astype(np.float32)
        return csr_array((shares, np.arange(len(shares)), self.offsets), (len(self), len(shares))) @ vectors
