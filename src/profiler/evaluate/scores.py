"""Score predictions: each metric with an interval and a trivial baseline, and a table for each label."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from profiler.corpus.predictions import label_flags
from profiler.errors import ProfilerError
from profiler.evaluate.metrics import confusion, label_scores, usual_metrics
from profiler.evaluate.splits import ByAuthor
from profiler.plugins.declarations import Evaluator, Metric, Task
from profiler.plugins.options import call
from profiler.support.arrays import Array, offsets_of, owners_of, take_rows

MOST_RESAMPLES, FEWEST_RESAMPLES, RESAMPLED_ROWS = 1000, 200, 2_000_000
NO_PREDICTION = "(none)"


@dataclass(frozen=True, eq=False)
class Scores:
    """How well one run did.

    Attributes:
        metrics: `value`, `low`, `high` and `baseline` for each metric, of which the first ranks. The bounds are a 95%
            interval from resampling authors. The baseline always says the truth's commonest label, or its mean.
        labels: `precision`, `recall`, `f1` and `support` for each target and label.
        confusion: For each target with one label, counts with a row for each true label.
        missing: How many of the `examples` lack a prediction.
        resamples: The first metric on each resample of the `authors`. Runs on one test set get the same resamples.
        remarks: What the task's evaluator has to add, such as what it left out.
    """

    task: str
    metrics: pd.DataFrame
    labels: pd.DataFrame
    confusion: dict[str, pd.DataFrame]
    examples: int
    missing: int
    authors: int
    higher_is_better: bool
    resamples: Array
    remarks: tuple[str, ...] = ()

    def __getitem__(self, metric: str) -> float:
        return float(self.metrics.loc[metric, "value"])

    def to_dict(self) -> dict[str, Any]:
        """The same, as JSON values."""

        def records(table: pd.DataFrame) -> list[dict[str, Any]]:
            table = table.reset_index().round(6)
            return table.astype(object).where(table.notna(), None).to_dict("records")

        confusions = {name: table.to_dict("index") for name, table in self.confusion.items()}
        counts = {"examples": self.examples, "authors": self.authors, "missing": self.missing, "remarks": self.remarks}
        tables = {"metrics": records(self.metrics), "labels": records(self.labels), "confusion": confusions}
        resamples = [None if np.isnan(value) else value for value in self.resamples.round(6).tolist()]
        return counts | tables | {"higher_is_better": self.higher_is_better, "resamples": resamples}

    def to_prototext(self) -> str:
        """The metrics as TIRA's `evaluation.prototext`. Its client's parser takes no colons or quotes in a key."""
        keys = self.metrics.index.str.replace(r"[^\w-]+", "_", regex=True)
        measures = zip(keys, self.metrics["value"], strict=True)
        return "".join(
            f'measure{{\n  key: "{key}"\n  value: "{value:.4f}"\n}}\n' for key, value in measures if not np.isnan(value)
        )


def evaluator_of(task: Task) -> Evaluator:
    """The task's evaluator, or an error if it has none."""
    if task.own:
        return Evaluator(tuple(metric for target in task.targets for metric in usual_metrics(target)), ByAuthor())
    if task.evaluator is None:
        raise ProfilerError(f"The task '{task.name}' has no truth, so it cannot be scored.")
    return task.evaluator


def score(
    task: Task, truth: pd.DataFrame, predictions: pd.DataFrame, pan: bool = False, intervals: bool = True
) -> Scores:
    """Score two tables with the same rows. `truth` also has each example's `author_id` and `lang`.

    Only on `pan` data can a score be a mean over languages. In a dump, one stray author would be a language.
    """
    evaluator, names = evaluator_of(task), [target.name for target in task.targets]
    missing = int(predictions[names].isna().any(axis=1).sum())
    truth, predictions, baseline = _prepare(task, truth.reset_index(drop=True), predictions.reset_index(drop=True))
    languages = (
        truth.groupby(truth["lang"].fillna("und")).indices if evaluator.by_language and pan else {"": truth.index}
    )
    resamples = int(np.clip(RESAMPLED_ROWS // len(truth), FEWEST_RESAMPLES, MOST_RESAMPLES)) * intervals
    runs = {
        lang: _measure(
            evaluator.metrics, truth.take(rows), predictions.take(rows), baseline.take(rows), resamples, seed
        )
        for seed, (lang, rows) in enumerate(sorted(languages.items()))
    }
    overall = np.ma.masked_invalid(list(runs.values())).mean(axis=0).filled(np.nan)
    metrics = [_summary(evaluator, "", overall)]
    metrics += [_summary(evaluator, f"{lang}_", values) for lang, values in runs.items() if lang]
    labels, confusions = {}, {}
    for target in task.targets:
        if target.kind == "number":
            continue
        known = list(truth[target.name].cat.categories if target.kind == "label" else target.labels)
        columns = dict(
            zip(["precision", "recall", "f1", "support"], label_scores(truth, predictions, target.name), strict=True)
        )
        labels[target.name] = pd.DataFrame(columns, known)
        if target.kind == "label":
            counts = pd.DataFrame(confusion(truth, predictions, target.name), known, [*known, NO_PREDICTION])
            confusions[target.name] = counts if counts[NO_PREDICTION].any() else counts[known]
    table = pd.concat(labels, names=["target", "label"]) if labels else pd.DataFrame()
    remarks = tuple(call(evaluator.remarks, truth, predictions)) if evaluator.remarks else ()
    authors = sum(len(np.unique(_resampled_units(truth.take(rows)))) for rows in languages.values())
    ranking = authors, evaluator.metrics[0].higher_is_better, overall[2:, 0]
    return Scores(task.name, pd.concat(metrics), table, confusions, len(truth), missing, *ranking, remarks)


def _prepare(task: Task, truth: pd.DataFrame, predictions: pd.DataFrame) -> tuple[pd.DataFrame, ...]:
    """The truth, the predictions and the baseline's, in the shape that metrics expect."""
    predictions = predictions.drop(
        columns=["reason", "explanation", *truth.columns.difference([t.name for t in task.targets])], errors="ignore"
    )
    # Numbers and categories are resampled many times faster than text.
    keys = [name for name in ("post_id", "post_author_id") if name in truth]
    truth = truth.astype(dict.fromkeys(keys, "category")).assign(
        author_id=pd.factorize(truth["author_id"], sort=True)[0]
    )
    baseline = predictions.copy()
    for target in task.targets:
        name = target.name
        if target.kind == "number":
            predictions[name], baseline[name] = (
                predictions[name].astype(float).fillna(truth[name].mean()),
                truth[name].mean(),
            )
        elif target.kind == "label":
            labels = list(dict.fromkeys([*target.labels, *sorted({*truth[name], *predictions[name].dropna()})]))
            baseline[name] = truth[name].mode()[0]
            for table in (truth, predictions, baseline):
                table[name] = pd.Categorical(table[name], labels)
        else:
            flags = [f"{name}={label}" for label in target.labels]
            for table in (truth, predictions):
                table[flags] = label_flags(table[name], target.labels)
            baseline[flags] = True  # Saying every label is the best that a constant can do on macro F1.
    baseline[
        [column for column in baseline.columns if column.startswith(tuple(f"{t.name}:" for t in task.targets))]
    ] = 0.5
    return truth, predictions.copy(), baseline


def _resampled_units(truth: pd.DataFrame) -> Array:
    """Each example's author. A lone author would always give the same score, so their posts are resampled instead."""
    lone = truth["author_id"].nunique() < 2 and "post_id" in truth
    return pd.factorize(truth["post_id" if lone else "author_id"], sort=True)[0]


def _measure(
    metrics: tuple[Metric, ...],
    truth: pd.DataFrame,
    predictions: pd.DataFrame,
    baseline: pd.DataFrame,
    resamples: int,
    seed: int,
) -> Array:
    """A column for each metric. Its rows are the value, the baseline's, and then one for each resample of authors."""
    authors = _resampled_units(truth)
    order, offsets = np.argsort(authors, kind="stable"), offsets_of(np.bincount(authors))
    random = np.random.RandomState(seed)  # Its numbers never change, so results from any version can be paired.

    def measure(true: pd.DataFrame, predicted: pd.DataFrame, every: bool = True) -> list[float]:
        return [metric.score(true, predicted) if every or metric.interval else np.nan for metric in metrics]

    truth = truth.drop(columns="lang")
    values = [measure(truth, predictions), measure(truth, baseline)]
    for _ in range(resamples):
        entries, drawn = take_rows(offsets, random.randint(len(offsets) - 1, size=len(offsets) - 1, dtype=np.int64))
        rows = order[entries]
        values.append(measure(truth.take(rows).assign(author_id=owners_of(drawn)), predictions.take(rows), every=False))
    return np.array(values, float)


def _summary(evaluator: Evaluator, prefix: str, values: Array) -> pd.DataFrame:
    low, high = pd.DataFrame(values[2:]).quantile([0.025, 0.975]).to_numpy()
    names = pd.Index([prefix + metric.name for metric in evaluator.metrics], name="metric")
    return pd.DataFrame({"value": values[0], "low": low, "high": high, "baseline": values[1]}, names)
