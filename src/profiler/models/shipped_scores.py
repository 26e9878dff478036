"""A shipped model's scores as another system's features."""

from functools import cache
from typing import Any

import pandas as pd
from scipy.sparse import csr_array

from profiler.corpus.examples import Examples
from profiler.learn.scaling import Standardised
from profiler.models.archive import shipped_model


class ShippedScores(Standardised, version=1, fields="task part_"):
    """A shipped model's scores for a post, or their means over an author's own posts.

    It keeps a copy of that model, so that a saved model outlives changes to the shipped one.

    >>> system = profiler.System("felt", lambda: profiler.ShippedScores("emotion"), profiler.general_estimator)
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
