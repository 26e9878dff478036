"""Run an analysis on a corpus, with the predictions that it asks for."""

import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.models.archive import shipped_model
from profiler.plugins.declarations import Analysis
from profiler.plugins.findings import Findings
from profiler.plugins.options import Settings, call
from profiler.read.inputs import Opened
from profiler.run.prediction import predict


def findings_of(
    analysis: Analysis,
    opened: Opened,
    corpus: Corpus,
    predictions: dict[str, pd.DataFrame],
    settings: Settings,
    **offered: object,
) -> Findings:
    """What an analysis finds. Shipped models' tables that it needs, and `predictions` lacks, are added to that."""
    corpus.require(analysis.needs, f"The analysis '{analysis.name}'")
    if models := [shipped_model(task) for task in analysis.tasks if task not in predictions]:
        predictions |= predict(corpus, *models)
    offered |= {"settings": settings, "date_order": opened.input.date_order}
    return call(analysis.run, corpus, predictions, **{**settings, **offered})
