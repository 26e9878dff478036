"""`profiler run`."""

import logging
import threading
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from profiler import registry
from profiler.arrays import Array, batches_of
from profiler.commands.labelled import Names, names_of
from profiler.contract import Task, Unit, Writer
from profiler.corpus.corpus import Corpus
from profiler.errors import ProfilerError, listed
from profiler.models.archive import configured, is_ready, load_model, shipped_model
from profiler.models.batches import predict, report
from profiler.models.model import Model
from profiler.options import Settings, among, settle
from profiler.readers.inputs import InputLike, Opened
from profiler.readers.pan import AuthorFile, read_authors
from profiler.summaries import per_author
from profiler.work import in_parallel
from profiler.writers.pan import drafting, write_authors
from profiler.writers.save import save_run_tables

logger = logging.getLogger(__name__)

BATCH_BYTES = 6 * 2**20


def run(
    input: InputLike,
    output: str | Path | None = None,
    *,
    task: Names = None,
    system: str = "default",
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
    With `per="author"`, a task on posts gives a summary of each author's own posts instead. `system` names another of
    the task's systems that is shipped trained, or needs no training.
    """
    if format is not None:
        registry.find(Writer, format)
    folder = None if output is None else Path(output)
    if folder is not None and folder.exists() and not folder.is_dir():
        raise ProfilerError(f"{folder} is a file. A run is written to a folder, so give the name of one.")
    opened = Opened(input, apart_from=output)
    files, tasks = opened.pan_files, names_of(task)
    if system != "default" and (model is not None or not tasks):
        raise ProfilerError("--system goes with --task, and a model already has its system.")
    if model is not None:
        models = [_given(model, tasks, settings)]
    elif tasks or files is not None:
        models = _shipped(tasks or [registry.default_pan_task().name], system, settings)
    else:
        tasks = ready_tasks()
        models = suited(opened.corpus, _shipped(tasks, system, settings), per)
    if per == "post":
        models = [replace(m, task=replace(m.task, unit="post")) if m.task.also_per_post else m for m in models]
    if per == "post" and (authors := [each.task.name for each in models if each.task.unit == "author"]):
        raise ProfilerError(f"The task '{authors[0]}' is about authors, not posts. Leave out --per.")
    if explain and not any(each.explains for each in models):
        raise ProfilerError(f"The system '{models[0].system.name}' cannot explain itself. Leave out --explain.")
    streamed = [each for each in models if files is not None and each.task.pan]
    tables = {each.task.name: _run_pan(opened, files or [], each, folder, explain, jobs) for each in streamed}
    if others := [each for each in models if each not in streamed]:
        tables |= predict(opened.corpus, *others, explain=explain, jobs=jobs)
    for each in others if per == "author" else ():
        if each.task.unit == "post":
            tables[each.task.name] = per_author(each.task, tables[each.task.name])
    if folder is not None:
        save_run_tables(folder, tables, format or ("jsonl" if explain or others else None), [*tasks, *tables])
    return tables


def suited(corpus: Corpus, models: list[Model], per: Unit | None = None) -> list[Model]:
    """The models that suit a corpus. If none knows its languages, they all stay, and give null with that reason."""
    spoken = {
        *corpus.with_post_languages().posts["lang"].fillna("?").unique(),
        *corpus.authors["lang"].dropna().unique(),
    }
    lacking, foreign = {}, {}
    for model in models:
        if columns := corpus.lacks(model.system.needs):
            lacking[model] = f"the input has no {listed(columns)}"
        elif per == "post" and model.task.unit == "author" and not model.task.also_per_post:
            lacking[model] = "it is about authors, not posts"
        elif model.languages and spoken.isdisjoint(["?", *model.languages]):
            foreign[model] = f"no post is in its languages ({listed(model.languages)})"
    left_out = lacking | foreign if len(lacking | foreign) < len(models) else lacking
    for model, why in left_out.items():
        logger.warning("Left out %s: %s.", model.task.name, why)
    if len(left_out) == len(models):
        raise ProfilerError("No shipped model suits this input. Train one, and give it as --model.")
    return [model for model in models if model not in left_out]


def ready_tasks() -> list[str]:
    """The tasks whose default systems need no training."""
    return [
        task.name
        for task in registry.declared(Task)
        if any(system.name == task.default_system and is_ready(system) for system in registry.systems_for(task))
    ]


def _shipped(tasks: list[str], system: str, settings: Settings | None) -> list[Model]:
    """The tasks' models. A setting goes to those that have the option, and some must."""
    options = {}
    for task in (registry.find(Task, name) for name in tasks):
        found = registry.find_system(task, system)
        options[task.name] = task.options + (() if found.learns else found.options)
    settle([option for each in options.values() for option in each], settings)
    return [shipped_model(name, system, among(options[name], settings)) for name in tasks]


def _given(model: str | Path | Model, tasks: list[str], settings: Settings | None) -> Model:
    loaded = model if isinstance(model, Model) else load_model(model)
    if tasks and tasks != [loaded.task.name]:
        raise ProfilerError(f"The model is for {loaded.task.name}, not {listed(tasks)}. Leave out --task.")
    return configured(loaded, settings)


def _run_pan(
    opened: Opened, files: list[AuthorFile], model: Model, folder: Path | None, explain: bool, jobs: int | None
) -> pd.DataFrame:
    """Read, predict and write batch by batch, so that memory does not grow with the input."""

    turn = threading.Lock()  # Two threads on small files at once only trade the interpreter's lock back and forth.

    def run_batch(rows: Array) -> pd.DataFrame:
        with turn:
            corpus = read_authors([files[row] for row in rows])
        table = model.propose(model.examples(corpus), explain=explain)
        if draft is not None:
            with turn:
                write_authors(draft, model.task, model.guess(table), corpus.authors["genre"])
        return table

    with nullcontext() if folder is None else drafting(folder, bool(model.task.pan and model.task.pan.flat)) as draft:
        batches = batches_of(np.array([file.source.size for file in files]), BATCH_BYTES)
        table = pd.concat(in_parallel(run_batch, batches, model.task.name, jobs), ignore_index=True)
        if len(opened.skips.records) == len(files):
            raise opened.skips.nothing_readable(opened.name)
    opened.skips.report()
    report(model, table, "got a fallback label")
    return model.withhold(table)
