"""Predict for a whole corpus, in batches on several threads."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from profiler.arrays import Array
from profiler.corpus.corpus import Corpus
from profiler.corpus.examples import Examples, ready_for
from profiler.corpus.stream import BATCH_POSTS
from profiler.errors import counted
from profiler.models.model import Model
from profiler.options import call
from profiler.work import in_parallel

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tally:
    """How many examples there were, and how many had each reason."""

    examples: int = 0
    reasons: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Tally":
        """That of a table of predictions."""
        reasons = table["reason"].dropna().str.replace(": .*", "", regex=True)
        return cls(len(table), Counter(reasons.value_counts().to_dict()))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.examples + other.examples, self.reasons + other.reasons)

    def report(self, model: Model, outcome: str) -> None:
        """Log what was run, and how many examples had each reason for their `outcome`."""
        logger.info("Ran %s (%s) on %s.", model.task.name, model.system.name, counted(self.examples, model.task.unit))
        for reason, count in self.reasons.most_common():
            logger.warning("  %s %s: %s.", counted(count, model.task.unit), outcome, reason)


def predict(corpus: Corpus, *models: Model, explain: bool = False, jobs: int | None = None) -> dict[str, pd.DataFrame]:
    """Each model's predictions by the name of its task. Models of the same examples share each batch's tokens."""
    tables = predicted(corpus, models, explain, jobs)
    for model in models:
        Tally.of(tables[model.task.name]).report(model, "got null")
    return tables


def predicted(corpus: Corpus, models: Sequence[Model], explain: bool, jobs: int | None) -> dict[str, pd.DataFrame]:
    """`predict`, without its report."""
    groups: dict[str, list[tuple[Model, Examples]]] = defaultdict(list)
    # Tasks on authors take the corpus of the tasks on posts, to share its tokens.
    shared = next((ready for model in models if (ready := ready_for(model.task, corpus)) is not corpus), corpus)
    for model in models:
        examples = model.examples(corpus if model.task.any_language else shared)
        alone = model.task.draw or model.task.any_language
        groups[model.task.name if alone else f"every {model.task.unit}"].append((model, examples))
    tables: dict[str, pd.DataFrame] = {}
    whole = jobs == 1 and len(corpus.posts) <= 2 * BATCH_POSTS
    for group in groups.values():
        tables |= _predict_group([model for model, _ in group], group[0][1], explain, jobs, whole)
    for model in models:
        if model.task.arrange:
            tables[model.task.name] = call(model.task.arrange, tables[model.task.name])
    return {model.task.name: tables[model.task.name] for model in models}


def _predict_group(
    models: Sequence[Model], examples: Examples, explain: bool, jobs: int | None, whole: bool
) -> dict[str, pd.DataFrame]:
    def run_batch(rows: Array) -> list[pd.DataFrame]:
        batch = examples.take(rows) if whole else examples.batch(rows)
        return [model.predict(batch, explain=explain and model.explains) for model in models]

    names = [model.task.name for model in models]
    found = list(in_parallel(run_batch, examples.batches(), ", ".join(names), jobs))
    return {name: pd.concat([batch[i] for batch in found], ignore_index=True) for i, name in enumerate(names)}
