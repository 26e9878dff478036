"""Truth from a table's label columns, which are read as text."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.predictions import label_sets
from profiler.corpus.targets import Target, Unit
from profiler.errors import ProfilerError, listed

_YES, _NO = ("1", "true", "t", "yes", "y", "x"), ("0", "false", "f", "no", "n")
_NO_NUMBER = ("na", "n/a", "#n/a", "nan", "null", "none", "-")


def label_column(labels: pd.DataFrame, name: str) -> str | None:
    """The column of this name, in this or another letter case."""
    return name if name in labels else next((column for column in labels if column.lower() == name.lower()), None)


def flags_of(column: pd.Series) -> pd.Series | None:
    """A column of yes and no as booleans, where empty is no. None if it holds anything else."""
    meanings = _meanings(column)
    return None if meanings.hasnans else column.isin(meanings.index[meanings == 1])


def _meanings(column: pd.Series) -> pd.Series:
    """For each distinct cell, 1 for yes, 0 for no, and otherwise NaN. Numbers may be written as 1.0 or 1E+00."""
    distinct = column.dropna().drop_duplicates()
    numbers = numbers_of(distinct).mask(distinct.str.lower().isin(_YES), 1).mask(distinct.str.lower().isin(_NO), 0)
    return numbers.where(numbers.isin([0, 1])).set_axis(distinct)


def numbers_of(column: pd.Series) -> pd.Series:
    """A column as numbers, NaN where it holds none. A decimal comma is read where it cannot be a thousands mark."""
    commas = column[column.str.fullmatch(r"[-+]?\d+,\d+", na=False)]
    if not commas.str.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}").all():
        column = column.str.replace(",", ".")
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    return numbers.where(np.isfinite(numbers))


def _numbers(column: pd.Series) -> pd.Series:
    numbers = numbers_of(column)
    bad = column[numbers.isna() & column.notna() & ~column.str.lower().isin(_NO_NUMBER)]
    if len(bad):
        raise ProfilerError(
            f"The column '{column.name}' should hold plain numbers, but has '{bad.iloc[0]}'. Mend or empty it."
        )
    return numbers


def _labels(column: pd.Series, target: Target) -> pd.Series:
    """Labels in one spelling each: the task's, or else the commonest of those that differ only in letter case."""
    column = column.str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)
    spellings = target.labels or column.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    labels = column.str.lower().map({label.lower(): label for label in reversed(spellings)}).astype("str")
    bad = column[labels.isna() & column.notna()]
    if len(bad):
        raise ProfilerError(
            f"The column '{column.name}' has '{bad.iloc[0]}', which is not one of {listed(target.labels, 12)}."
        )
    return labels


def _label_set(labels: pd.DataFrame, target: Target) -> pd.Series:
    """Each set as JSON text, which unlike a list can be compared and grouped."""
    columns = [label_column(labels, label) for label in target.labels]
    flags: list[Any] = [None if column is None else flags_of(labels[column]) for column in columns]
    if absent := [label for label, column in zip(target.labels, columns, strict=True) if column is None]:
        raise ProfilerError(f"The truth for '{target.name}' needs a column of 0 and 1 for {listed(absent)}.")
    for column in (column for column, flag in zip(columns, flags, strict=True) if flag is None):
        bad = _meanings(labels[column]).isna().idxmax()
        raise ProfilerError(f"The column '{column}' should hold 0 and 1, but has '{bad}'. Mend or empty it.")
    sets = pd.Series(map(json.dumps, label_sets(np.column_stack(flags), target.labels)), labels.index, "str")
    # Where no is written out, a row left wholly empty was never labelled.
    return sets.mask(labels[columns].isna().all(axis=1)) if labels[columns].notna().all(axis=1).any() else sets


def _read(labels: pd.DataFrame, target: Target) -> pd.Series:
    if target.kind == "labels":
        return _label_set(labels, target)
    column = label_column(labels, target.name)
    if column is None:
        found = (
            f"its label columns are {listed(labels.columns, 12)}" if len(labels.columns) else "it has no label columns"
        )
        raise ProfilerError(f"The input has no column '{target.name}' to take as truth: {found}.")
    return _numbers(labels[column]) if target.kind == "number" else _labels(labels[column], target)


def column_truth(targets: Sequence[Target], unit: Unit, corpus: Corpus) -> pd.DataFrame:
    """Each target, with a row for each of the corpus's authors or posts. It is null where they have no label."""
    truth = pd.DataFrame({target.name: _read(corpus.labels, target) for target in targets})
    if unit == "author":
        by_author = truth.groupby(corpus.post_authors)
        for name, differs in (by_author.nunique() > 1).items():
            if differs.any():
                author = corpus.authors["author_id"].iloc[differs.idxmax()]
                raise ProfilerError(f"The posts of author {author} differ in '{name}'. Mend them, or use --unit post.")
        truth = by_author.first().reindex(corpus.authors.index)
    for target in targets:
        if target.kind == "labels":
            truth[target.name] = truth[target.name].astype(object).map(json.loads, na_action="ignore")
    return truth
