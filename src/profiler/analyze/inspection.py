"""What `inspect` finds: what a model is and, with data, what it goes by and where it is wrong."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from profiler.corpus.examples import Examples
from profiler.corpus.targets import Target
from profiler.corpus.truth import label_column
from profiler.errors import Unsupported, counted
from profiler.evaluate.board_words import plain_split
from profiler.evaluate.comparison import Comparison, run_comparison
from profiler.evaluate.mistakes import chances_and_truth, errors_of
from profiler.evaluate.score_charts import confusion_charts
from profiler.evaluate.scores import score
from profiler.models.labelled import Labelled, labelled
from profiler.models.model import Model, with_labels
from profiler.models.provenance import trained_on
from profiler.models.strongest import strongest
from profiler.plugins.declarations import Task
from profiler.plugins.drawing import ready_for
from profiler.plugins.findings import Findings
from profiler.plugins.options import among
from profiler.plugins.own_tasks import with_any_labels
from profiler.read.inputs import Opened
from profiler.support.arrays import Array
from profiler.support.parallel import in_parallel
from profiler.support.protection import check_writable
from profiler.write.page import write_page
from profiler.write.tables import TableFolder

logger = logging.getLogger(__name__)

BINS, MOST_ERRORS, CHARTED_LABELS, CHARTED_FEATURES = 10, 200, 12, 12
SURE, UNUSUAL_ERROR = 0.8, 5  # A label looks wrong at this confidence, and a number at this many median errors.
_WEIGHTS = "A word's weight is what it adds to a label's log-odds, or to a number, in the examples that have it."
_SUSPECTS = "Suspect labels are those that the model contradicts most surely. Read them: either may be wrong."


def inspection(model: Model, opened: Opened | None, truth: str | Path | None) -> Findings:
    """The table `model`. With data `features` too, and with its labels the scores, the errors and the suspects."""
    tables = {"model": model.about}
    if opened is None:
        return Findings(tables, notes=["Give labelled data with -i to see its strongest words and its errors."])
    task = with_any_labels(model.task)
    data = labelled(opened, task, truth, model.settings, weak=False) if _has_truth(opened, task, truth) else None
    examples = data.examples if data else model.examples(ready_for(task, opened.corpus))
    tables["features"] = strongest(model, examples)
    charts = _feature_charts(tables["features"])
    if data is None:
        return Findings(tables, charts, [_WEIGHTS, f"The data has no truth for {task.name}, so nothing is scored."])
    true, said, note = _tested(model, task, opened, data, truth)
    task = with_labels(task, true)
    scores = score(task, true, said, opened.pan_files is not None)
    errors = errors_of(task, true, said, data.corpus)
    calibration = pd.concat([_calibration(target, true, said) for target in task.targets], ignore_index=True)
    tables |= {"scores": scores.metrics.reset_index(), "calibration": calibration}
    if scores.confusion:
        counts = pd.concat({name: table.stack() for name, table in scores.confusion.items()})
        tables["confusion"] = counts.rename_axis(["target", "true", "predicted"]).reset_index(name="examples")
    tables["errors"] = errors.groupby("target").head(MOST_ERRORS).reset_index(drop=True)
    tables["suspects"] = errors[_look_wrong(errors)].reset_index(drop=True)
    charts = {f"Calibration of {name}": _calibration_chart(rows) for name, rows in calibration.groupby("target")} | (
        confusion_charts(scores.confusion) | charts
    )
    return Findings(tables, charts, [note, *scores.remarks, _WEIGHTS, _SUSPECTS])


def _has_truth(opened: Opened, task: Task, truth: str | Path | None) -> bool:
    if not (task.own or task.evaluator):
        return False
    if truth or task.draw:
        return True
    if opened.pan_files is not None:
        return task.pan is not None and any(source.suffix == ".txt" for source in opened.sources)
    names = [name for each in task.targets for name in (each.labels if each.kind == "labels" else [each.name])]
    return any(label_column(opened.corpus.labels, name) for name in names)


def _tested(
    model: Model, task: Task, opened: Opened, data: Labelled, truth: str | Path | None
) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    """The truth, the predictions, and a sentence on where those are from. A model repeats what it was trained on."""
    size = counted(len(data.truth), task.unit)
    if not trained_on(model.record.get("data"), data.examples):
        unknown = (
            "" if model.record.get("data") else " It does not record its training data, on which they would flatter it."
        )
        return data.table, _predicted(model, data.examples), f"Scores and errors are the model's on {size}.{unknown}"
    if not model.system.slow:
        settings = among(task.options + model.system.options, model.settings)
        wanted = Comparison([model.system.name], truth=truth, settings=settings, intervals=False)
        try:
            (result,) = run_comparison(opened, task, wanted)
            split = plain_split(result.details["split"])
            note = f"The model was trained on this data, so its system was tested afresh, in {split}."
            return result.truth, result.predictions, note
        except Unsupported as lack:
            logger.warning(lack)
    return data.table, _predicted(model, data.examples), f"The model was trained on these {size}, which flatter it."


def _predicted(model: Model, examples: Examples) -> pd.DataFrame:
    parts = in_parallel(lambda rows: model.predict(examples.batch(rows), decide=True), examples.batches(), "Predicting")
    return pd.concat(parts, ignore_index=True)


def _look_wrong(errors: pd.DataFrame) -> Array:
    sizes = errors.reindex(columns=["confidence", "error"])
    usual = sizes["error"].groupby(errors["target"].to_numpy()).transform("median")
    return ((sizes["confidence"] >= SURE) | (sizes["error"] > UNUSUAL_ERROR * usual)).to_numpy()


def _calibration(target: Target, truth: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    """In bins of all the labels' scores, or of a number: the mean that was `predicted`, and that was `observed`."""
    if target.kind == "number":
        table = pd.DataFrame({"predicted": predictions[target.name], "observed": truth[target.name]}).dropna()
        bins = np.ceil(table["predicted"].rank(pct=True) * BINS)
    else:
        chances, flags = chances_and_truth(target, truth, predictions)
        table = pd.DataFrame({"predicted": chances.ravel(), "observed": flags.ravel()}).dropna()
        bins = (table["predicted"] * BINS).clip(upper=BINS - 1).astype(int)
    table = table.groupby(bins.to_numpy()).agg(
        predicted=("predicted", "mean"), observed=("observed", "mean"), scores=("observed", "size")
    )
    return table.round(4).assign(target=target.name)[["target", *table]]


def _calibration_chart(bins: pd.DataFrame) -> go.Figure:
    ends = [bins["predicted"].min(), bins["predicted"].max()]
    ideal = go.Scatter(x=ends, y=ends, mode="lines", name="ideal", line={"dash": "dot", "color": "#8c8c8c"})
    sizes = (5 + 15 * np.sqrt(bins["scores"] / bins["scores"].max())).tolist()
    found = go.Scatter(x=bins["predicted"], y=bins["observed"], mode="markers", name="model", marker_size=sizes)
    return go.Figure([found, ideal], {"xaxis_title": "predicted", "yaxis_title": "observed"})


def _feature_charts(features: pd.DataFrame) -> dict[str, go.Figure]:
    charts = {}
    for (target, label), rows in list(features.groupby(["target", "label"]))[:CHARTED_LABELS]:
        rows = rows.head(CHARTED_FEATURES)[::-1]
        bars = go.Bar(x=rows["weight"], y=rows["feature"].str[:40], orientation="h")
        layout = {"xaxis_title": "weight", "yaxis": {"type": "category", "dtick": 1}}
        charts[f"Strongest for {target}: {label}"] = go.Figure(bars, layout)
    return charts


def save_inspection(folder: TableFolder, findings: Findings, title: str) -> None:
    """Write `inspect-<table>` for each table, and `inspect.html`."""
    if folder.path is not None:
        check_writable(page := folder.path / "inspect.html")
        folder.save("inspect", {f"inspect-{name}": [table] for name, table in findings.tables.items()})
        write_page(page, title, {"The model": findings}, tables_first=True)
