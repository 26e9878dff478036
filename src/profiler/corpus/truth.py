"""Truth from a table's label columns, which are read as text."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.predictions import label_flags, label_sets
from profiler.corpus.targets import Target, Unit
from profiler.errors import ProfilerError, listed
from profiler.support.arrays import Array

_YES, _NO = ("1", "true", "t", "yes", "y", "x"), ("0", "false", "f", "no", "n")
_MISSING = ("na", "n/a", "#n/a", "<na>", "nan", "null")
_NO_NUMBER = (*_MISSING, "none", "-", ".", "?")  # Among words, these could be labels.
# For a column that holds nothing but one mark and blanks: the label of a marked row, and of a blank one.
_TICKS = {"x": ("yes", "no"), "yes": ("yes", "no"), "y": ("y", "n"), "1": ("1", "0"), "true": ("true", "false")}


def label_keys(labels: pd.Series) -> pd.Series:
    """What all spellings of a label have in common: lower case, single spaces, and `1` for `1.0`."""
    spaced = labels.astype("str").str.replace(r"[\s\xa0]+", " ", regex=True).str.strip()
    return spaced.str.casefold().str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)


def respelt(labels: pd.Series, known: Sequence[str]) -> pd.Series:
    """Labels in one spelling each: as in `known`, or else the commonest. Null stays null."""
    labels = labels.astype("str")
    written = pd.Series(labels.value_counts().sort_index().sort_values(ascending=False, kind="stable").index)
    spellings = pd.concat([pd.Series(known, dtype="str"), written], ignore_index=True)
    preferred = spellings.groupby(label_keys(spellings)).transform("first")
    return labels.mask(~labels.isin(known), labels.map(dict(zip(spellings, preferred, strict=True)))).astype("str")


def without_missing(column: pd.Series, known: Sequence[str] = ()) -> pd.Series:
    """A column with null for `NA` and its like, unless that is a `known` label or one of several two-letter codes."""
    cells = column.dropna().drop_duplicates()
    values = cells[~cells.str.lower().isin(_NO_NUMBER)]
    words = _NO_NUMBER if len(values) and numbers_of(values).notna().all() else _MISSING
    labels = [label.lower() for label in known]
    if len(values) > 1 and values.str.fullmatch("[A-Z]{2}").all():  # Such as EU, AS and NA.
        labels.append("na")
    return column.mask(column.isin(cells[cells.str.lower().isin(set(words) - set(labels))]))


def label_column(labels: pd.DataFrame, name: str) -> str | None:
    """The column of this name, in this or another letter case."""
    return name if name in labels else next((column for column in labels if column.lower() == name.lower()), None)


def flags_of(column: pd.Series) -> pd.Series | None:
    """A column of yes and no as booleans, true for yes. None if it holds anything else."""
    meanings = _meanings(without_missing(column))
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
    """Labels in one spelling each: the task's, or else the commonest."""
    column = without_missing(column, target.labels).str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)
    labels = respelt(column, target.labels)
    bad = labels[~labels.isin(target.labels)].dropna() if target.labels else labels[:0]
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
        bad = _meanings(without_missing(labels[column])).isna().idxmax()
        raise ProfilerError(f"The column '{column}' should hold 0 and 1, but has '{bad}'. Mend or empty it.")
    sets = pd.Series(map(json.dumps, label_sets(np.column_stack(flags), target.labels)), labels.index, "str")
    unknown = labels[columns].notna() & labels[columns].apply(without_missing).isna()
    sets = sets.mask(unknown.any(axis=1))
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
        elif target.kind == "label" and not target.labels:
            truth[target.name] = _ticked(truth[target.name], corpus, unit)
    return truth


def _ticked(labels: pd.Series, corpus: Corpus, unit: Unit) -> pd.Series:
    """Two labels for a column of one mark, such as `x`, and blanks. Any other column stays as it is."""
    marks = labels.dropna().unique()
    if len(marks) != 1 or marks[0].lower() not in _TICKS:
        return labels
    blank = corpus.labels[label_column(corpus.labels, str(labels.name))].isna()
    if unit == "author":
        blank = blank.groupby(corpus.post_authors).all().reindex(labels.index, fill_value=False)
    yes, no = _TICKS[marks[0].lower()]
    return labels.mask(labels.notna(), yes).mask(blank, no)


def respelt_flags(values: pd.Series, labels: Sequence[str]) -> Array:
    """For each label or set of labels a row of flags, however it spells them."""
    written = pd.Series(values.explode().dropna().unique())
    meant = respelt(written, labels).to_numpy(object)
    return label_flags(values, list(written)) @ (meant[:, None] == np.array(labels, object))
