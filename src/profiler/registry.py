"""Find the installed plugins, and look up what they declare."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TypeVar

import pluggy

from profiler.contract import KEYS, Declaration, System, Task
from profiler.errors import ProfilerError, unknown

Declared = TypeVar("Declared", bound=Declaration)


class _Hooks:
    @pluggy.HookspecMarker("profiler")
    def profiler_declare(self) -> Iterable[Declaration]:
        """Hand over the plugin's tasks, systems, feature sets, analyses, readers and writers."""
        return ()


@dataclass(frozen=True)
class Plugin:
    """An installed plugin. One that is broken has an `error` and declares nothing."""

    name: str
    origin: str
    declarations: tuple[Declaration, ...] = ()
    error: str | None = None


def _check(declaration: object) -> None:
    if not isinstance(declaration, Declaration):
        raise TypeError(f"it declared {declaration!r}, which is not one of profiler's declarations")
    if isinstance(declaration, Task):
        if declaration.unit not in KEYS:
            raise ValueError(f"the unit of task '{declaration.name}' must be one of {', '.join(KEYS)}")
        if declaration.unit == "pair" and declaration.draw is None:
            raise ValueError(f"task '{declaration.name}' is on pairs, so it must say how to `draw` them")


def _load(entry: EntryPoint) -> Plugin:
    origin = f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.value
    # A manager each, so that one plugin's failure cannot take the others' results with it.
    manager = pluggy.PluginManager("profiler")
    manager.add_hookspecs(_Hooks)
    try:
        manager.register(entry.load(), entry.name)
        results = manager.hook.profiler_declare()
        if not results:
            raise ValueError("it has no `profiler_declare` function marked `@profiler.hookimpl` that returns anything")
        declarations = tuple(results[0])
        for declaration in declarations:
            _check(declaration)
    except (Exception, SystemExit) as error:
        return Plugin(entry.name, origin, error=f"{type(error).__name__}: {error}")
    return Plugin(entry.name, origin, declarations)


@cache
def plugins() -> tuple[Plugin, ...]:
    """Every installed plugin, broken ones included."""
    return tuple(map(_load, sorted(entry_points(group="profiler"), key=lambda entry: entry.name)))


def declared(kind: type[Declared]) -> list[Declared]:
    """All declarations of one kind."""
    return [item for plugin in plugins() for item in plugin.declarations if isinstance(item, kind)]


def plugin_of(declaration: Declaration) -> Plugin:
    """The plugin that made a declaration."""
    return next(plugin for plugin in plugins() if any(item is declaration for item in plugin.declarations))


def _broken() -> str:
    return "".join(f" The plugin '{plugin.name}' is broken: {plugin.error}" for plugin in plugins() if plugin.error)


def _one(what: str, name: str, candidates: list[Declared]) -> Declared:
    found = [item for item in candidates if item.name == name]
    if len(found) > 1:
        owners = " and ".join(f"'{plugin_of(item).name}'" for item in found)
        raise ProfilerError(f"The plugins {owners} each declare the {what} '{name}'. Uninstall or rename one.")
    if not found:
        raise ProfilerError(f"{unknown(what, name, {item.name for item in candidates})}{_broken()}")
    return found[0]


def find(kind: type[Declared], name: str) -> Declared:
    """The declaration of this kind and name."""
    return _one(
        {"FeatureSet": "feature set", "Writer": "format"}.get(kind.__name__, kind.__name__.lower()),
        name,
        declared(kind),
    )


def systems_for(task: Task) -> list[System]:
    """The systems that suit a task. One made for it stands in for a general one of the same name."""
    suited = [system for system in declared(System) if system.suits(task)]
    own = {system.name for system in suited if system.task}
    return [system for system in suited if system.task or system.name not in own]


def find_system(task: Task, name: str = "default") -> System:
    """A system that suits `task`."""
    return _one(f"{task.name} system", task.default_system if name == "default" else name, systems_for(task))


def default_pan_task() -> Task:
    """The task that PAN input is taken to be for when none is named."""
    found = [task for task in declared(Task) if task.pan and task.pan.default]
    if len(found) != 1:
        raise ProfilerError(f"{len(found)} installed tasks are the default for PAN input. Give --task.{_broken()}")
    return found[0]
