"""Choose the models of a run: from the options, or else those that suit the input."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from profiler.corpus.corpus import Corpus
from profiler.errors import ProfilerError, listed
from profiler.models.archive import configured, is_ready, load_model, shipped_model
from profiler.models.model import Model
from profiler.plugins import registry
from profiler.plugins.declarations import Task
from profiler.plugins.options import Settings, among, settle
from profiler.plugins.task_files import is_task_file

logger = logging.getLogger(__name__)


def ready_tasks() -> list[str]:
    """The tasks whose default systems need no training."""
    return [
        task.name
        for task in registry.declared(Task)
        if any(system.name == task.default_system and is_ready(system) for system in registry.systems_for(task))
    ]


def shipped_models(tasks: list[str], system: str, settings: Settings | None) -> list[Model]:
    """The tasks' models. A setting goes to those that have the option, and some must."""
    options = {}
    for name in tasks:
        task = registry.find(Task, name)
        options[name] = task.options + registry.find_system(task, system).options
    settle([option for each in options.values() for option in each], settings)
    return [shipped_model(name, system, among(options[name], settings)) for name in tasks]


def given_model(model: str | Path | Model, tasks: list[str], settings: Settings | None) -> Model:
    """The user's model with these settings. Any task that they named must be its own."""
    loaded = configured(model, settings) if isinstance(model, Model) else load_model(model, settings)
    if tasks and [registry.find(Task, name).name if is_task_file(name) else name for name in tasks] != [
        loaded.task.name
    ]:
        raise ProfilerError(f"The model is for {loaded.task.name}, not {listed(tasks)}. Leave out --task.")
    return loaded


def model_named(model: str | Path | Model) -> Model:
    """The model itself, the one in a file, or else that which a task of this name ships."""
    shipped = isinstance(model, str) and not Path(model).is_file() and model in ready_tasks()
    return shipped_model(str(model)) if shipped else given_model(model, [], None)


def for_posts(models: Sequence[Model], choose: bool) -> list[Model]:
    """The models as they take single posts. One that cannot is left out if we `choose`, and is otherwise an error."""
    kept = []
    for model in models:
        if model.task.also_per_post:
            kept.append(replace(model, task=replace(model.task, unit="post")))
        elif model.task.unit != "author":
            kept.append(model)
        elif choose:
            logger.warning("Left out %s: it is about authors, not posts.", model.task.name)
        else:
            raise ProfilerError(f"The task '{model.task.name}' is about authors, not posts. Leave out --per.")
    return kept


def with_columns(models: Sequence[Model], corpus: Corpus) -> list[Model]:
    """The models whose columns the corpus has."""
    kept = []
    for model in models:
        if lacking := corpus.lacks(model.system.needs):
            logger.warning("Left out %s: the input has no %s.", model.task.name, listed(lacking))
        else:
            kept.append(model)
    if not kept:
        raise ProfilerError("No shipped model suits this input. Train one, and give it as --model.")
    return kept


def with_languages(models: Sequence[Model], languages: set[str]) -> list[Model]:
    """The models that know one of the input's languages. If none does they all stay, to give null with that reason."""
    foreign = [model for model in models if model.languages and languages.isdisjoint(["?", *model.languages])]
    if len(foreign) == len(models):
        return foreign
    for model in foreign:
        logger.warning("Left out %s: no post is in its languages (%s).", model.task.name, listed(model.languages))
    return [model for model in models if model not in foreign]
