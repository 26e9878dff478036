"""What `trend` and `prevalence` share: a measure's estimates in cells, corrected by a coded sheet if there is one."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from profiler.analyze.estimates import Cells
from profiler.analyze.sheets import keys_of, read_codes
from profiler.analyze.study import Study
from profiler.analyze.variables import Variable
from profiler.errors import ProfilerError, counted, listed
from profiler.support.arrays import Array

MOST_LABELS = 100
WILSON = "Wilson (1927) for the score interval"
CORRECTION = (
    "Särndal, Swensson and Wretman (1992) for the regression estimator",
    "Angelopoulos et al. (2023) for prediction-powered inference",
)


def _one_for_each_author(variable: Variable, authors: Array) -> bool:
    """Whether it is about authors. An input's column is if it varies only between them, and some have several posts."""
    if variable.model:
        return variable.model.task.unit == "author"
    values = variable.values.groupby(authors)
    return bool(values.count().max() > 1 and values.nunique().max() == 1 < variable.values.nunique())


class Measure:
    """The variable that a study measures, and the user's codes for it from the file `coded`."""

    def __init__(self, study: Study, name: str, coded: str) -> None:
        if not name:
            choices = study.variables.usual_names()
            raise ProfilerError(f"Say what to measure with --set measure=NAME, such as {listed(choices, 30)}.")
        self.study, self.variable, self._sheet = study, study.variables[name], Path(coded).name
        if self.variable.kind in ("text", "time") or len(self.variable.labels) > MOST_LABELS:
            raise ProfilerError(f"{name} is no measure. That must be a number, or have up to {MOST_LABELS} labels.")
        study.require(self.variable)
        self.name, self.labels = self.variable.name, self.variable.labels or ("",)
        self.per_author = _one_for_each_author(self.variable, study.corpus.post_authors)
        self.unit = "author" if self.per_author else "post"
        self.sheet = read_codes(coded, self.variable, self.per_author) if coded else None

    @cached_property
    def keys(self) -> Array:
        """For each post, the key of the unit that is coded."""
        return keys_of(self.study.corpus, self.per_author)

    def units(self, cells: Array | None = None) -> Array:
        """The rows of the kept posts, or of one for each author. With their `cells`, one in each cell."""
        rows = np.flatnonzero(self.study.kept)
        if not self.per_author:
            return rows
        return rows[~pd.DataFrame({"author": self.study.corpus.post_authors[rows], "cell": cells}).duplicated()]

    def coded(self, rows: Array) -> tuple[Array, Variable]:
        """The places among these rows of the units that were coded, and their codes."""
        codes = pd.Series() if self.sheet is None else self.sheet.dropna()
        found = codes.index.get_indexer(self.keys[rows])
        if (found < 0).all():
            raise ProfilerError(
                f"No coded row of {self._sheet} is among the {self.unit}s analysed. "
                "Give the input and the --where that the sample was drawn with."
            )
        values = codes.iloc[found[found >= 0]].reset_index(drop=True)
        values = values.astype("category") if self.variable.labels else values
        return np.flatnonzero(found >= 0), replace(self.variable, values=values, open=None)

    def table(self, cells: pd.DataFrame, by_author: bool) -> pd.DataFrame:
        """A row for each cell and label, from the columns that put each of the corpus's posts in a cell."""
        grouped = cells[self.study.kept].groupby(list(cells), observed=True)
        numbers, names = grouped.ngroup(), grouped.size().rename("posts").reset_index()
        rows = self.units(numbers.to_numpy())
        found = Cells(numbers[rows].to_numpy(), self.study.corpus.post_authors[rows], by_author)
        share, tables = bool(self.variable.labels), []
        places, truth = (np.zeros(0, int), None) if self.sheet is None else self.coded(rows)
        is_open = np.zeros(len(rows)) if self.variable.open is None else self.variable.open[rows]
        sizes = {
            "units": found.units,
            "coded": found.total(np.ones(len(places)), places).astype(int),
            "posts": names["posts"],
            "authors": found.authors,
            "open": found.total(is_open).astype(int),
        }
        for label in self.labels:
            plain = found.mean(self.variable.counts(label)[rows], share)
            best = plain
            if truth is not None:
                codes = truth.counts(label)
                best = found.corrected(self.variable.chances(label)[rows], places, codes, {*codes} <= {0, 1})
            columns = {"measure": self.name, "label": label or None, "counted": plain.estimate, **best._asdict()}
            tables.append(names.drop(columns="posts").assign(**columns, **sizes))
        table = pd.concat(tables).sort_index(kind="stable", ignore_index=True)
        return table.astype({"group": "str", "label": "str"})

    def described(self) -> list[str]:
        """Sentences on what the estimates rest on."""
        said, is_open = [], self.variable.open
        if self.sheet is not None:
            codes, used = self.sheet.count(), len(self.coded(self.units())[0])
            said.append(
                f"Estimates are corrected by a coded random sample of {counted(used, self.unit)} ({self._sheet}), with "
                "the regression estimator of prediction-powered inference. Each is corrected by its own coded "
                f"{self.unit}s, so its interval holds however poor the predictions are."
            )
            if used < len(self.sheet):
                said.append(
                    f"Rows of the sheet that were not used: {len(self.sheet) - codes:,} without a code (taken to be "
                    f"by chance), and {codes - used:,} outside the {self.unit}s analysed."
                )
        elif self.variable.model:
            said.append(
                "These figures are the model's alone. No coded sample corrects them, and the intervals leave out the "
                "model's errors, which bias rare labels most."
            )
        else:
            said.append(f"The input's column {self.name} is taken as true, for each {self.unit}.")
        if is_open is not None and (doubtful := is_open & self.study.kept).any():
            said.append(
                f"The model left {self.name} open for {self.study.size(doubtful)}, "
                "which count for each label by its score."
            )
        return said

    def works(self) -> list[str]:
        """What to cite for the estimates."""
        return [*[WILSON] * bool(self.variable.labels), *(() if self.sheet is None else CORRECTION)]
