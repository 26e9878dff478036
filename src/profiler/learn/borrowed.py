"""Features that one system borrows from another: a shipped model's scores, named features, or several side by side."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from profiler.corpus.examples import Examples
from profiler.models.archive import shipped_model
from profiler.models.model import fit_transform
from profiler.portable import Portable

MOST_DEVIATIONS = 4


class Standardised(Portable, name="standardised/1"):
    """A base for named numbers. They are scaled to rows of about length 1, as `general_estimator` expects."""

    def describe(self, examples: Examples) -> pd.DataFrame:
        """A row for each example, which depends on no other."""
        raise NotImplementedError

    def fit_transform(self, examples: Examples, y: object = None) -> csr_array:
        """Learn each number's mean and spread. In a comparison, folds and systems share the numbers."""
        table = examples.described(self.describe, self.identity)
        self.mean_, self.spread_ = table.mean().fillna(0).to_numpy(), table.std().fillna(0).to_numpy() + 1e-6
        return self._scaled(table)

    def transform(self, examples: Examples) -> csr_array:
        """A row for each example."""
        return self._scaled(examples.described(self.describe, self.identity))

    @property
    def identity(self) -> object:
        """The same for any two that describe alike."""
        return self.portable_name

    def _scaled(self, table: pd.DataFrame) -> csr_array:
        scores = np.nan_to_num((table.to_numpy(float) - self.mean_) / self.spread_).clip(
            -MOST_DEVIATIONS, MOST_DEVIATIONS
        )
        return csr_array((scores / np.sqrt(len(self.mean_))).astype(np.float32))


class ShippedScores(Standardised, name="shipped-scores/1"):
    """A shipped model's scores for a post, or their means over an author's own posts.

    It keeps a copy of that model, so that a saved model outlives changes to the shipped one.
    """

    def __init__(self, task: str) -> None:
        self.task = task

    def fit_transform(self, examples: Examples, y: object = None) -> csr_array:
        """Copy the model in, and standardise its scores."""
        self.part_ = _shipped_part(self.task)
        return super().fit_transform(examples, y)

    @property
    def identity(self) -> object:
        """The copy itself."""
        return self.part_["classifier"]

    def describe(self, examples: Examples) -> pd.DataFrame:
        """The scores."""
        own = examples.documents.own()
        posts = examples.of_posts(own.posts)
        scores = self.part_["classifier"].predict(self.part_["features"].transform(posts))
        scores = scores.select_dtypes("floating")
        return pd.DataFrame(own.mean(scores.to_numpy()), columns=scores.columns)


@cache
def _shipped_part(task: str) -> dict[str, Any]:
    (part,) = shipped_model(task).parts.values()
    return part


class SideBySide(Portable, name="side-by-side/1"):
    """Several transformers' columns. The first keeps its scale, and the others get `weight`."""

    def __init__(self, parts: Sequence[Any], weight: float = 0.5) -> None:
        self.parts, self.weight = list(parts), weight

    def fit_transform(self, examples: Examples, y: object = None) -> csr_array:
        """Fit each one."""
        return self._joined([fit_transform(part, examples, y) for part in self.parts])

    def transform(self, examples: Examples) -> csr_array:
        """A row for each example."""
        return self._joined([part.transform(examples) for part in self.parts])

    def _joined(self, blocks: list[Any]) -> csr_array:
        first, *others = (csr_array(block, dtype=np.float32) for block in blocks)
        return hstack([first, *(block * np.float32(self.weight) for block in others)], format="csr")
