"""Predict for a whole corpus, in batches on several threads."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import pandas as pd

from profiler.corpus.corpus import MOST_TIMELINE_POSTS, Corpus
from profiler.corpus.examples import Examples
from profiler.errors import counted
from profiler.models.model import Model
from profiler.plugins.drawing import ready_for
from profiler.plugins.options import call
from profiler.support.arrays import Array
from profiler.support.parallel import in_parallel

logger = logging.getLogger(__name__)

Group = list[tuple[Model, Examples]]  # Models of the same examples.
EVERY_AUTHOR, EVERY_POST = "every author", "every post"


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
    groups: dict[str, Group] = defaultdict(list)
    # Tasks on authors take the corpus of the tasks on posts, to share its tokens.
    shared = next((ready for model in models if (ready := ready_for(model.task, corpus)) is not corpus), corpus)
    for model in models:
        examples = model.examples(corpus if model.task.any_language else shared)
        alone = model.task.draw or model.task.any_language
        groups[model.task.name if alone else f"every {model.task.unit}"].append((model, examples))
    tables: dict[str, pd.DataFrame] = {}
    if {EVERY_AUTHOR, EVERY_POST} <= set(groups) and groups[EVERY_AUTHOR][0][1].sizes.max() <= MOST_TIMELINE_POSTS:
        tables |= _predict_both(groups.pop(EVERY_AUTHOR), groups.pop(EVERY_POST), explain, jobs)
    for group in groups.values():
        tables |= _predict_group(group, explain, jobs)
    for model in models:
        if model.task.arrange:
            tables[model.task.name] = call(model.task.arrange, tables[model.task.name])
    return {model.task.name: tables[model.task.name] for model in models}


def _said(group: Group, batch: Examples, explain: bool) -> dict[str, pd.DataFrame]:
    return {model.task.name: model.predict(batch, explain=explain and model.explains) for model, _ in group}


def _joined(
    run_batch: Callable[[Array], dict[str, pd.DataFrame]], examples: Examples, group: Group, jobs: int | None
) -> dict[str, pd.DataFrame]:
    """The batches' tables, whose indexes are their rows among the examples, as one for each task."""
    names = [model.task.name for model, _ in group]
    found = list(in_parallel(run_batch, examples.batches(), ", ".join(names), jobs))
    return {name: pd.concat([batch.pop(name) for batch in found]).sort_index(ignore_index=True) for name in names}


def _placed(tables: dict[str, pd.DataFrame], rows: Array) -> dict[str, pd.DataFrame]:
    return {name: table.set_axis(rows) for name, table in tables.items()}


def _predict_group(group: Group, explain: bool, jobs: int | None) -> dict[str, pd.DataFrame]:
    examples = group[0][1]
    return _joined(lambda rows: _placed(_said(group, examples.batch(rows), explain), rows), examples, group, jobs)


def _predict_both(on_authors: Group, on_posts: Group, explain: bool, jobs: int | None) -> dict[str, pd.DataFrame]:
    """Batches of whole authors serve the tasks on posts too."""
    authors, posts = on_authors[0][1], on_posts[0][1]

    def run_batch(rows: Array) -> dict[str, pd.DataFrame]:
        batch = authors.batch(rows)
        theirs, places = posts.beside(batch)
        return _placed(_said(on_authors, batch, explain), rows) | _placed(_said(on_posts, theirs, explain), places)

    return _joined(run_batch, authors, on_authors + on_posts, jobs)
