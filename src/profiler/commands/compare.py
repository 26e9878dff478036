"""`profiler compare`."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from profiler import registry
from profiler.commands.labelled import Labelled, Names, choose_task, labelled, names_of, open_labelled
from profiler.contract import System, Task, Unit
from profiler.errors import ProfilerError
from profiler.evaluation.cost import measuring
from profiler.evaluation.scores import Scores, evaluator_of, score
from profiler.evaluation.splits import ByTime, describe
from profiler.models.archive import versions
from profiler.models.model import fit, with_labels
from profiler.options import Settings, settle
from profiler.readers.inputs import InputLike
from profiler.work import progress
from profiler.writers.atomic import write_text
from profiler.writers.save import frame_digest, save_table

RESULT_FORMAT = 1
Folds = list[tuple[Labelled, Labelled]]


@dataclass(frozen=True, eq=False)
class Result:
    """One system's showing: its scores, its predictions for every tested example, and how they were made."""

    system: str
    scores: Scores
    predictions: pd.DataFrame
    details: dict[str, Any]


def compare(
    input: InputLike,
    output: str | Path | None = None,
    *,
    task: str | None = None,
    system: Names = None,
    truth: str | Path | None = None,
    test: InputLike | None = None,
    test_truth: str | Path | None = None,
    test_from: str | None = None,
    target: Names = None,
    unit: Unit | None = None,
    settings: Settings | None = None,
) -> list[Result]:
    """Train and score systems on the same folds, best first. By default, every system that suits the task.

    The folds are the task's own, unless there is a `test` input, PAN truth files called `test_truth` in this one, or a
    date to `test_from`. Results go to `output/<task>/<dataset>/<system>/` if that is given.
    """
    if test_from and (test is not None or test_truth):
        raise ProfilerError("Give a test set or --test-from, not both.")
    opened = open_labelled(input, task, target, output)
    chosen = choose_task(opened, task, target, unit)
    evaluator = evaluator_of(chosen)
    named = [registry.find_system(chosen, name) for name in names_of(system)]
    systems = list({each.name: each for each in named or registry.systems_for(chosen)}.values())
    settled = settle([*chosen.options, *(option for each in systems for option in each.options)], settings)
    data = labelled(opened, chosen, truth, settled)
    dataset = _dataset(opened.path, truth)
    if test is not None or test_truth:
        held_out = open_labelled(input if test is None else test, chosen, target, output)
        folds, split = [(data, labelled(held_out, chosen, test_truth, settled))], "test set"
        dataset = _dataset(held_out.path, test_truth)
    else:
        splitter = ByTime(start=test_from) if test_from else evaluator.splitter
        rows = [(train, tested) for train, tested in splitter(data.examples, data.truth) if len(train) and len(tested)]
        folds, split = [(data.take(train), data.take(tested)) for train, tested in rows], describe(splitter)
        dataset += f"-from-{_safe(test_from)}" if test_from else ""
    if not folds:
        raise ProfilerError(f"The split ({split}) leaves nothing to train on, or nothing to test. Check the dates.")
    chosen = with_labels(chosen, data.truth)
    details = {
        "format": RESULT_FORMAT,
        "task": chosen.name,
        "dataset": dataset,
        "data_hash": _digest(folds),
        "split": split,
    }
    results = []
    for each in systems:
        own = chosen.options + each.options
        given = {option.name: (settings or {})[option.name] for option in own if option.name in (settings or {})}
        results.append(_enter(chosen, each, settle(own, given), folds, opened.pan_files is not None, details))
        if output is not None:
            variant = "".join(f",{name}={_safe(str(value))}" for name, value in sorted(given.items()))
            _save(results[-1], Path(output, chosen.name, dataset, each.name + variant))
    ranking = evaluator.metrics[0]
    return sorted(results, key=lambda result: result.scores[ranking.name], reverse=ranking.higher_is_better)


def _enter(task: Task, system: System, settings: Settings, folds: Folds, pan: bool, details: dict[str, Any]) -> Result:
    tables = []
    with measuring() as cost:
        for train, test in progress(folds, system.name):
            model = fit(task, system, settings, train.examples, train.truth)
            proposed = model.propose(test.examples)
            tables.append(model.guess(proposed) if pan else model.withhold(proposed))
    predictions = pd.concat(tables, ignore_index=True)
    scores = score(task, pd.concat([test.table for _, test in folds], ignore_index=True), predictions, pan)
    made = {"system": system.name, "settings": settings, "folds": len(folds), "versions": versions()}
    return Result(system.name, scores, predictions, details | made | cost)


def _safe(text: str) -> str:
    return re.sub(r"[^\w.-]+", "_", text).strip(".") or "_"


def _dataset(path: Path | None, truth: str | Path | None) -> str:
    """A name for the data that is tested on. A file is named with its folder, since so many are called posts.csv."""
    place = None if path is None else path.resolve()
    parts = (
        ["table"]
        if place is None
        else [place.name]
        if place.is_dir()
        else [place.parent.name, place.name.split(".")[0]]
    )
    return _safe("-".join([*parts, *([Path(truth).stem] if truth else [])]))


def _digest(folds: Folds) -> str:
    """A hash of the tested examples: their keys, truth and text, in any order."""
    tested = []
    for _, test in folds:
        documents = test.examples.documents
        texts = pd.util.hash_pandas_object(documents.column("text"), index=False, categorize=False).to_numpy() >> 40
        tested.append(test.table.assign(**{"(text)": documents.total(texts.astype(float))}))
    table = pd.concat(tested)
    return frame_digest(table.sort_values([name for name in ("author_id", "post_id", "lang") if name in table]))


def _save(result: Result, folder: Path) -> None:
    save_table(result.predictions, folder / "predictions.jsonl")
    write_text(folder / "scores.json", json.dumps(result.details | result.scores.to_dict(), indent=1) + "\n")
