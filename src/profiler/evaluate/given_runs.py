"""Let what `run` returned stand wherever the folder of a run is taken."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from profiler.evaluate.runs import run_files
from profiler.plugins import registry
from profiler.plugins.declarations import Task
from profiler.read.sources import Reading, Source
from profiler.run.frames import PREFIX

RunLike: TypeAlias = str | Path | pd.DataFrame | Mapping[str, pd.DataFrame]


def opened_run(run: RunLike) -> tuple[Path, list[Source]]:
    """A run's path and its files. Tables in memory are read as Parquet files named after their tasks would be."""
    if isinstance(run, str | Path):
        return Path(run), run_files(Path(run))
    tables = {"": run} if isinstance(run, pd.DataFrame) else run
    return Path("The run in memory"), [_source(name, table) for name, table in tables.items()]


def _source(name: str, table: pd.DataFrame) -> Source:
    ours = {each: each.removeprefix(PREFIX) for each in map(str, table) if each.startswith(PREFIX)}
    table = pd.DataFrame(table).drop(columns=[*ours.values(), "explanation"], errors="ignore").rename(columns=ours)
    if "post_id" in table:  # Each row of a frame has its post's prediction, copies included.
        table = table[table["post_id"].notna() & ~table.astype("str").duplicated()]
    shown = (task.name for task in registry.declared(Task) if all(target.name in table for target in task.targets))
    stored = table.reset_index(drop=True).to_parquet()
    return Source.of_bytes(name or next(shown, "The table"), ".parquet", stored, Reading())
