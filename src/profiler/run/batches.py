"""Go through one corpus in batches, on several threads. Models of the same examples share each batch's tokens."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from profiler.corpus.corpus import MOST_TIMELINE_POSTS, Corpus
from profiler.corpus.examples import Examples
from profiler.models.model import Model
from profiler.plugins.drawing import ready_for
from profiler.support.arrays import Array
from profiler.support.parallel import in_parallel

Tables = dict[str, pd.DataFrame]  # By the name of their task.
Answer = Callable[[Model, Examples], pd.DataFrame]
Group = list[tuple[Model, Examples]]  # Models of the same examples.
EVERY_AUTHOR, EVERY_POST = "every author", "every post"


@dataclass(frozen=True)
class Batching:
    """How many threads share a corpus's batches. Without `split`, the corpus is one batch."""

    threads: int | None = 1
    split: bool = True


def in_batches(answer: Answer, corpus: Corpus, models: Sequence[Model], batching: Batching) -> Tables:
    """For each model, `answer` for all of its examples in the corpus."""
    groups: dict[str, Group] = defaultdict(list)
    # Tasks on authors take the corpus of the tasks on posts, to share its tokens.
    shared = next((ready for model in models if (ready := ready_for(model.task, corpus)) is not corpus), corpus)
    for model in models:
        examples = model.examples(corpus if model.task.any_language else shared)
        alone = model.task.draw or model.task.any_language
        groups[model.task.name if alone else f"every {model.task.unit}"].append((model, examples))
    tables: Tables = {}
    if {EVERY_AUTHOR, EVERY_POST} <= set(groups) and groups[EVERY_AUTHOR][0][1].sizes.max() <= MOST_TIMELINE_POSTS:
        tables |= _answer_group(answer, groups.pop(EVERY_AUTHOR), groups.pop(EVERY_POST), batching)
    for group in groups.values():
        tables |= _answer_group(answer, group, [], batching)
    return tables


def _answer_group(answer: Answer, group: Group, on_posts: Group, batching: Batching) -> Tables:
    """The tables of a group, and of models `on_posts` that take their posts from its batches of whole authors."""
    examples = group[0][1]

    def answer_batch(rows: Array) -> Tables:
        batch = examples.batch(rows) if batching.split or on_posts else examples
        tables = {model.task.name: answer(model, batch).set_axis(rows) for model, _ in group}
        if on_posts:
            posts, places = on_posts[0][1].beside(batch)
            tables |= {model.task.name: answer(model, posts).set_axis(places) for model, _ in on_posts}
        return tables

    batches = examples.batches() if batching.split else [np.arange(len(examples))]
    if len(batches) == 1:
        return {name: table.sort_index(ignore_index=True) for name, table in answer_batch(batches[0]).items()}
    tables = {model.task.name: _Gathered(each) for model, each in group + on_posts}
    for found in in_parallel(answer_batch, batches, ", ".join(tables), batching.threads):
        for name, table in found.items():
            tables[name].add(table)
    return {name: tables.pop(name).whole() for name in list(tables)}


class _Gathered:
    """A table with a row for each example, which comes in batches. It is never in memory twice."""

    def __init__(self, examples: Examples) -> None:
        self.keys, self.names = examples.table, dict[str, None]()
        self.numbers: dict[str, Array] = {}
        self.others: list[pd.DataFrame] = []

    def add(self, batch: pd.DataFrame) -> None:
        """Take in rows, whose index has their places."""
        self.names |= dict.fromkeys(batch)
        scores = [name for name, kind in batch.dtypes.items() if ":" in name and kind in (np.float32, np.float64)]
        for name in scores:
            if name not in self.numbers:
                self.numbers[name] = np.full(len(self.keys), np.nan, batch[name].dtype)
            self.numbers[name][batch.index] = batch[name]
        self.others.append(batch.drop(columns=[*scores, *self.keys], errors="ignore").copy())

    def whole(self) -> pd.DataFrame:
        """The table, which shares the examples' own columns."""
        columns = {**self.keys, **pd.concat(self.others).sort_index(ignore_index=True)}
        for name, values in self.numbers.items():
            columns[name] = columns[name].where(np.isnan(values), values) if name in columns else values
        return pd.DataFrame({name: columns[name] for name in self.names}, copy=False)
