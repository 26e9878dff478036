"""What every stack has: first-level scores of each document, and a second level that makes log-odds of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from profiler import Array, Linear, Portable, Trees
from profiler_bot_gender.leanings import Leanings, gender_cues
from profiler_bot_gender.timelines import Described


@dataclass(frozen=True, eq=False)
class FirstLevel:
    """Each has a row for each document, and a column for each ensemble, linear output or gender cue."""

    trees: Array
    ngrams: Array
    cues: Array


class TwoLevels(Portable, version=1, fields="leanings_"):
    """A classifier whose decisions `explanations` can trace back to features and words."""

    leanings_: dict[str, Leanings]

    def members(self, lang: str) -> tuple[list[Trees], list[Linear]]:
        """The ensembles of trees, and a linear model for each block of n-grams."""
        raise NotImplementedError

    def second_level(self, described: Described, first: FirstLevel) -> tuple[Array, Array]:
        """For each document, the log-odds of a bot, and of a woman if it is no bot."""
        raise NotImplementedError

    def predict(self, languages: list[Described]) -> pd.DataFrame:
        """Both targets with their scores."""
        raise NotImplementedError

    def rhythm_credit(self, described: Described) -> pd.DataFrame:
        """What each measure of posting times adds to the log-odds of a bot."""
        return pd.DataFrame(index=range(len(described.rows)))

    def first_level(self, described: Described) -> FirstLevel:
        """The members' scores, and the gender cues."""
        ensembles, linear = self.members(described.lang)
        measures = described.measures(described.wordless).to_numpy()
        return FirstLevel(
            np.column_stack([trees(measures) for trees in ensembles]),
            described.ngrams.scores(described.documents, linear),
            gender_cues(described.cues, self.leanings_[described.lang]).to_numpy(),
        )

    def explain(self, languages: list[Described]) -> list[dict[str, object]]:
        """For each author and target, the strongest features and words."""
        from profiler_bot_gender.explanations import explain

        return explain(self, languages)


def by_author(languages: list[Described], values: list[Array]) -> tuple[Array, Array]:
    """From rows of values for each language's documents: each column's sums by author, and each author's pieces."""
    rows = np.concatenate([described.rows for described in languages])
    return np.array([np.bincount(rows, column) for column in np.vstack(values).T]), np.bincount(rows)
