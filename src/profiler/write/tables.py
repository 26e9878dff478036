"""Save tables through the declared writers: one file, or a folder that reruns keep up to date."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from profiler.corpus.targets import Unit
from profiler.errors import ProfilerError
from profiler.plugins import registry
from profiler.plugins.declarations import Task, Writer
from profiler.plugins.options import resolve
from profiler.support.files import record, remove, replacing
from profiler.support.ledger import Entry, file_digest, input_key, is_own_output, read_ledger
from profiler.support.protection import check_writable
from profiler.write.digests import Digested


def writer_for(path: Path) -> Writer:
    """The writer that a file's suffix names."""
    if not path.suffix:
        raise ProfilerError(f"{path} has no suffix to give its format. Name it such as {path.name}.csv.")
    return registry.find(Writer, path.suffix[1:].lower())


def save_table(table: pd.DataFrame | Iterable[pd.DataFrame], path: Path) -> None:
    """Write a table, or its parts, whole and in the format of its suffix."""
    writer, parts = writer_for(path), [table] if isinstance(table, pd.DataFrame) else table
    with replacing(path) as draft:
        resolve(writer.write)(parts if writer.in_parts else pd.concat(parts, ignore_index=True), draft)


class TableFolder:
    """The folder for the tables that a command makes from one input. With no `path` or no `format`, none is written.

    Its ledger tells what each table was made from, and by which task or analysis. An earlier table goes only if the
    same one made it from the same input, it now says something else, and nobody has edited it.
    """

    def __init__(self, path: str | Path | None, format: str | None, input: Path | None) -> None:
        self.path, self.format, self._input = None if path is None else Path(path), format, input_key(input)
        if format is not None:
            registry.find(Writer, format)
        if self.path and self.path.is_file():
            raise ProfilerError(f"{self.path} is a file. The output is written to a folder, so give the name of one.")

    def check(self, names: Iterable[str]) -> None:
        """Refuse, before any work, if a table of one of these names would replace a given file."""
        if self.path and self.format:
            for name in names:
                check_writable(self.path / f"{name}.{self.format}")

    def save_predictions(self, task: Task, parts: Iterable[pd.DataFrame], per: Unit | None) -> None:
        """Write a task's table, and record the task for whatever reads the run back."""
        targets = [asdict(target) for target in task.targets]
        described = {"name": task.name, "own": task.own, "unit": task.unit, "targets": targets, "per": per}
        self.save(f"run {task.name}", {task.name: parts}, described)

    def clear_predictions(self, tasks: Iterable[Task]) -> None:
        """Delete earlier tables of tasks that no longer suit the input."""
        for task in tasks:
            self.save(f"run {task.name}", {})

    def save(
        self, maker: str, tables: Mapping[str, Iterable[pd.DataFrame]], task: dict[str, Any] | None = None
    ) -> None:
        """Write `<name>.<format>` for each table in parts, and delete `maker`'s tables that these make stale."""
        if self.path is None:
            return
        self.check(tables)
        digested = {name: Digested(parts) for name, parts in tables.items()}
        for name, table in digested.items() if self.format else ():
            file = self.path / f"{name}.{self.format}"
            save_table(table, file)
            record(file, Entry(file_digest(file), table.digest, maker, self._input, task))
        for name, entry in read_ledger(self.path).items():
            file = self.path / Path(name).name
            rerun = self._input and (entry.maker, entry.input) == (maker, self._input)
            current = rerun and file.stem in digested and entry.values == digested[file.stem].digest
            if rerun and not current and is_own_output(file):
                remove(file)
