"""The folds of a comparison: what each one trains on and tests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from profiler.errors import Unsupported
from profiler.evaluate.splits import describe
from profiler.models.labelled import Labelled
from profiler.plugins.declarations import Splitter, Task
from profiler.plugins.options import Settings
from profiler.support.arrays import Array
from profiler.write.tables import frame_digest


@dataclass(frozen=True, eq=False)
class Folds:
    """Each fold's training and test examples. A training set is made only when its turn comes."""

    task: Task
    settings: Settings
    split: str
    data: Labelled
    _training: Sequence[tuple[Array | None, pd.Timestamp | None]]
    tests: list[Labelled]

    @classmethod
    def held_out(cls, task: Task, settings: Settings, train: Labelled, test: Labelled) -> "Folds":
        """One fold, with a test set of its own."""
        return cls(task, settings, "test set", train, [(None, None)], [test])

    @classmethod
    def of(cls, task: Task, settings: Settings, data: Labelled, splitter: Splitter) -> "Folds":
        """A splitter's folds."""
        found = [fold for fold in splitter(data.examples, data.truth) if len(fold[0]) and len(fold[1])]
        if not found:
            raise Unsupported(
                f"The split ({describe(splitter)}) leaves nothing to train on, or nothing to test. Check the dates."
            )
        training = [(train, moment[0] if moment else None) for train, _, *moment in found]
        return cls(task, settings, describe(splitter), data, training, [data.take(fold[1]) for fold in found])

    def __len__(self) -> int:
        return len(self.tests)

    def __getitem__(self, fold: int) -> tuple[Labelled, Labelled]:
        rows, moment = self._training[fold]
        train = self.data if rows is None else self.data.take(rows)
        return train.as_of(self.task, self.settings, moment), self.tests[fold]

    @cached_property
    def tested(self) -> pd.DataFrame:
        """The keys and the truth of every tested example."""
        return pd.concat([test.table for test in self.tests], ignore_index=True)

    @cached_property
    def digest(self) -> str:
        """A hash of the tested examples: their keys, truth and text, in any order."""
        return _digest(self.tests)

    @cached_property
    def training_digest(self) -> str:
        """The same of everything that may be trained on."""
        return _digest([self.data])


def _digest(parts: list[Labelled]) -> str:
    table = pd.concat([part.table.assign(**{"(text)": part.examples.text_hashes()}) for part in parts])
    return frame_digest(table.sort_values([name for name in ("author_id", "post_id", "lang") if name in table]))
