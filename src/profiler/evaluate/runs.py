"""Read a run back, from PAN XML or from a table, and note whatever an evaluator would trip on."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from profiler.corpus.targets import FLAG_SET, Target
from profiler.corpus.truth import numbers_of
from profiler.errors import ProfilerError, listed
from profiler.evaluate.run_tables import load_table
from profiler.plugins.declarations import PanFormat, Task
from profiler.plugins.own_tasks import own_task
from profiler.read.pan import BadXml, language_folder, parse_author, xml_parser
from profiler.read.sources import Reading, Source, find_sources

TABLE_SUFFIXES = (".jsonl", ".parquet", ".csv")
TIRA_TRACKING = ".tracking-results.yml"  # TIRA puts it in the output folder itself.
_STRAY = "stray files, which crash the official evaluators"


@dataclass(frozen=True, eq=False)
class SavedRun:
    """A run's predictions, with their `file`, and its faults by kind."""

    predictions: pd.DataFrame
    pan: bool
    faults: dict[str, list[str]] = field(default_factory=dict)

    def fault(self, kind: str, where: str) -> None:
        """Note one fault."""
        self.faults.setdefault(kind, []).append(where)


def run_files(path: Path) -> list[Source]:
    """The files of a run."""
    return find_sources(path, Reading())


def tables_in(sources: list[Source]) -> dict[str, Source]:
    """The run's tables by their names, which are their tasks'."""
    tables = [source for source in sources if source.suffix in TABLE_SUFFIXES and len(source.parts) == 1]
    return {source.stem: source for source in sorted(tables, key=lambda table: -TABLE_SUFFIXES.index(table.suffix))}


def is_per_post(source: Source) -> bool:
    """Whether a table of predictions has a row for each post."""
    return "post_id" in load_table(source)


def own_task_of(source: Source) -> Task:
    """The task of a table of predictions for a user's own labels, as its columns show it."""
    table = load_table(source)
    names = list(table)
    keys = [name for name in names if name in ("post_id", "author_id", "created_at", "lang")]
    if "reason" not in names or not keys:
        raise ProfilerError(f"{source.name} does not show what it predicts. Give --task, or --target and --unit.")
    targets = []
    for name in [name for name in names[: names.index("reason")] if name not in keys]:
        labels = tuple(other.removeprefix(f"{name}:") for other in names if other.startswith(f"{name}:"))
        sets = name == FLAG_SET and table[name].dropna().astype("str").str.startswith("[").all()
        targets.append(Target(name, labels, "labels") if sets else Target(name, kind="label" if labels else "number"))
    return own_task(targets, "post" if "post_id" in keys else "author")


def read_run(path: Path, sources: list[Source], task: Task) -> SavedRun:
    """A task's predictions in a run."""
    if task.pan and any(source.suffix == ".xml" for source in sources):
        run = _read_xml(path, sources, task, task.pan)
    else:
        tables = tables_in(sources)
        table = tables.get(task.name) or (next(iter(tables.values())) if len(tables) == 1 else None)
        if table is None:
            raise ProfilerError(
                f"{path} holds no predictions for {task.name}. Give the folder that `profiler run` wrote."
            )
        run = SavedRun(_read_table(table, task), pan=False)
    for target in task.targets:
        _check_labels(run, target)
    return run


def _read_xml(path: Path, sources: list[Source], task: Task, layout: PanFormat) -> SavedRun:
    names, parser, rows = [target.name for target in task.targets], xml_parser(), []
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
            rows.append([author.get("id"), lang or declared, *map(author.get, attributes), file])
    for hidden in sorted(path.glob(".*" if layout.flat else "[!.]*/.*")):
        if hidden.name != TIRA_TRACKING:
            run.fault(_STRAY, hidden.relative_to(path).as_posix())
    return SavedRun(pd.DataFrame(rows, columns=["author_id", "lang", *names, "file"], dtype="str"), True, run.faults)


def _read_table(source: Source, task: Task) -> pd.DataFrame:
    texts = [*task.keys, "lang", "reason", *(target.name for target in task.targets if target.kind == "label")]
    needed = [*task.keys, *(target.name for target in task.targets)]
    table = load_table(source, needed, texts)
    if missing := [name for name in needed if name not in table]:
        raise ProfilerError(f"{source.name} has no {listed(missing)}, so it is not a run of {task.name}.")
    scores = [name for name in table if name.startswith(tuple(f"{target.name}:" for target in task.targets))]
    table = table.assign(**{name: _numbers(table[name]) for name in scores})
    for target in task.targets:
        if target.kind == "labels" and source.suffix == ".csv":
            table[target.name] = table[target.name].astype(object).map(json.loads, na_action="ignore")
    return table.astype({name: "str" for name in texts if name in table}).assign(file=source.parts[-1])


def _numbers(column: pd.Series) -> pd.Series:
    return column.where(np.isfinite(column)) if column.dtype == float else numbers_of(column.astype("str"))


def _check_labels(run: SavedRun, target: Target) -> None:
    """Put labels in the task's letter case, as the official evaluators allow, and null those that are not its own."""
    table, given = run.predictions, run.predictions[target.name]
    if target.kind == "number":
        read = _numbers(given)
    elif target.kind == "label" and target.labels:
        read = given.str.lower().map({label.lower(): label for label in target.labels}).astype("str")
    else:
        return
    wrong = read.isna() & (given.notna() | run.pan)
    wanted = f"one of {listed(target.labels, 12)}" if target.labels else "a number"
    for file, value in zip(table["file"][wrong], given[wrong].fillna(""), strict=True):
        run.fault(f"predictions whose {target.name} is not {wanted}", f"{file} ('{value}')")
    table[target.name] = read
