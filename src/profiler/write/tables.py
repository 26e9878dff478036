"""Save tables through the declared writers, and clear a run's folder of tables that it made stale."""

import hashlib
import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import pandas as pd

from profiler.errors import ProfilerError
from profiler.plugins import registry
from profiler.plugins.declarations import Writer
from profiler.plugins.options import resolve
from profiler.support.files import replacing, write_text

LEDGER = ".profiler-tables.json"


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


def _row_hashes(part: pd.DataFrame) -> bytes:
    plain = part.astype({name: "str" for name in part if part[name].dtype == object})
    return pd.util.hash_pandas_object(plain, index=False, categorize=False).to_numpy().tobytes()


def frame_digest(table: pd.DataFrame) -> str:
    """A hash of a table's values."""
    return hashlib.sha256(_row_hashes(table)).hexdigest()


class _Digested:
    """A table in parts, whose hash is taken while it is written, since each pass may be a sort on disk."""

    def __init__(self, parts: Iterable[pd.DataFrame]) -> None:
        self.parts, self._digest = parts, ""

    def __iter__(self) -> Iterator[pd.DataFrame]:
        digest = hashlib.sha256()
        for part in self.parts:
            if not self._digest:
                digest.update(_row_hashes(part.drop(columns="explanation", errors="ignore")))
            yield part
        self._digest = self._digest or digest.hexdigest()

    @property
    def digest(self) -> str:
        if not self._digest:
            deque(self, maxlen=0)
        return self._digest


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def save_run_tables(
    folder: Path, tables: Mapping[str, Iterable[pd.DataFrame]], format: str | None, tasks: Iterable[str]
) -> None:
    """Write `<task>.<format>` for each table in parts, unless `format` is None.

    An earlier table of one of `tasks` goes if it says something else. A ledger in the folder tells which files a run
    wrote, so that no other, and none that was edited since, is deleted.
    """
    path = folder / LEDGER
    if format is None and not path.exists():
        return
    ledger: dict[str, list[str]] = {}
    with suppress(FileNotFoundError, ValueError):
        ledger = json.loads(path.read_text(encoding="utf-8"))
    digested = {task: _Digested(parts) for task, parts in tables.items()}
    for task, table in digested.items() if format else ():
        save_table(table, folder / f"{task}.{format}")
        ledger[f"{task}.{format}"] = [table.digest, _file_digest(folder / f"{task}.{format}")]
    digests = {task: table.digest for task, table in digested.items()}
    for file in [file for file in folder.iterdir() if file.name in ledger and file.stem in tasks]:
        said, written = ledger[file.name]
        if said != digests.get(file.stem) and written == _file_digest(file):
            file.unlink()
    write_text(path, json.dumps({name: entry for name, entry in sorted(ledger.items()) if (folder / name).exists()}))
