"""95% intervals for any metric: a bootstrap over authors, widened for what a small sample cannot show.

A bootstrap only sees what happened. If both examples of a rare label were found, every resample finds them all. So
each metric is also scored with a few imagined authors added, and the furthest that they move it is combined with the
bootstrap's error. For a plain share, that is close to Wilson's interval.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from profiler.corpus.targets import Target
from profiler.plugins.declarations import Metric
from profiler.support.arrays import Array, offsets_of, owners_of, take_rows

IMAGINED_AUTHORS = 3  # The rule of three: what never happened in n trials may still happen 3 times in n.
OUTLYING = 1.5  # An imagined error in a number, as a multiple of the largest that was seen.
RAREST_LABELS = 8  # Authors are imagined for this many labels of a target.
FEW_AUTHORS = 500  # Fewer than this can miss a label of 1% altogether.
SURE_HOLDERS = 15  # A resample does not lose a label that this many authors have.

FOUND, MISSED, WRONGLY_GIVEN = (True, True), (True, False), (False, True)  # Whether a label is true, and is said.

Tables = tuple[pd.DataFrame, pd.DataFrame]  # Truth and predictions.


@dataclass(frozen=True, eq=False)
class Measures:
    """A column for each metric: its `value`, and a row for each of its `resamples`.

    `least` and `most` are its extremes with imagined authors.
    """

    value: Array
    least: Array
    most: Array
    resamples: Array

    @classmethod
    def mean(cls, parts: Sequence["Measures"]) -> "Measures":
        """The mean over parts of the data, such as languages."""
        return cls(*(mean_of([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    @property
    def margin(self) -> Array:
        """The furthest that imagined authors move each metric."""
        return np.maximum(self.value - self.least, self.most - self.value)

    def interval(self, authors: int) -> tuple[Array, Array]:
        """Each metric's low and high bound, or NaN where it was not resampled."""
        from scipy.special import stdtrit

        resamples, freedom = pd.DataFrame(self.resamples), max(authors - 1, 1)
        error = resamples.std().to_numpy() * np.sqrt(1 + 1 / freedom) * stdtrit(freedom, 0.975)
        low = self.value - np.hypot(error, self.value - self.least)
        high = self.value + np.hypot(error, self.most - self.value)
        # Metrics do not declare their range. The usual limits hold for one that never passed them.
        lowest, highest = (
            np.fmin(resamples.min().to_numpy(), self.least),
            np.fmax(resamples.max().to_numpy(), self.most),
        )
        floor = np.select([lowest >= 0, lowest >= -1], [0, -1], -np.inf)
        return np.maximum(low, floor), np.minimum(high, np.where(highest <= 1, 1, np.inf))


def mean_of(arrays: Sequence[Array]) -> Array:
    """The mean of some arrays, leaving out NaN."""
    return np.ma.masked_invalid(arrays).mean(axis=0).filled(np.nan)


def resampled_units(truth: pd.DataFrame) -> Array:
    """Each example's author. A lone author would always give the same score, so their posts are resampled instead."""
    lone = truth["author_id"].nunique() < 2 and "post_id" in truth
    return pd.factorize(truth["post_id" if lone else "author_id"], sort=True)[0]


def measure(
    metrics: Sequence[Metric], targets: Sequence[Target], tables: Tables, resamples: int, seed: int
) -> Measures:
    """Score prepared tables as they are, on so many resamples, and with imagined authors."""

    def scored(variants: Iterator[Tables]) -> Array:
        rows = [[metric.score(*each) if metric.interval else np.nan for metric in metrics] for each in variants]
        return np.array(rows, float).reshape(-1, len(metrics))

    value = np.array([metric.score(*tables) for metric in metrics], float)
    if not resamples:
        return Measures(value, value, value, np.empty((0, len(metrics))))
    authors = resampled_units(tables[0])
    imagined = np.vstack([value, *(scored(_imagined(tables, target, authors)) for target in targets)])
    imagined = np.where(np.isfinite(imagined), imagined, value)
    drawn = scored(_resampled(tables, targets, authors, resamples, seed))
    return Measures(value, imagined.min(axis=0), imagined.max(axis=0), drawn)


def _rows_by_label(truth: pd.DataFrame, target: Target) -> dict[str, Array]:
    """The rows that have each of a target's labels, rarest label first."""
    if target.kind == "label":
        found = {label: truth[target.name].array == label for label in truth[target.name].cat.categories}
    else:
        found = {label: truth[f"{target.name}={label}"] for label in target.labels}
    return dict(sorted(((label, np.flatnonzero(has)) for label, has in found.items()), key=lambda each: len(each[1])))


def _resampled(tables: Tables, targets: Sequence[Target], authors: Array, count: int, seed: int) -> Iterator[Tables]:
    """The tables for authors drawn with replacement. A draw that loses a label gets back one author who has it."""
    truth, predictions = tables
    order, offsets = np.argsort(authors, kind="stable"), offsets_of(np.bincount(authors))
    holders = [np.unique(authors[rows]) for target in targets for rows in _rows_by_label(truth, target).values()]
    rare, size = [each for each in holders if 0 < len(each) < SURE_HOLDERS], len(offsets) - 1
    random = np.random.RandomState(seed)  # Its numbers never change, so results from any version can be paired.
    for turn in range(count):
        drawn = random.randint(size, size=size, dtype=np.int64)
        times = np.bincount(drawn, minlength=size)
        lost = {each[turn % len(each)] for each in rare if not times[each].any()}
        entries, bounds = take_rows(offsets, np.append(drawn, np.array(sorted(lost), int)))
        rows = order[entries]
        yield truth.take(rows).assign(author_id=owners_of(bounds)), predictions.take(rows)


def _imagined(tables: Tables, target: Target, authors: Array) -> Iterator[Tables]:
    """The tables with a few more authors, for whom a rare label is found, is missed, or is wrongly given."""
    if target.kind == "number":
        yield _with_outliers(tables, target.name, authors)
        return
    truth, predictions = tables
    rows_of = _rows_by_label(truth, target)
    usual = list(rows_of)[-1] if target.kind == "label" and len(rows_of) > 1 else None
    present = [label for label, rows in rows_of.items() if len(rows) and label != usual]
    absent = [label for label, rows in rows_of.items() if not len(rows) and authors.max() < FEW_AUTHORS]
    has_other = usual is not None or target.kind == "labels"
    for label in present[:RAREST_LABELS] + absent[:1] or list(rows_of)[-1:]:
        rows = rows_of[label] if len(rows_of[label]) else np.flatnonzero(authors == 0)
        size = round(IMAGINED_AUTHORS * len(rows) / len(np.unique(authors[rows])))
        copied = rows[np.linspace(0, len(rows) - 1, size).astype(int)]
        has = np.isin(np.arange(len(truth)), rows_of[label])
        stories = [[FOUND], [MISSED], [WRONGLY_GIVEN]] if has_other else [[FOUND], [MISSED]]
        if has_other and 0 < len(np.unique(authors[has])) <= IMAGINED_AUTHORS:
            stories.append([MISSED, WRONGLY_GIVEN])  # So few may all have been ranked high by luck.
        for story in stories:
            more = tables
            for true, said in story:
                start, more = len(more[0]), _with_copies(more, copied)
                # A lone mistake has the scores of the examples that it is taken for. Others have the surest of all.
                like = has == said if true != said and len(story) == 1 else None
                scores = _score_cells(predictions, f"{target.name}:{label}", said, like)
                scores |= _score_cells(predictions, f"{target.name}:{usual}", not said, like)
                _overwrite(more[0], start, _label_cells(target, label, true, usual))
                _overwrite(more[1], start, _label_cells(target, label, said, usual) | scores)
            yield more


def _with_outliers(tables: Tables, name: str, authors: Array) -> Tables:
    """The tables with two more of the author whose numbers are furthest off, and who are further off still."""
    worst = np.bincount(authors, (tables[1][name] - tables[0][name]) ** 2).argmax()
    truth, predictions = _with_copies(tables, np.tile(np.flatnonzero(authors == worst), 2))
    further = truth[name].to_numpy() + OUTLYING * (predictions[name].to_numpy() - truth[name].to_numpy())
    _overwrite(predictions, len(authors), {name: further})
    return truth, predictions


def _score_cells(predictions: pd.DataFrame, column: str, high: bool, like: Array | None) -> dict[str, Any]:
    """The median score of the rows that are `like` the imagined one, or without any, the highest or the lowest."""
    if column not in predictions:
        return {}
    scores = predictions[column]
    if like is not None and like.any():
        return {column: scores[like].median()}
    return {column: scores.max() if high else scores.min()}


def _with_copies(tables: Tables, copied: Array) -> Tables:
    rows = np.append(np.arange(len(tables[0])), copied)
    return tables[0].take(rows), tables[1].take(rows)


def _label_cells(target: Target, label: str, given: bool, other: str | None) -> dict[str, Any]:
    """What a row holds if it has a label, or has not and so has the `other`."""
    return {f"{target.name}={label}": given} if target.kind == "labels" else {target.name: label if given else other}


def _overwrite(table: pd.DataFrame, start: int, cells: dict[str, Any]) -> None:
    for column, value in cells.items():
        table[column] = table[column].where(np.arange(len(table)) < start, value)
