"""Read a run back, from a shared task's files or from a table, and note whatever an evaluator would trip on."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from profiler.corpus.targets import Target
from profiler.corpus.truth import numbers_of, respelt
from profiler.errors import ProfilerError, listed
from profiler.evaluate.run_records import output_files, read_records
from profiler.evaluate.run_tables import load_table
from profiler.evaluate.run_tasks import recorded_task, row_unit, tables_in, task_names
from profiler.plugins.declarations import PanFormat, Task
from profiler.read.pan import BadXml, language_folder, parse_author, xml_parser
from profiler.read.shared_task import truth_fields
from profiler.read.sources import Reading, Source, find_sources

TIRA_TRACKING = ".tracking-results.yml"  # TIRA puts it in the output folder itself.
_STRAY = "stray files, which crash the official evaluators"


@dataclass(frozen=True, eq=False)
class SavedRun:
    """A run's predictions, whether they came as PAN XML, and its faults by kind."""

    predictions: pd.DataFrame
    pan: bool
    faults: dict[str, list[str]] = field(default_factory=dict)

    def fault(self, kind: str, where: str) -> None:
        """Note one fault."""
        self.faults.setdefault(kind, []).append(where)


def run_files(path: Path) -> list[Source]:
    """The files of a run."""
    return find_sources(path, Reading())


def read_run(path: Path, sources: list[Source], task: Task) -> SavedRun:
    """A task's predictions among the `sources` of the run at `path`."""
    if task.pan and task.pan.in_json and output_files(sources, task, task.pan):
        run = SavedRun(pd.DataFrame(), pan=False)
        return replace(run, predictions=read_records(sources, task, task.pan, run.fault))
    if task.pan and not task.pan.in_json and any(source.suffix == ".xml" for source in sources):
        run, files = _read_xml(path, sources, task, task.pan)
    else:
        table = _table_for(path, sources, task)
        run = SavedRun(_read_table(table, task), pan=False)
        files = pd.Series(table.parts[-1], run.predictions.index)
    for target in task.targets:
        _check_labels(run, target, files)
    return run


def _table_for(path: Path, sources: list[Source], task: Task) -> Source:
    tables, names = tables_in(path, sources), task_names(path, sources)
    table = tables.get(task.name) or (tables[names[0]] if len(names) == 1 else None)
    if task.pan and task.pan.in_json and (table is None or table.stem != task.name):
        fields = listed((f"'{field}'" for field in truth_fields(task, task.pan)), 9)
        raise ProfilerError(
            f"{path} holds no {task.pan.output_pattern} with the fields {fields}, as {task.name} needs."
        )
    if table is None:
        raise ProfilerError(f"{path} holds no predictions for {task.name}. Give the folder that `profiler run` wrote.")
    if (record := recorded_task(path, table)) and row_unit(record) != task.unit:
        raise ProfilerError(
            f"{table.name} has a row for each {row_unit(record)}, and {task.name} is scored for each {task.unit}. "
            "Check --per and --unit."
        )
    return table


def _read_xml(path: Path, sources: list[Source], task: Task, layout: PanFormat) -> tuple[SavedRun, pd.Series]:
    """The run, and each prediction's file."""
    names, parser, rows = [target.name for target in task.targets], xml_parser(), []
    files = []
    attributes, run = [layout.attributes_of(name)[0] for name in names], SavedRun(pd.DataFrame(), pan=True)
    for source in sources:
        file, lang = "/".join(source.parts), language_folder(source)
        if source.suffix != ".xml":
            if len(source.parts) > 1 or layout.flat:
                run.fault(_STRAY, file)
            continue
        if layout.flat and len(source.parts) > 1:
            run.fault("files in a subfolder, which crash this edition's evaluator", file)
        if not layout.flat and (len(source.parts) != 2 or source.parts[0] != lang):
            run.fault("files not directly in a language folder such as en/, which the official evaluators ignore", file)
        try:
            author = parse_author(source, parser)
        except BadXml as error:
            run.fault("unreadable files", f"{file} ({error})")
            continue
        declared = author.get("lang", "").lower() or None
        if lang and declared != lang:
            run.fault("files whose lang is not their folder's", file)
        if author.get("id") is None:
            run.fault("files without an id", file)
        else:
            rows.append([author.get("id"), lang or declared, *map(author.get, attributes)])
            files.append(file)
    for hidden in sorted(path.glob(".*" if layout.flat else "[!.]*/.*")):
        if hidden.name != TIRA_TRACKING:
            run.fault(_STRAY, hidden.relative_to(path).as_posix())
    predictions = pd.DataFrame(rows, columns=["author_id", "lang", *names], dtype="str")
    return replace(run, predictions=predictions), pd.Series(files)


def _read_table(source: Source, task: Task) -> pd.DataFrame:
    texts = [*task.keys, "lang", "reason", *(target.name for target in task.targets if target.kind == "label")]
    needed = [*task.keys, *(target.name for target in task.targets)]
    table = load_table(source, needed, texts)
    if missing := [name for name in needed if name not in table]:
        raise ProfilerError(f"{source.name} has no {listed(missing)}, so it is not a run of {task.name}.")
    scores = [name for name in table if name.startswith(tuple(f"{target.name}:" for target in task.targets))]
    table = table.assign(**{name: _numbers(table[name]) for name in scores})
    for target in task.targets:
        if target.kind == "labels" and source.suffix in (".csv", ".xlsx"):
            table[target.name] = table[target.name].astype(object).map(json.loads, na_action="ignore")
    return table.astype({name: "str" for name in texts if name in table})


def _numbers(column: pd.Series) -> pd.Series:
    return column.where(np.isfinite(column)) if column.dtype == float else numbers_of(column.astype("str"))


def _check_labels(run: SavedRun, target: Target, files: pd.Series) -> None:
    """Put labels in the task's spelling, and null those that are not its own."""
    table, given = run.predictions, run.predictions[target.name]
    if target.kind == "number":
        read = _numbers(given)
    elif target.kind == "label" and target.labels:
        read = respelt(given, target.labels)
        read = read.where(read.isin(target.labels))
    else:
        return
    wrong = read.isna() & (given.notna() | run.pan)
    wanted = f"one of {listed(target.labels, 12)}" if target.labels else "a number"
    for file, value in zip(files[wrong], given[wrong].fillna(""), strict=True):
        run.fault(f"predictions whose {target.name} is not {wanted}", f"{file} ('{value}')")
    table[target.name] = read
