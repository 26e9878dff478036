"""Find the installed plugins, and look up what they declare."""

import hashlib
import sys
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import pluggy

from profiler.errors import ProfilerError, unknown
from profiler.plugins.declarations import BuildsOn, Declaration, System, Task
from profiler.plugins.task_files import is_task_file, load_task
from profiler.plugins.validation import check_declarations, identity
from profiler.support.protection import plugin_files

Declared = TypeVar("Declared", bound=Declaration)
DISTRIBUTION = "author-profiler"


class _Hooks:
    @pluggy.HookspecMarker("profiler")
    def profiler_declare(self) -> Iterable[Declaration]:
        """Hand over the plugin's tasks, systems, feature sets, analyses, readers and writers."""
        return ()


@dataclass(frozen=True)
class Plugin:
    """An installed plugin, from the distribution `origin`, with its code at `place`. A broken one has an `error`.

    >>> profiler.plugins()[0].name
    'affect'
    """

    name: str
    origin: str
    place: str
    declarations: tuple[Declaration, ...] = ()
    error: str | None = None

    @property
    def is_ours(self) -> bool:
        """Whether it is installed with the core."""
        return self.origin.startswith(f"{DISTRIBUTION} ")


_files: dict[Path, Plugin] = {}


def _load(name: str, origin: str, place: str, load: Callable[[], Any]) -> Plugin:
    # A manager each, so that one plugin's failure cannot take the others' results with it.
    manager = pluggy.PluginManager("profiler")
    manager.add_hookspecs(_Hooks)
    try:
        module = load()
        place = str(next(iter(getattr(module, "__path__", ())), getattr(module, "__file__", place)))
        manager.register(module, name)
        results = manager.hook.profiler_declare()
        if not results:
            raise ValueError("it has no `profiler_declare` function marked `@profiler.hookimpl` that returns anything")
        declarations = tuple(results[0]) if isinstance(results[0], Iterable) else (results[0],)
        check_declarations(declarations)
    except (Exception, SystemExit) as error:
        return Plugin(name, origin, place, error=f"{type(error).__name__}: {error}")
    return Plugin(name, origin, place, declarations)


@cache
def plugins() -> tuple[Plugin, ...]:
    """Every installed plugin and every loaded file, broken ones included.

    >>> [plugin.name for plugin in profiler.plugins() if plugin.error]
    []
    """
    entries = sorted(entry_points(group="profiler"), key=lambda entry: entry.name)
    # Each look at a distribution's name or version would parse its whole description again.
    origins = {each: "{Name} {Version}".format_map(each.metadata) for each in {e.dist for e in entries} if each}
    installed = [_load(each.name, origins[each.dist] if each.dist else "", each.value, each.load) for each in entries]
    return *installed, *_files.values()


def load_plugin(path: str | Path) -> Plugin:
    """Load one Python file as a plugin, named after it, for as long as this process runs.

    >>> profiler.load_plugin("submissions/own-plugin/plugin/centroids.py").name
    'centroids'
    """
    path = Path(path).resolve(strict=True)
    if path not in _files:
        if path.suffix != ".py" or any(plugin.name == path.stem for plugin in plugins()):
            raise ProfilerError(f"{path} must be a .py file that is not named after an installed plugin. Rename it.")
        # Under its own name, so that it can name its factories and models can name its classes.
        if path.stem in sys.modules or ((found := find_spec(path.stem)) and Path(found.origin or "").resolve() != path):
            raise ProfilerError(f"{path} has the name of another Python module. Rename it.")
        plugin = _load(path.stem, "a file", str(path), lambda: _imported(path))
        if plugin.error:
            sys.modules.pop(path.stem, None)
            raise ProfilerError(f"The plugin {path} is broken: {plugin.error}")
        _files[path] = plugin
        plugin_files.add(path)
        plugins.cache_clear()
    return _files[path]


def _imported(path: Path) -> ModuleType:
    spec = spec_from_file_location(path.stem, path)
    assert spec is not None
    module = sys.modules[path.stem] = module_from_spec(spec)
    # Not through the loader, whose cache would miss an edit within the same second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def file_modules() -> list[ModuleType]:
    """The plugins that were loaded from files."""
    return [sys.modules[path.stem] for path in _files]


def code_digest() -> str:
    """A hash that changes when any plugin's files do."""
    places = [Path(__file__).parent, *(Path(plugin.place) for plugin in plugins() if not plugin.error)]
    files = {
        file
        for place in places
        for file in (place, *place.rglob("*"))
        if file.is_file() and "__pycache__" not in file.parts
    }
    return hashlib.sha256(
        repr(sorted((file.name, zlib.crc32(file.read_bytes())) for file in files)).encode()
    ).hexdigest()


def conflicts(plugin: Plugin) -> list[str]:
    """A sentence for each of its names that another plugin declares too, and for each task or plugin that is absent."""
    others = {identity(item): other.name for other in plugins() if other is not plugin for item in other.declarations}
    tasks = {task.name for task in declared(Task)}
    found = [
        f"'{others[identity(item)]}' declares '{item.name}' too."
        for item in plugin.declarations
        if identity(item) in others and not isinstance(item, BuildsOn)
    ]
    working = [other.name for other in plugins() if not other.error]
    bases = [item.name for item in plugin.declarations if isinstance(item, BuildsOn) and item.name not in working]
    found += [f"it builds on the plugin '{name}', which is missing or broken." for name in bases]
    systems = [
        item for item in plugin.declarations if isinstance(item, System) and item.task and item.task not in tasks
    ]
    return found + [f"the system '{item.name}' is for '{item.task}', which no plugin declares." for item in systems]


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
    """The declaration of this kind and name. A task may also be given as the path of its TOML file."""
    if kind is Task and is_task_file(name):
        task = load_task(Path(name))
        if any(task.name == other.name for other in declared(Task)):
            raise ProfilerError(f"{name} cannot be used: there already is a task '{task.name}'. Give it another name.")
        return cast(Declared, task)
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
