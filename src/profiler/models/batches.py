"""Predict for a whole corpus, in batches on several threads."""

import logging
from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from profiler.arrays import Array
from profiler.corpus.corpus import Corpus
from profiler.corpus.examples import Examples, ready_for
from profiler.errors import counted
from profiler.models.model import Model
from profiler.options import call
from profiler.work import in_parallel

logger = logging.getLogger(__name__)


def predict(corpus: Corpus, *models: Model, explain: bool = False, jobs: int | None = None) -> dict[str, pd.DataFrame]:
    """Each model's predictions by the name of its task. Models of the same examples share each batch's tokens."""
    groups: dict[str, list[tuple[Model, Examples]]] = defaultdict(list)
    for model in models:
        examples = model.examples(ready_for(model.task, corpus))
        alone = model.task.draw or model.task.any_language
        groups[model.task.name if alone else f"every {model.task.unit}"].append((model, examples))
    tables: dict[str, pd.DataFrame] = {}
    for group in groups.values():
        tables |= _predict_group([model for model, _ in group], group[0][1], explain, jobs)
    for model in models:
        if model.task.arrange:
            tables[model.task.name] = call(model.task.arrange, tables[model.task.name])
        report(model, tables[model.task.name], "got null")
    return {model.task.name: tables[model.task.name] for model in models}


def _predict_group(
    models: Sequence[Model], examples: Examples, explain: bool, jobs: int | None
) -> dict[str, pd.DataFrame]:
    def run_batch(rows: Array) -> list[pd.DataFrame]:
        batch = examples.batch(rows)
        return [model.predict(batch, explain=explain and model.explains) for model in models]

    names = [model.task.name for model in models]
    found = list(in_parallel(run_batch, examples.batches(), ", ".join(names), jobs))
    return {name: pd.concat([batch[i] for batch in found], ignore_index=True) for i, name in enumerate(names)}


def report(model: Model, table: pd.DataFrame, outcome: str) -> None:
    """Log what was run, and how many examples had each reason for their `outcome`."""
    logger.info("Ran %s (%s) on %s.", model.task.name, model.system.name, counted(len(table), model.task.unit))
    for reason, count in table["reason"].str.replace(": .*", "", regex=True).value_counts().items():
        logger.warning("  %s %s: %s.", counted(count, model.task.unit), outcome, reason)
