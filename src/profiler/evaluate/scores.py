"""Score predictions: each metric with an interval and a trivial baseline, and a table for each label."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from profiler.corpus.truth import respelt, respelt_flags
from profiler.errors import ProfilerError, counted
from profiler.evaluate.intervals import Measures, mean_of, measure, resampled_units
from profiler.evaluate.metrics import confusion, label_scores, usual_metrics
from profiler.evaluate.named_metrics import declared_evaluator
from profiler.evaluate.splits import ByAuthor
from profiler.learn.decisions import imbalanced
from profiler.plugins.declarations import Evaluator, Task
from profiler.plugins.options import call
from profiler.support.arrays import Array
from profiler.support.display import Shown, View

MOST_RESAMPLES, FEWEST_RESAMPLES, RESAMPLED_ROWS = 500, 160, 1_600_000
NO_PREDICTION = "(none)"


@dataclass(frozen=True, eq=False, repr=False)
class Scores(Shown):
    """How well one run did.

    Attributes:
        metrics: `value`, `low`, `high` and `baseline` for each metric, of which the first ranks. The bounds are a 95%
            interval over authors. The baseline always says the truth's commonest label, or its mean.
        labels: `precision`, `recall`, `f1` and `support` for each target and label.
        confusion: For each target with one label, counts with a row for each true label.
        missing: How many of the `examples` lack a prediction.
        resamples: The first metric on each resample of the `authors`. Runs on one test set get the same resamples.
        remarks: What the task's evaluator has to add, such as what it left out.
        margin: How far three more authors could move the first metric. The paired test allows for it.
        errors: If they were asked for, the wrong predictions with their texts, the surest first.

    >>> truth = pd.DataFrame({"post_id": ["a", "b"], "text": ["Hooray", "Alas"], "mood": ["Up", "Down"]})
    >>> truth.assign(mood="up").to_csv("mood.csv", index=False)
    >>> profiler.evaluate("mood.csv", truth, target="mood", unit="post")["mood_accuracy"]
    0.5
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
    margin: float = 0.0
    errors: pd.DataFrame | None = None

    def _view(self) -> View:
        tables = {"metrics": self.metrics.reset_index(), "labels": self.labels.reset_index()}
        tables |= {"coverage": self.coverage.reset_index()} if self.missing else {}
        tables |= {} if self.errors is None else {"errors": self.errors}
        title = f"{self.task}: {counted(self.examples, 'example')}, {self.missing:,} without a prediction"
        return View(title, tables, self.remarks)

    def _charts(self) -> Mapping[str, Any]:
        from profiler.evaluate.score_charts import confusion_charts

        return confusion_charts(self.confusion)

    def __getitem__(self, metric: str) -> float:
        return float(self.metrics.loc[metric, "value"])

    @property
    def coverage(self) -> pd.DataFrame:
        """For each target with one label: the share of examples that got one, and the accuracy of those."""
        rows = {}
        for target, counts in self.confusion.items():
            given = counts.drop(columns=NO_PREDICTION, errors="ignore").to_numpy()
            rows[target] = given.sum() / counts.to_numpy().sum(), given.trace() / given.sum() if given.any() else np.nan
        return pd.DataFrame(rows, ["coverage", "accuracy_where_given"]).T.rename_axis("target")

    def to_dict(self) -> dict[str, Any]:
        """The same, as JSON values."""

        def records(table: pd.DataFrame) -> list[dict[str, Any]]:
            table = table.reset_index().round(6)
            return table.astype(object).where(table.notna(), None).to_dict("records")

        confusions = {name: table.to_dict("index") for name, table in self.confusion.items()}
        counts = {"examples": self.examples, "authors": self.authors, "missing": self.missing, "remarks": self.remarks}
        tables = {"metrics": records(self.metrics), "labels": records(self.labels), "confusion": confusions}
        tables["coverage"] = records(self.coverage)
        resamples = [None if np.isnan(value) else value for value in self.resamples.round(6).tolist()]
        ranking = {"higher_is_better": self.higher_is_better, "margin": round(self.margin, 6), "resamples": resamples}
        return counts | tables | ranking

    def to_prototext(self) -> str:
        """The metrics as TIRA's `evaluation.prototext`. Its client's parser takes no colons or quotes in a key."""
        keys = self.metrics.index.str.replace(r"[^\w-]+", "_", regex=True)
        measures = zip(keys, self.metrics["value"], strict=True)
        return "".join(
            f'measure{{\n  key: "{key}"\n  value: "{value:.4f}"\n}}\n' for key, value in measures if not np.isnan(value)
        )


def evaluator_of(task: Task, truth: pd.DataFrame | None = None) -> Evaluator:
    """The task's evaluator, or an error if it has none. An own label that is rare in `truth` puts macro F1 first."""
    if task.own:
        return _own_evaluator(task, truth)
    if task.declaration:
        return declared_evaluator(task)
    if task.evaluator is None:
        raise ProfilerError(f"The task '{task.name}' has no truth, so it cannot be scored.")
    return task.evaluator


def _own_evaluator(task: Task, truth: pd.DataFrame | None) -> Evaluator:
    metrics, first = [metric for target in task.targets for metric in usual_metrics(target)], task.targets[0]
    if truth is None or first.kind != "label" or not imbalanced(sizes := truth[first.name].value_counts()):
        return Evaluator(tuple(metrics), ByAuthor())
    (accuracy, macro_f1, *others), share = metrics, sizes.max() / sizes.sum()
    remark = f"Macro F1 ranks, as some labels are rare: always saying {sizes.idxmax()} is {share:.0%} accurate."
    return Evaluator((macro_f1, accuracy, *others), ByAuthor(), remarks=lambda truth, predictions: [remark])


def score(
    task: Task, truth: pd.DataFrame, predictions: pd.DataFrame, pan: bool = False, intervals: bool = True
) -> Scores:
    """Score two tables with the same rows. `truth` also has each example's `author_id` and `lang`.

    Only on `pan` data can a score be a mean over languages. In a dump, one stray author would be a language.
    """
    evaluator, names = evaluator_of(task, truth), [target.name for target in task.targets]
    missing = int(predictions[names].isna().any(axis=1).sum())
    truth, predictions, baseline = _prepare(task, truth.reset_index(drop=True), predictions.reset_index(drop=True))
    by_language = evaluator.by_language and pan
    parts = truth.groupby(truth["lang"].fillna("und")).indices if by_language else {"": truth.index}
    resamples = int(np.clip(RESAMPLED_ROWS // len(truth), FEWEST_RESAMPLES, MOST_RESAMPLES)) * intervals

    measures, baselines, authors, summaries = [], [], [], []
    for seed, (lang, rows) in enumerate(sorted(parts.items())):
        true = truth.take(rows).drop(columns="lang")
        measures.append(measure(evaluator.metrics, task.targets, (true, predictions.take(rows)), resamples, seed))
        baselines.append(np.array([metric.score(true, baseline.take(rows)) for metric in evaluator.metrics], float))
        authors.append(int(resampled_units(true).max()) + 1)
        if by_language:
            summaries.append(_summary(evaluator, f"{lang}_", measures[-1], baselines[-1], authors[-1]))
    overall = Measures.mean(measures)
    return Scores(
        task.name,
        pd.concat([_summary(evaluator, "", overall, mean_of(baselines), sum(authors)), *summaries]),
        _label_table(task, truth, predictions),
        {each.name: _confusion(truth, predictions, each.name) for each in task.targets if each.kind == "label"},
        examples=len(truth),
        missing=missing,
        authors=sum(authors),
        higher_is_better=evaluator.metrics[0].higher_is_better,
        resamples=overall.resamples[:, 0],
        remarks=tuple(call(evaluator.remarks, truth, predictions)) if evaluator.remarks else (),
        margin=float(np.nan_to_num(overall.margin[0])),
    )


def _summary(evaluator: Evaluator, prefix: str, measures: Measures, baseline: Array, authors: int) -> pd.DataFrame:
    low, high = measures.interval(authors)
    names = pd.Index([prefix + metric.name for metric in evaluator.metrics], name="metric")
    return pd.DataFrame({"value": measures.value, "low": low, "high": high, "baseline": baseline}, names)


def _label_table(task: Task, truth: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    tables = {}
    for target in task.targets:
        if target.kind != "number":
            labels = truth[target.name].cat.categories if target.kind == "label" else target.labels
            tables[target.name] = pd.DataFrame(label_scores(truth, predictions, target.name)._asdict(), list(labels))
    return pd.concat(tables, names=["target", "label"]) if tables else pd.DataFrame()


def _confusion(truth: pd.DataFrame, predictions: pd.DataFrame, target: str) -> pd.DataFrame:
    labels = list(truth[target].cat.categories)
    counts = pd.DataFrame(confusion(truth, predictions, target), labels, [*labels, NO_PREDICTION])
    return counts if counts[NO_PREDICTION].any() else counts[labels]


def _prepare(task: Task, truth: pd.DataFrame, predictions: pd.DataFrame) -> tuple[pd.DataFrame, ...]:
    """The truth, the predictions and the baseline's, in the shape that metrics expect."""
    unscored = ["reason", "explanation", *truth.columns.difference([target.name for target in task.targets])]
    predictions = predictions.drop(columns=unscored, errors="ignore")
    # Numbers and categories are resampled many times faster than text.
    truth = truth.astype({name: "category" for name in ("post_id", "post_author_id") if name in truth})
    truth["author_id"] = pd.factorize(truth["author_id"], sort=True)[0]
    constants: dict[str, Any] = {}
    for target in task.targets:
        name, labels = target.name, list(target.labels)
        if target.kind == "number":
            constants[name] = truth[name].mean()
            predictions[name] = predictions[name].astype(float).fillna(constants[name])
        elif target.kind == "label":
            for table in (truth, predictions):
                table[name] = respelt(table[name], labels)
                labels += sorted(set(table[name].dropna().unique()) - set(labels))
            constants[name] = pd.Categorical([truth[name].mode()[0]] * len(truth), labels)
            for table in (truth, predictions):
                table[name] = pd.Categorical(table[name], labels)
        else:
            flags = [f"{name}={label}" for label in labels]
            for table in (truth, predictions):
                table[flags] = respelt_flags(table[name], labels)
            constants |= dict.fromkeys(flags, True)  # Saying every label is the best that a constant can do.
        columns = pd.Series([column for column in predictions if column.startswith(f"{name}:")], dtype="str")
        spelt = f"{name}:" + respelt(columns.str.removeprefix(f"{name}:"), labels)
        predictions = predictions.rename(
            columns=dict(zip(columns, spelt.mask(spelt.duplicated(False), columns), strict=True))
        )
        constants |= dict.fromkeys(spelt, 0.5)
    predictions = predictions.copy()  # In one block for each type, which is resampled faster.
    return truth.copy(), predictions, predictions.assign(**constants)
