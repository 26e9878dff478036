"""`profiler compare`."""

import json
import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from profiler import registry
from profiler.commands.labelled import Names, choose_task, labelled, names_of, open_labelled
from profiler.contract import System, Task, Unit
from profiler.errors import ProfilerError
from profiler.evaluation.cost import measuring
from profiler.evaluation.folds import Folds
from profiler.evaluation.scores import Scores, evaluator_of, score
from profiler.evaluation.splits import configured
from profiler.models.archive import versions
from profiler.models.model import fit, with_labels
from profiler.options import Settings, among, settle
from profiler.readers.inputs import InputLike
from profiler.work import progress
from profiler.writers.atomic import write_text
from profiler.writers.save import save_table

logger = logging.getLogger(__name__)

RESULT_FORMAT = 1


@dataclass(frozen=True, eq=False)
class Result:
    """One system's scores, each tested example's truth and prediction, and how they were made."""

    system: str
    scores: Scores
    truth: pd.DataFrame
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
    intervals: bool = True,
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
    systems = list({each.name: each for each in named or _usual(chosen)}.values())
    settled = settle([*chosen.options, *(option for each in systems for option in each.options)], settings)
    data = labelled(opened, chosen, truth, settled)
    dataset = _dataset(opened.path, truth) + (f"-from-{_safe(test_from)}" if test_from else "")
    if test is not None or test_truth:
        held_out = open_labelled(input if test is None else test, chosen, target, output)
        held_out.follow(opened)
        folds = Folds.held_out(chosen, settled, data, labelled(held_out, chosen, test_truth, settled))
        dataset = _dataset(held_out.path, test_truth)
    else:
        own = {option.name: settled[option.name] for option in chosen.options}
        folds = Folds.of(chosen, settled, data, configured(evaluator.splitter, own, test_from))
    changed = {option.name: settled[option.name] for option in chosen.options if settled[option.name] != option.default}
    dataset += _variant(changed)
    chosen = with_labels(chosen, data.truth)
    details = {
        "format": RESULT_FORMAT,
        "task": chosen.name,
        "dataset": dataset,
        "data_hash": folds.digest,
        "split": folds.split,
    }
    results = []
    for each in systems:
        own_settings = settle(chosen.options + each.options, among(chosen.options + each.options, settings))
        results.append(_enter(chosen, each, own_settings, folds, opened.pan_files is not None, details, intervals))
        if output is not None:
            _save(results[-1], Path(output, chosen.name, dataset, each.name + _variant(among(each.options, settings))))
    ranking = evaluator.metrics[0]
    return sorted(results, key=lambda result: result.scores[ranking.name], reverse=ranking.higher_is_better)


def _usual(task: Task) -> list[System]:
    """The systems to enter when none is named."""
    systems = [each for each in registry.systems_for(task) if task.general_systems or each.task or not each.features]
    systems = [each for each in systems if not each.slow]
    for system in systems:
        if system.extra and not system.extra.installed:
            logger.warning("Left out %s: it needs `%s`.", system.name, system.extra.command)
    return [system for system in systems if system.extra is None or system.extra.installed]


def _enter(
    task: Task, system: System, settings: Settings, folds: Folds, pan: bool, details: dict[str, Any], intervals: bool
) -> Result:
    tables = []
    with measuring() as cost:
        for train, test in progress(folds, system.name, len(folds)):
            model = fit(task, system, settings, train.examples, train.truth)
            proposed = model.propose(test.examples)
            tables.append(model.guess(proposed) if pan else model.withhold(proposed))
    predictions = pd.concat(tables, ignore_index=True)
    scores = score(task, folds.tested, predictions, pan, intervals)
    made = {"system": system.name, "settings": settings, "folds": len(folds), "versions": versions()}
    return Result(system.name, scores, folds.tested, predictions, details | made | cost)


def _variant(settings: Settings) -> str:
    return "".join(f",{name}={_safe(str(value))}" for name, value in sorted(settings.items()))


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


def _save(result: Result, folder: Path) -> None:
    save_table(result.predictions, folder / "predictions.jsonl")
    write_text(folder / "scores.json", json.dumps(result.details | result.scores.to_dict(), indent=1) + "\n")
