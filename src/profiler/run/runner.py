"""From the options of `run` to a job, and from a job and an input to each model's predictions."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from profiler.corpus.targets import Unit
from profiler.errors import ProfilerError
from profiler.models.model import Model
from profiler.plugins import registry
from profiler.plugins.options import Settings
from profiler.read.inputs import Opened
from profiler.run import choice
from profiler.run.plan import plan_for
from profiler.run.prediction import Job, Write, execute
from profiler.write.pan import drafting
from profiler.write.shared_task import writing_records


def job_for(
    opened: Opened,
    tasks: list[str],
    system: str,
    model: str | Path | Model | None,
    per: Unit | None,
    explain: bool,
    settings: Settings | None,
) -> Job:
    """The job that the options of `run` describe, or an error if they contradict each other."""
    if system != "default" and (model is not None or not tasks):
        raise ProfilerError("--system goes with --task, and a model already has its system.")
    choose = model is None and not tasks and opened.pan_files is None
    if model is not None:
        models = [choice.given_model(model, tasks, settings)]
    else:
        tasks = choice.ready_tasks() if choose else tasks or [registry.default_pan_task().name]
        models = choice.shipped_models(tasks, system, settings)
    if per == "post":
        models = choice.for_posts(models, choose)
    shared = [each for each in models if each.task.pan and opened.read_as(each.task)]
    if len(shared) > 1:
        raise ProfilerError("Two PAN tasks would write the same files. Run each into a folder of its own.")
    summarise = per == "author" and any(each.task.unit == "post" for each in models)
    if summarise and explain and all(each.task.unit == "post" for each in models):
        raise ProfilerError("--per author sums predictions up, and --explain is about each one. Leave one out.")
    if summarise and any(target.name == "posts" for each in models for target in each.task.targets):
        raise ProfilerError("--per author has a column 'posts' of its own, and so has the model. Leave out --per.")
    return Job(models, explain, summarise, choose, shared[0] if shared else None)


@contextmanager
def _shared_output(opened: Opened, model: Model | None, folder: Path | None) -> Iterator[Write | None]:
    """A function that writes a model's guesses in its shared task's layout, if there is that to do."""
    if model is None or folder is None:
        yield None
    elif opened.read_as(model.task) and opened.records:
        with writing_records(folder, model.task, opened.records.layout, opened.records.ids) as write:
            yield write
    else:
        with drafting(folder, model.task, opened.path) as write:
            yield write


@contextmanager
def predicting(
    opened: Opened, job: Job, folder: Path | None, jobs: int | None, scheduler: str | None
) -> Iterator[dict[Model, Iterable[pd.DataFrame]]]:
    """Each model's predictions in parts, to go through any number of times in the block. PAN XML goes to `folder`."""
    with plan_for(opened, job.models, job.summarise, folder, jobs, scheduler) as plan:
        if job.choose and any(model.system.needs for model in job.models):
            job = replace(job, models=choice.with_columns(job.models, opened.corpus))
        if job.summarise or any(model.task.unit != "post" for model in job.models):
            opened.check_authors("--per author" if job.summarise else "a task on authors")
        with _shared_output(opened, job.pan, folder) as write:
            parts, tally = execute(plan, job, write)
            if opened.pan_files and len(plan.skips.records) == len(opened.pan_files):
                raise plan.skips.nothing_readable(opened.name)
        plan.skips.report()
        models = choice.with_languages(job.models, tally.languages) if job.choose else job.models
        for model in models:
            tally.report(model, "got a fallback label" if model is job.pan else "got null")
        yield {model: parts[model.task.name] for model in models}
