"""The folds of a comparison: what each one trains on and tests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from profiler.corpus.copies import Copies
from profiler.errors import Unsupported
from profiler.evaluate.overlap import Overlap, overlap_of
from profiler.evaluate.results import short_hash
from profiler.evaluate.splits import describe
from profiler.models.labelled import Labelled
from profiler.plugins.declarations import Splitter, Task
from profiler.support.arrays import Array
from profiler.write.digests import frame_digest

TEST_SET = "test set"


class OneFold(NamedTuple):
    """The rows to train on (None for all), the examples to test, and for a split by time the moment of training."""

    train: Array | None
    test: Labelled
    moment: pd.Timestamp | None = None


@dataclass(frozen=True, eq=False)
class Folds:
    """Training `data`, and its folds. `copies` counts the examples that were kept apart from a copy of theirs."""

    data: Labelled
    each: Sequence[OneFold]
    split: str = TEST_SET
    copies: int = 0

    @classmethod
    def of(cls, task: Task, data: Labelled, splitter: Splitter) -> "Folds":
        """A splitter's folds. Where truth is a label of the text, none trains on a copy of what it tests."""
        copies = None if task.draw else data.examples.shared(Copies)
        folds = []
        for train, test, *moment in splitter(data.examples, data.truth):
            kept = train if copies is None else copies.without(np.asarray(train), np.asarray(test))
            if len(kept) and len(test):
                folds.append(OneFold(kept, data.take(test), *moment))
        repeated = 0 if copies is None else int(np.count_nonzero(copies.sets.sum(axis=1)))
        if not folds:
            advice = f"{repeated:,} of {len(data.truth):,} examples are copies of others" if repeated else ""
            raise Unsupported(
                f"The split ({describe(splitter)}) leaves nothing to train on, or nothing to test. "
                + (f"{advice}: give more varied data." if 2 * repeated > len(data.truth) else "Check the dates.")
            )
        return cls(data, folds, describe(splitter), repeated)

    @cached_property
    def tested(self) -> pd.DataFrame:
        """The keys and the truth of every tested example."""
        return pd.concat([fold.test.table for fold in self.each], ignore_index=True)

    @cached_property
    def overlap(self) -> Overlap | None:
        """What a test set of its own has in common with the training data."""
        return overlap_of(self.data.examples, self.each[0].test.examples) if self.split == TEST_SET else None

    @cached_property
    def digest(self) -> str:
        """A hash of the tested examples: their keys, truth and text, in any order."""
        return _digest([fold.test for fold in self.each])

    @cached_property
    def training_digest(self) -> str:
        """The same of everything that may be trained on, with its history and follow graph."""
        context = [
            frame_digest(table) for table in (self.data.corpus.earlier, self.data.corpus.follows) if table is not None
        ]
        return short_hash(_digest([self.data]), context)


def _digest(parts: list[Labelled]) -> str:
    table = pd.concat([part.table.assign(**{"(text)": part.examples.text_hashes()}) for part in parts])
    return frame_digest(table.sort_values([name for name in ("author_id", "post_id", "lang") if name in table]))
