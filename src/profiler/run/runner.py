"""`profiler run`."""

import logging
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pandas as pd

from profiler.corpus.targets import Unit
from profiler.errors import ProfilerError, listed
from profiler.models.archive import configured, is_ready, load_model, shipped_model
from profiler.models.labelled import Names, names_of
from profiler.models.model import Model
from profiler.plugins import registry
from profiler.plugins.declarations import Task, Writer
from profiler.plugins.options import Settings, among, settle
from profiler.read.inputs import InputLike, Opened
from profiler.run.executors import open_executor
from profiler.run.run_pan import run_pan
from profiler.support.protection import protects_inputs
from profiler.write.tables import save_run_tables

logger = logging.getLogger(__name__)


@protects_inputs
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
    scheduler: str | None = None,
    keep: bool = True,
    settings: Settings | None = None,
) -> dict[str, pd.DataFrame]:
    """Predict for an input, and write the run to the folder `output` if that is given.

    With neither `task` nor `model`, PAN input gets PAN's default task, and a dump every task whose shipped model suits
    it. The result has a table for each task: the unit's keys, each target, `reason`, and `target:label` scores.
    With `per="author"`, a task on posts gives a summary of each author's own posts instead. `system` names another of
    the task's systems that is shipped trained, or needs no training.

    `scheduler` is the address of a Dask cluster to run on. Without `keep` the result is empty, so that a run may be
    larger than memory.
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
    choose = model is None and not tasks and files is None
    if model is not None:
        models = [_given(model, tasks, settings)]
    else:
        tasks = ready_tasks() if choose else tasks or [registry.default_pan_task().name]
        models = _shipped(tasks, system, settings)
    models = _at_level(models, per, choose)
    if explain and not any(each.explains for each in models):
        raise ProfilerError(f"The system '{models[0].system.name}' cannot explain itself. Leave out --explain.")
    in_xml = [each for each in models if files is not None and each.task.pan]
    if len(in_xml) > 1:
        raise ProfilerError("Two PAN tasks would write the same files. Run each into a folder of its own.")
    with ExitStack() as stack:
        workers = stack.enter_context(open_executor(scheduler, jobs))
        tables: dict[str, Iterable[pd.DataFrame]] = {
            each.task.name: [run_pan(opened, each, folder, explain, workers, jobs)] for each in in_xml
        }
        if others := [each for each in models if each not in in_xml]:
            from profiler.run.run_dump import Job, run_dump

            tables |= stack.enter_context(run_dump(opened, Job(others, per, explain, choose), folder, workers, jobs))
        if folder is not None:
            save_run_tables(folder, tables, format or ("jsonl" if explain or others else None), [*tasks, *tables])
        return {task: pd.concat(parts, ignore_index=True) for task, parts in tables.items() if keep}


def _at_level(models: list[Model], per: Unit | None, choose: bool) -> list[Model]:
    """For `per="post"`, the models that take single posts."""
    if per != "post":
        return models
    models = [
        replace(each, task=replace(each.task, unit="post")) if each.task.also_per_post else each for each in models
    ]
    for task in (each.task for each in models if each.task.unit == "author"):
        if not choose:
            raise ProfilerError(f"The task '{task.name}' is about authors, not posts. Leave out --per.")
        logger.warning("Left out %s: it is about authors, not posts.", task.name)
    return [each for each in models if each.task.unit != "author"]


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
