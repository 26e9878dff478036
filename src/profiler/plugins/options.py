"""Turn `--set` values into the arguments of a plugin's factories."""

import inspect
import os
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from profiler.errors import ProfilerError, unknown
from profiler.plugins.declarations import Factory, Option, Task
from profiler.support.given_tables import as_path
from profiler.support.ledger import file_digest
from profiler.support.protection import protect

Settings = Mapping[str, Any]

_SWITCH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def settle(options: Iterable[Option], given: Settings | None) -> dict[str, Any]:
    """A value for every option: the given one in the option's type, or else its default. A table becomes a path."""
    declared = {option.name: option for option in options}
    settings = {name: option.default for name, option in declared.items()}
    for name, value in (given or {}).items():
        if name not in declared:
            raise unknown("option", name, declared)
        settings[name] = _convert(declared[name], str(as_path(value)))
    return settings


def varied(task: Task, settings: Settings | None) -> Task:
    """The task as the given values of its options make it."""
    return call(task.variant, **settle(task.options, among(task.options, settings))) if task.variant else task


def among(options: Iterable[Option], given: Settings | None) -> dict[str, Any]:
    """Those of the given values that are for these options."""
    return {option.name: as_path(given[option.name]) for option in options if given and option.name in given}


def _convert(option: Option, text: str) -> Any:
    if option.choices and text not in option.choices:
        raise unknown(option.name, text, option.choices)
    kind = type(option.default)
    if kind is str and not option.choices:
        protect(text)  # It may name a file.
    try:
        return _SWITCH[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
        raise ProfilerError(f"The option '{option.name}' takes {wanted}, not '{text}'.") from None


def resolve(factory: Factory) -> Callable[..., Any]:
    """The callable itself, imported if it was declared by name."""
    if not isinstance(factory, str):
        return factory
    try:
        return pkgutil.resolve_name(factory)
    except (ImportError, AttributeError) as error:
        raise ProfilerError(f"A plugin cannot load '{factory}' ({error}). Reinstall it with what it needs.") from error


def takes(factory: Factory, name: str) -> bool:
    """Whether a factory's signature names an argument."""
    return name in inspect.signature(resolve(factory)).parameters


def call(factory: Factory, *arguments: Any, **offered: Any) -> Any:
    """Call a factory with `arguments`, and with those of the offered keywords that its signature names."""
    function = resolve(factory)
    named = inspect.signature(function).parameters
    return function(*arguments, **{name: value for name, value in offered.items() if name in named})


def named_files(settings: Settings) -> dict[str, str]:
    """For each of these values that names a file, a hash of that file."""
    paths = {name: Path(value) for name, value in settings.items() if isinstance(value, str | Path)}
    return {name: file_digest(path) for name, path in paths.items() if os.path.isfile(path)}  # noqa: PTH113 (any text)
