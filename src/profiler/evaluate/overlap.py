"""How much of a test set was trained on."""

import msgspec
import numpy as np
import pandas as pd

from profiler.corpus.copies import Copies
from profiler.corpus.examples import Examples
from profiler.corpus.targets import KEYS
from profiler.errors import counted

# Samples that were drawn apart still have a few copies in common. These shares are above those of standard benchmarks.
TOLERATED_COPIES = {"post": 0.02, "pair": 0.02, "author": 0.05}
TOLERATED_STOCK = 0.5
_ROW_NUMBER = r"\D*\d{1,6}"  # Two files may number their posts alike.
_STAND_IN = r"post-[0-9a-f]{16}(~\d+)?"  # It follows the text, so it says no more than the text does.


class Overlap(msgspec.Struct, frozen=True):
    """Tested examples that were trained on. Each counts once, in the first way that applies.

    Attributes:
        by_id: The same post, author or pair.
        by_text: Copies under other ids.
        stock: Short texts that recur anyway, such as "thanks".
        overlapping: There is too much of it for the score to be ranked.
    """

    by_id: int
    by_text: int
    stock: int
    overlapping: bool

    @property
    def remarks(self) -> tuple[str, ...]:
        """A sentence to show beside the scores, if anything but stock phrases was trained on."""
        counts = f"{counted(self.by_id, 'tested example')} by id, and {self.by_text + self.stock:,} more by text"
        if self.overlapping:
            return (f"Not ranked: the test set overlaps the training data, in {counts}.",)
        return (f"Tested examples with a copy in the training data: {self.by_text:,}.",) if self.by_text else ()


def overlap_of(train: Examples, test: Examples) -> Overlap:
    """Count what a test set has in common with the training data."""
    copies = Copies(train, test)
    trained, tested = copies.sets[: len(train)].sum(axis=0), copies.sets[len(train) :]
    stock_phrases = copies.short & (copies.sets.sum(axis=0) > 2)
    copied, telling = tested @ trained > 0, tested @ (trained * ~stock_phrases) > 0

    keys = list(KEYS[test.unit])
    same = pd.MultiIndex.from_frame(test.table[keys]).isin(pd.MultiIndex.from_frame(train.table[keys]))
    if test.unit != "author":
        ids = test.table["post_id"].str
        same &= ~ids.fullmatch(_STAND_IN).to_numpy() & (telling | ~ids.fullmatch(_ROW_NUMBER).to_numpy())
    too_much = same.any() or telling.mean() > TOLERATED_COPIES[test.unit] or copied.mean() > TOLERATED_STOCK
    by_id, by_text, stock = (int(np.sum(each)) for each in (same, telling & ~same, copied & ~telling & ~same))
    return Overlap(by_id, by_text, stock, bool(too_much))
