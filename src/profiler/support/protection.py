"""Keep a command from replacing or deleting a file that it was given, by whatever path or link.

A command is marked `@protects_inputs`. Whatever opens a user's path calls `protect`, and `support.files` calls
`check_writable` before it replaces or deletes anything.
"""

import functools
import inspect
import os
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import ParamSpec, TypeVar

from profiler.errors import ProfilerError
from profiler.support.ledger import is_own_output

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Identity = tuple[int, int]  # A file's device and inode, which all of its names share.


def _identity(path: str | Path) -> Identity | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (pathlib is slow over thousands of files)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def _files_in(folder: Path) -> Iterator[str]:
    """The files below a folder that are not hidden, through links too."""
    visited = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        again = _identity(parent) in visited
        visited.add(_identity(parent))
        folders[:] = [] if again else [name for name in folders if not name.startswith(".")]
        yield from (f"{parent}{os.sep}{name}" for name in files if not name.startswith("."))


@dataclass(eq=False)
class _Given:
    """A file or a folder that a command was given."""

    path: Path

    @functools.cached_property
    def names(self) -> dict[Identity | None, list[str]]:
        """Its files by identity. They are listed only if something is about to be replaced."""
        names: dict[Identity | None, list[str]] = {}
        for name in _files_in(self.path) if self.path.is_dir() else [str(self.path)]:
            names.setdefault(_identity(name), []).append(name)
        return names

    def check(self, target: Path, identity: Identity) -> None:
        """Refuse a target that is this file, or is in this folder and not our own earlier output."""
        for file in map(Path, self.names.get(identity, ())):
            if _identity(file) == identity and (file == self.path or not is_own_output(file)):
                raise ProfilerError(
                    f"Writing {target} would overwrite {file}, which this command was given to read. "
                    "Give another place for the output."
                )


@dataclass(eq=False)
class _Command:
    output: Path | None
    given: dict[Path, _Given] = field(default_factory=dict)


_running: ContextVar[_Command | None] = ContextVar("command", default=None)
plugin_files: set[Path] = set()  # They are loaded before a command starts, and are given to every one.


def protects_inputs(command: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Decorate a command that has an argument called `output`. A command within another shares its protection."""

    @functools.wraps(command)
    def protected(*positional: Arguments.args, **named: Arguments.kwargs) -> Result:
        output = inspect.signature(command).bind(*positional, **named).arguments.get("output")
        token = _running.set(_running.get() or _Command(None if output is None else Path(output)))
        try:
            protect(*plugin_files)
            return command(*positional, **named)
        finally:
            _running.reset(token)

    return protected


def protect(*paths: str | Path | None) -> None:
    """Note files or folders that the running command was given. Raises at once if its output is one of the files."""
    if command := _running.get():
        for path in map(Path, filter(None, paths)):
            given = command.given.setdefault(path, _Given(path))
            if command.output and command.output.is_file() and (identity := _identity(command.output)):
                given.check(command.output, identity)


def check_writable(path: Path) -> None:
    """Raise an error if replacing or deleting `path` would touch a file that the running command was given."""
    if (command := _running.get()) and (identity := _identity(path)):
        for given in command.given.values():
            given.check(path, identity)


def sources_around(path: Path) -> list[str] | None:
    """None unless an output file lies within a given folder, where a rerun must know it for our own.

    If it is the command's only output, the list has that folder's other files, as paths from this one's folder.
    """
    command, place = _running.get(), path.parent.resolve() / path.name
    if command is None or command.output is None or not path.is_relative_to(command.output):
        return None
    folders = [folder for folder in command.given if _identity(folder) in map(_identity, place.parents)]
    if not folders or path != command.output:
        return [] if folders else None
    files = (Path(file) for folder in folders for file in _files_in(folder.resolve()))
    return sorted({os.path.relpath(file, place.parent) for file in files if file != place and not is_own_output(file)})
