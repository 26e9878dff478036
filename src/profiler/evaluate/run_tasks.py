"""Find a run's tables and their tasks: from its record, or for a run without one from its files' names and columns."""

from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from profiler.corpus.targets import FLAG_SET, Target, TargetKind, Unit
from profiler.errors import ProfilerError, listed
from profiler.evaluate.run_records import is_output_of
from profiler.evaluate.run_tables import load_table
from profiler.plugins import registry
from profiler.plugins.declarations import Task
from profiler.plugins.options import Settings, varied
from profiler.plugins.own_tasks import own_task
from profiler.plugins.task_files import is_task_file
from profiler.read.sources import Source
from profiler.support.ledger import Entry, marked_task, read_ledger

TABLE_SUFFIXES = (".xlsx", ".csv", ".parquet", ".jsonl")
_UNKNOWN = "no predictions that show their task. Check the folder, or give --task"
_KEY_COLUMNS = ("post_id", "author_id", "created_at", "lang")


def _entries(run: Path) -> dict[str, Entry]:
    """The ledger's entries for tables of predictions. The first ledgers did not say what made a table."""
    ledger = read_ledger(run if run.is_dir() else run.parent) if run.exists() else {}
    return {name: entry for name, entry in ledger.items() if entry.task or (entry.values and not entry.maker)}


def tables_in(run: Path, files: list[Source]) -> dict[str, Source]:
    """A run's tables by their names, which are their tasks'. Of one in several formats, the latest that `run` wrote."""
    order = {name: place for place, name in enumerate(_entries(run))}
    tables = [file for file in files if file.suffix in TABLE_SUFFIXES and len(file.parts) == 1]
    tables.sort(key=lambda table: (order.get(table.parts[0], -1), TABLE_SUFFIXES.index(table.suffix)))
    return {table.stem: table for table in tables}


def task_names(run: Path, files: list[Source]) -> list[str]:
    """The tasks that a run has tables for. If it recorded any, other tables in its folder do not count."""
    if shared := [task.name for task in registry.declared(Task) if _with_output(task, files)]:
        return shared
    tables, entries = tables_in(run, files), _entries(run)
    return sorted([name for name, table in tables.items() if table.parts[0] in entries] or tables)


def _variants(task: Task, settings: Settings | None = None) -> list[Task]:
    """The task as each choice of its options makes it, apart from the options that `settings` give."""
    free = {each.name: each.choices for each in task.options if each.choices and each.name not in (settings or {})}
    choices = product(*free.values()) if task.variant else [()]
    return [varied(task, {**dict(zip(free, each, strict=False)), **(settings or {})}) for each in choices]


def _with_output(task: Task, files: list[Source], settings: Settings | None = None) -> Task | None:
    """The variant of a shared task whose JSON output is among a run's files."""
    in_json = _variants(task, settings) if task.pan and task.pan.in_json else []
    return next((each for each in in_json if each.pan and is_output_of(files, each, each.pan)), None)


def recorded_task(run: Path, table: Source) -> dict[str, Any] | None:
    """What `run` recorded of a table's task: `name`, `own`, `unit`, `targets` and `per`."""
    entry = _entries(run).get(table.parts[-1])
    return entry.task if entry else None


def row_unit(record: dict[str, Any]) -> Unit:
    """What each row of a recorded table is about."""
    return "author" if (record["unit"], record["per"]) == ("post", "author") else record["unit"]


def task_of(run: Path, files: list[Source], name: str | None, settings: Settings | None = None) -> Task:
    """The task of this name, or else the run's only one, with the unit that the run's rows are about."""
    if name is None:
        if xml := next((file for file in files if file.suffix == ".xml"), None):
            return registry.find(Task, marked) if (marked := marked_task(xml.head)) else registry.default_pan_task()
        if len(names := task_names(run, files)) != 1:
            found = f"several tasks ({listed(names, 9)}). Choose one with --task" if names else _UNKNOWN
            raise ProfilerError(f"{run} holds {found}.")
        name = names[0]
    if is_task_file(name) or (table := tables_in(run, files).get(name)) is None:
        task = registry.find(Task, name)
        return _with_output(task, files, settings) or varied(task, settings)
    if (record := recorded_task(run, table)) is None:
        return varied(_task_shown_by(table), settings)
    targets = [Target(each["name"], tuple(each["labels"]), each["kind"]) for each in record["targets"]]
    task = own_task(targets, record["unit"]) if record["own"] else registry.find(Task, record["name"])
    variants = _variants(task, settings)
    task = next((each for each in variants if list(each.targets) == targets), varied(task, settings))
    if task.draw and row_unit(record) != task.unit:
        raise ProfilerError(f"{table.name} sums {task.name} up for authors, so it has no truth. Run without --per.")
    return replace(task, unit=row_unit(record))


def _task_shown_by(source: Source) -> Task:
    """The declared task that a table is named after, unless its columns show a user's own labels of that name."""
    table = load_table(source)
    declared = next((task for task in registry.declared(Task) if task.name == source.stem), None)
    keys = [name for name in table if name in _KEY_COLUMNS]
    own = _own_task(table, keys) if keys and "reason" in table else None
    if declared and not (own and own.name == declared.name and _has_other_targets(table, own, declared)):
        return replace(declared, unit="post") if declared.also_per_post and "post_id" in table else declared
    if own is None:
        raise ProfilerError(f"{source.name} does not show what it predicts. Give --task, or --target and --unit.")
    return own


def _own_task(table: pd.DataFrame, keys: list[str]) -> Task:
    targets = []
    for name in table.columns[: table.columns.get_loc("reason")].drop(keys, errors="ignore"):
        labels = tuple(other.removeprefix(f"{name}:") for other in table if other.startswith(f"{name}:"))
        is_set = name == FLAG_SET and table[name].dropna().astype("str").str.startswith("[").all()
        kind: TargetKind = "label" if labels else "number"
        targets.append(Target(name, labels, "labels" if is_set else kind))
    return own_task(targets, "post" if "post_id" in keys else "author")


def _has_other_targets(table: pd.DataFrame, own: Task, declared: Task) -> bool:
    """Whether a table lacks one of a declared task's targets, or scores labels that the task does not have."""
    known = {target.name: set(target.labels) for target in declared.targets}
    foreign = [set(target.labels) - known[target.name] for target in own.targets if known.get(target.name)]
    return any(name not in table for name in known) or any(foreign)
