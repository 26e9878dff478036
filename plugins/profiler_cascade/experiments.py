"""The analysis `daroczy`: the paper's experiments (section 6), on the user's own stream."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

import profiler
from profiler import Corpus, Findings, ProfilerError
from profiler_cascade import CASCADE
from profiler_cascade.cascades import daily_auc, daily_chart, last_days
from profiler_cascade.daroczy import Daroczy, estimator
from profiler_cascade.metrics import SIZES
from profiler_cascade.sizes import Sizing, roots, sources

ALL = "network,orthographic,modality,terms"
ABLATION = {
    "network": "network",
    "network & modality": "network,modality",
    "network & orthographic": "network,orthographic",
    "network & terms": "network,terms",
    "network & all content": ALL,
}
PAPER_WINDOW = 7
SHOWN_FEATURES = 20


def _useful(corpus: Corpus, settings: dict[str, Any], liwc: str) -> dict[str, pd.DataFrame]:
    """As in the paper: network features by their use in boosting, and content by its weight in logistic regression."""
    from sklearn.ensemble import GradientBoostingClassifier

    given = settings | {"classifier": "logistic", "regressor": "classes", "liwc": liwc}
    model = profiler.train(corpus, task="cascade", system="daroczy", settings=given)
    system: Daroczy = model.parts["*"]["classifier"]
    truth = roots(corpus, **{name: value for name, value in settings.items() if name != "end"})
    known = np.flatnonzero(truth["size"].notna())
    examples, truth = system.in_window(model.examples(corpus).take(known), truth.take(known))
    if truth["size"].nunique() < 2 or system.content is None:
        return {}
    numbers, sizes = system.network(examples), truth["size"].to_numpy(str)
    importance = GradientBoostingClassifier(random_state=0).fit(numbers, sizes).feature_importances_
    network = pd.DataFrame({"feature": numbers.columns, "importance": importance})
    logistic = estimator("logistic", True).fit(system.transform(examples), sizes != min(set(sizes), key=SIZES.index))
    weights = logistic[-1].coef_[0, numbers.shape[1] :]
    content = pd.DataFrame({"feature": system.content.names(examples.documents), "weight_for_larger": weights})
    return {
        "network_features": network.nlargest(SHOWN_FEATURES, "importance").round(4).reset_index(drop=True),
        "content_features": content.take(np.argsort(-np.abs(weights))[:SHOWN_FEATURES]).round(4).reset_index(drop=True),
    }


def experiments(
    corpus: Corpus, predictions: object, settings: dict[str, Any], start: str, windows: str, liwc: str
) -> Findings:
    """Each row of each table is a daily evaluation of the system `daroczy` over the same days."""
    if not all(days.strip().isdecimal() for days in windows.split(",")):
        raise ProfilerError(f"The windows are whole days separated by commas, such as 3,7. They cannot be '{windows}'.")
    sizing, start = Sizing.of(settings), start or last_days(corpus, 7)
    settings = {option.name: settings[option.name] for option in CASCADE.options if option.name in settings}
    trials = {
        "ablation": {name: (features, PAPER_WINDOW, False) for name, features in ABLATION.items()},
        "windows": {f"{int(days)} days": (ALL, int(days), False) for days in windows.split(",")},
        "frozen": {
            "static network": ("network", PAPER_WINDOW, True),
            "static network & all content": (ALL, PAPER_WINDOW, True),
        },
    }
    results = {}
    for trial in profiler.progress(
        dict.fromkeys(each for table in trials.values() for each in table.values()), "Trials"
    ):
        given = settings | dict(zip(("features", "window", "frozen"), trial, strict=True)) | {"liwc": liwc}
        (results[trial],) = profiler.compare(
            corpus, task="cascade", system="daroczy", test_from=start, settings=given, intervals=False
        )
    tables = {
        title: pd.DataFrame({name: results[trial].scores.metrics["value"] for name, trial in table.items()})
        .T.dropna(axis=1, how="all")
        .round(4)
        .rename_axis(index="trial", columns=None)
        .reset_index()
        for title, table in trials.items()
    }
    daily = pd.DataFrame({name: daily_auc(results[trial]) for name, trial in trials["ablation"].items()})
    sweep = go.Scatter(x=tables["windows"]["trial"], y=tables["windows"].get("weighted_auc"), mode="lines+markers")
    charts = {
        "AUC on each day (UTC), by feature set": daily_chart(daily),
        "AUC by training window": go.Figure(sweep, {"yaxis_title": "AUC, weighted by size"}),
    }
    notes = [sources(corpus.stream, sizing.on(corpus.stream)), *results[ALL, PAPER_WINDOW, False].scores.remarks]
    return Findings(tables | _useful(corpus, settings, liwc), charts, notes)
