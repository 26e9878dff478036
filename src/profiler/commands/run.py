"""`profiler run`."""

import logging
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd

from profiler import registry
from profiler.arrays import Array, batches_of
from profiler.commands.labelled import Names, names_of
from profiler.contract import Task, Unit, Writer
from profiler.corpus.corpus import Corpus
from profiler.corpus.examples import every
from profiler.errors import ProfilerError, counted, listed
from profiler.models.archive import configured, is_ready, load_model, shipped_model
from profiler.models.model import Model
from profiler.options import Settings
from profiler.readers.inputs import InputLike, Opened
from profiler.readers.pan import AuthorFile, read_authors
from profiler.summaries import per_author
from profiler.work import in_parallel
from profiler.writers.pan import drafting, write_authors
from profiler.writers.save import save_run_tables

logger = logging.getLogger(__name__)

BATCH_BYTES, BATCH_POSTS = 6 * 2**20, 40_000


def run(
    input: InputLike,
    output: str | Path | None = None,
    *,
    task: Names = None,
    model: str | Path | Model | None = None,
    per: Unit | None = None,
    format: str | None = None,
    explain: bool = False,
    jobs: int | None = None,
    settings: Settings | None = None,
) -> dict[str, pd.DataFrame]:
    """Predict for an input, and write the run to the folder `output` if that is given.

    With neither `task` nor `model`, PAN input gets PAN's default task, and a dump every task whose shipped model suits
    it. The result has a table for each task: the unit's keys, each target, `reason`, and `target:label` scores.
    With `per="author"`, a task on posts gives a summary of each author's own posts instead.
    """
    if format is not None:
        registry.find(Writer, format)
    folder = None if output is None else Path(output)
    if folder is not None and folder.exists() and not folder.is_dir():
        raise ProfilerError(f"{folder} is a file. A run is written to a folder, so give the name of one.")
    opened = Opened(input, apart_from=output)
    tasks, chosen = names_of(task), bool(task or model)
    if model is None and not tasks:
        tasks = [registry.default_pan_task().name] if opened.pan_files is not None else ready_tasks()
    models = (
        [shipped_model(name, settings=settings) for name in tasks]
        if model is None
        else [_given(model, tasks, settings)]
    )
    tables = {}
    for each in models:
        if per == "post" and each.task.unit == "author":
            if chosen:
                raise ProfilerError(f"The task '{each.task.name}' is about authors, not posts. Leave out --per.")
            logger.warning("Left out %s: it is about authors, not posts.", each.task.name)
            continue
        if opened.pan_files is not None and each.task.pan:
            tables[each.task.name] = _run_pan(opened, opened.pan_files, each, folder, explain, jobs)
            continue
        format = format or "jsonl"
        corpus = opened.corpus
        if not chosen and (unsuited := corpus.lacks(each.system.needs)):
            logger.warning("Left out %s: the input has no %s.", each.task.name, listed(unsuited))
        else:
            table = predict(corpus, each, explain and (chosen or each.explains), jobs)
            tables[each.task.name] = (
                per_author(each.task, table) if (per, each.task.unit) == ("author", "post") else table
            )
    if not tables:
        raise ProfilerError(f"No shipped model suits {opened.name}. Train one, and give it as --model.")
    if folder is not None:
        save_run_tables(folder, tables, format or ("jsonl" if explain else None), [each.task.name for each in models])
    return tables


def ready_tasks() -> list[str]:
    """The tasks whose default systems need no training."""
    return [
        task.name
        for task in registry.declared(Task)
        if any(system.name == task.default_system and is_ready(system) for system in registry.systems_for(task))
    ]


def _given(model: str | Path | Model, tasks: list[str], settings: Settings | None) -> Model:
    loaded = model if isinstance(model, Model) else load_model(model)
    if tasks and tasks != [loaded.task.name]:
        raise ProfilerError(f"The model is for {loaded.task.name}, not {listed(tasks)}. Leave out --task.")
    return configured(loaded, settings)


def _run_pan(
    opened: Opened, files: list[AuthorFile], model: Model, folder: Path | None, explain: bool, jobs: int | None
) -> pd.DataFrame:
    """Read, predict and write batch by batch, so that memory does not grow with the input."""

    def run_batch(rows: Array) -> pd.DataFrame:
        table = model.propose(model.examples(read_authors([files[row] for row in rows])), explain=explain)
        if draft is not None:
            write_authors(draft, model.task, model.guess(table))
        return table

    with nullcontext() if folder is None else drafting(folder) as draft:
        batches = batches_of(np.array([file.source.size for file in files]), BATCH_BYTES)
        table = pd.concat(in_parallel(run_batch, batches, model.task.name, jobs), ignore_index=True)
        if len(opened.skips.records) == len(files):
            raise opened.skips.nothing_readable(opened.name)
    opened.skips.report()
    _report(model, table, "got a fallback label")
    return model.withhold(table)


def predict(corpus: Corpus, model: Model, explain: bool = False, jobs: int | None = None) -> pd.DataFrame:
    """A model's predictions for a whole corpus, made in batches on several threads."""
    if model.task.unit == "author" and model.task.draw is None:
        corpus.require(model.system.needs, f"The system '{model.system.name}'")

        def run_batch(rows: Array) -> pd.DataFrame:
            return model.predict(every("author", corpus.of_authors(rows)), explain=explain)

        batches = corpus.author_batches(BATCH_POSTS)
    else:
        examples = model.examples(corpus.with_post_languages())

        def run_batch(rows: Array) -> pd.DataFrame:
            return model.predict(examples.take(rows), explain=explain)

        _ = examples.documents  # Tokenised once, before the threads would each do it.
        batches = batches_of(np.ones(len(examples), int), BATCH_POSTS)
    table = pd.concat(in_parallel(run_batch, batches, model.task.name, jobs), ignore_index=True)
    _report(model, table, "got null")
    return table


def _report(model: Model, table: pd.DataFrame, outcome: str) -> None:
    logger.info("Ran %s (%s) on %s.", model.task.name, model.system.name, counted(len(table), model.task.unit))
    for reason, count in table["reason"].str.replace(": .*", "", regex=True).value_counts().items():
        logger.warning("  %s %s: %s.", counted(count, model.task.unit), outcome, reason)
