"""`profiler analyze`."""

import logging
from pathlib import Path

import pandas as pd

from profiler import registry
from profiler.commands.run import predict_corpus
from profiler.contract import Analysis, Writer
from profiler.errors import listed
from profiler.models.archive import shipped_model
from profiler.options import Settings, call, settle
from profiler.readers.inputs import InputLike, Opened
from profiler.writers.save import save_table

logger = logging.getLogger(__name__)


def analyze(
    name: str,
    input: InputLike,
    output: str | Path | None = None,
    *,
    format: str = "csv",
    settings: Settings | None = None,
) -> dict[str, pd.DataFrame]:
    """Run an analysis, and write each of its tables to the folder `output` if that is given."""
    analysis = registry.find(Analysis, name)
    registry.find(Writer, format)
    settled = settle(analysis.options, settings)
    corpus = Opened(input, apart_from=output).corpus.with_post_languages()
    corpus.require(analysis.needs, f"The analysis '{name}'")
    predictions = {task: predict_corpus(corpus, shipped_model(task)) for task in analysis.tasks}
    tables = call(analysis.run, corpus, predictions, **settled)
    if output is not None:
        for title, table in tables.items():
            save_table(table, Path(output, f"{title}.{format}"))
        logger.info("Wrote %s to %s.", listed(tables, 20), output)
    return tables
