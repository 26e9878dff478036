"""`profiler run` on a dump: in memory if it is small, and otherwise in partitions of authors that wait on disk."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.targets import Unit
from profiler.errors import ProfilerError, listed
from profiler.models.model import Model
from profiler.models.probes import looks_back
from profiler.read.inputs import Opened
from profiler.read.merge import corpus_of
from profiler.run.batches import Tally, predicted
from profiler.run.executors import Executor
from profiler.run.summaries import per_author
from profiler.support.files import scratch

logger = logging.getLogger(__name__)

MOST_POSTS_IN_MEMORY = 300_000


@dataclass(frozen=True, eq=False)
class Job:
    """What to predict. With `choose`, models that do not suit the input are left out, and are no error."""

    models: Sequence[Model]
    per: Unit | None
    explain: bool
    choose: bool


@dataclass(eq=False)
class Seen:
    """What the input, or a part of it, turned out to hold."""

    languages: set[str] = field(default_factory=set)
    tallies: dict[str, Tally] = field(default_factory=dict)

    def add(self, other: "Seen") -> None:
        """Take in another part."""
        self.languages |= other.languages
        self.tallies = {task: tally + self.tallies.get(task, Tally()) for task, tally in other.tallies.items()}


def _predict(job: Job, corpus: Corpus, jobs: int | None) -> tuple[dict[str, pd.DataFrame], Seen]:
    tables = predicted(corpus, job.models, job.explain, jobs)
    seen = Seen(tallies={task: Tally.of(table) for task, table in tables.items()})
    if job.choose:
        posts = corpus.with_post_languages().posts
        seen.languages = {*posts["lang"].fillna("?").unique(), *corpus.authors["lang"].dropna().unique()}
    for model in job.models if job.per == "author" else ():
        if model.task.unit == "post":
            tables[model.task.name] = per_author(model.task, tables[model.task.name])
    return tables, seen


def _predict_partition(job: Job, table: pd.DataFrame) -> tuple[dict[str, pd.DataFrame], Seen]:
    """Tables whose index is their posts' places in the input, or for authors their own order."""
    tables, seen = _predict(job, corpus_of(table), 1)
    return {task: found.set_axis(table.index) if "post_id" in found else found for task, found in tables.items()}, seen


def _kept(job: Job, seen: Seen) -> list[Model]:
    """If no model knows the input's languages they all stay, and give null with that reason."""
    foreign = [each for each in job.models if each.languages and seen.languages.isdisjoint(["?", *each.languages])]
    foreign = foreign if job.choose and len(foreign) < len(job.models) else []
    for model in job.models:
        if model in foreign:
            logger.warning("Left out %s: no post is in its languages (%s).", model.task.name, listed(model.languages))
        else:
            seen.tallies[model.task.name].report(model, "got null")
    return [model for model in job.models if model not in foreign]


def _equipped(job: Job, corpus: Corpus) -> Job:
    """With only the models whose columns the input has, if they are to be chosen."""
    lacking = {model: corpus.lacks(model.system.needs) for model in job.models if job.choose}
    for model, columns in lacking.items():
        if columns:
            logger.warning("Left out %s: the input has no %s.", model.task.name, listed(columns))
    if not (models := [model for model in job.models if not lacking.get(model)]):
        raise ProfilerError("No shipped model suits this input. Train one, and give it as --model.")
    return replace(job, models=models)


@contextmanager
def run_dump(
    opened: Opened, job: Job, folder: Path | None, workers: Executor, jobs: int | None
) -> Iterator[dict[str, Iterable[pd.DataFrame]]]:
    """Each task's predictions in parts, which can be gone through any number of times within the block."""
    # History is of the whole dump, and so is whether a column has values.
    divisible = opened.is_dump and not any(
        each.task.draw or each.system.needs or each.task.arrange for each in job.models
    )
    tables = opened.tables_past(0 if workers.remote else MOST_POSTS_IN_MEMORY) if divisible else None
    if tables is not None and any(map(looks_back, job.models)):
        opened.read_whole(tables)
        tables = None
    if tables is None:
        if workers.remote:
            logger.warning("This run needs the whole input at once, so it is on this machine, not on the cluster.")
        job = _equipped(job, opened.corpus)
        whole, seen = _predict(job, opened.corpus, jobs)
        yield {model.task.name: [whole[model.task.name]] for model in _kept(job, seen)}
        return
    from profiler.read.partitions import partitions
    from profiler.read.spill import ROW, Spill
    from profiler.run.spilled import SpilledTable

    with scratch(folder) as place:
        for name in ("input", "output"):
            (place / name).mkdir()
        results, seen = Spill(place / "output"), Seen()
        spilled = {model.task.name: SpilledTable(results, f"t{i}") for i, model in enumerate(job.models)}
        parts = partitions(tables, Spill(place / "input"))
        for number, (found, more) in enumerate(workers.map(_predict_partition, job, parts, ", ".join(spilled))):
            seen.add(more)
            for task, table in found.items():
                spilled[task].add(table.assign(**{ROW: table.index + (number << 32) * ("post_id" not in table)}))
        opened.skips.report()
        yield {model.task.name: spilled[model.task.name] for model in _kept(job, seen)}
