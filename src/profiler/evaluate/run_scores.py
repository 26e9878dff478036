"""Read a run back, to score it or to validate it."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from profiler.errors import ProfilerError
from profiler.evaluate.matching import match, scorable, sentences
from profiler.evaluate.mistakes import errors_of
from profiler.evaluate.run_records import WRITTEN_ID, output_files
from profiler.evaluate.run_tasks import task_names
from profiler.evaluate.runs import SavedRun, read_run
from profiler.evaluate.scores import Scores, score
from profiler.models.labelled import json_truth_files, labelled, pan_truth
from profiler.models.model import with_labels
from profiler.plugins.declarations import PanFormat, Task
from profiler.plugins.drawing import draw
from profiler.plugins.options import Settings, settle
from profiler.plugins.own_tasks import with_any_labels
from profiler.read.inputs import Opened
from profiler.read.pan_truth import SEPARATOR, read_truth
from profiler.read.shared_task import TaskInput, read_json_truth, records_in, truth_fields
from profiler.read.sources import Source

logger = logging.getLogger(__name__)

PROTOTEXT = "evaluation.prototext"


@dataclass(frozen=True)
class Validation:
    """What is wrong with a run, a sentence for each kind of fault. It is true if nothing is.

    >>> bool(profiler.Validation("affect", 62, problems=("Missing from the run (1): 17.",)))
    False
    """

    task: str
    examples: int
    problems: tuple[str, ...]

    def __bool__(self) -> bool:
        return not self.problems


def score_run(
    run: Path, files: list[Source], truth: Opened, task: Task, truth_name: str | None, settings: Settings, errors: bool
) -> Scores:
    """The scores of a task's predictions among a run's files, and perhaps its `errors`."""
    task = with_any_labels(task)
    saved = read_run(run, files, task)
    languages = set(saved.predictions["lang"].dropna()) if saved.pan else set()
    expected = _json_truth(truth, task, truth_name, files)
    if expected is None:
        expected = _truth(truth, task, truth_name, settings, languages)
    predictions = scorable(saved, task, expected, run)
    if saved.pan and predictions["lang"].notna().any():  # A lone truth file does not say its language.
        expected["lang"] = expected["lang"].fillna(predictions["lang"]).fillna(predictions["lang"].mode()[0])
    task = with_labels(task, expected)
    scores = score(task, expected, predictions, saved.pan or truth.pan_files is not None)
    if not errors:
        return scores
    try:
        truth.read_as(task)
        corpus = truth.corpus
    except ProfilerError:
        corpus = None
        logger.warning("%s has no texts to list with the errors. Give the folder that holds them too.", truth.name)
    return replace(scores, errors=errors_of(task, expected, predictions, corpus))


def without_run(opened: Opened, run: Path, files: list[Source]) -> Opened:
    """The input without the predictions of a run that lies within its folder."""
    if opened.path and opened.path.resolve() in run.resolve().parents:
        names = task_names(run, files)
        predictions = {Path(file.name).resolve() for file in files if file.suffix == ".xml" or file.stem in names}
        opened.sources = [source for source in opened.sources if Path(source.name).resolve() not in predictions]
    return opened


def _json_truth(opened: Opened, task: Task, name: str | None, run: list[Source]) -> pd.DataFrame | None:
    """Truth in JSON records, which need no text. Any task takes records that hold only `id` and its targets."""
    layout = task.pan if task.pan and task.pan.in_json else PanFormat(shape="lines")
    if task.draw or opened.input.columns or (name and layout is not task.pan):
        return None
    files = json_truth_files(opened, task, layout, name)
    if len(opened.sources) > 1:  # The run may lie within the truth's folder.
        said = {Path(file.name).resolve() for file in output_files(run, task, layout)[:1]}
        files = [file for file in files if Path(file.name).resolve() not in said]
    if layout is not task.pan:
        firsts = (next((record for _, _, record in records_in(file, layout)), {}) for file in files)
        files = [file for file, first in zip(files, firsts, strict=True) if {*first} == {*truth_fields(task, layout)}]
    if not files:
        return None
    truth = read_json_truth(files, task, layout)
    opened.skips.report()
    return truth.assign(author_id=truth[task.keys[0]], lang=pd.Series(dtype="str"))


def _is_pan_truth(opened: Opened, task: Task) -> bool:
    heads = (source.head.replace(b"\0", b"") for source in opened.sources if source.suffix == ".txt")
    return bool(task.pan) and (opened.pan_files is not None or any(SEPARATOR.encode() in head for head in heads))


def _truth(opened: Opened, task: Task, name: str | None, settings: Settings, languages: set[str]) -> pd.DataFrame:
    texts = [source for source in opened.sources if source.suffix == ".txt"]
    if not _is_pan_truth(opened, task):
        return labelled(opened, task, name, settings, weak=False).table  # The run saw what weak labels are made of.
    alone = len(opened.sources) == len(texts) == 1 and not name
    truth = read_truth(texts, task, languages) if alone else pan_truth(opened, task, name)
    # A folder may be called `UK` for other reasons than its language.
    named = opened.language if not languages or opened.language in languages else None
    return truth.assign(lang=truth["lang"].fillna(named)) if named else truth


def _checked_ids(saved: SavedRun, records: TaskInput, task: Task, run: Path) -> list[str]:
    """The ids of a shared task's input. A run that writes them in another type, or is a table, gets a fault."""
    ids, table = records.read_ids(), saved.predictions
    if WRITTEN_ID not in table:
        saved.fault(f"tables where this input needs {records.layout.output_pattern}", str(run))
    for key, written in zip(table[task.keys[0]], table.get(WRITTEN_ID, ()), strict=False):
        if ids.get(key, written) != written:
            saved.fault("ids that are strings where the input has numbers, or the reverse", key)
    return list(ids)


def validate_run(
    run: Path, files: list[Source], opened: Opened, tasks: list[Task], settings: Settings | None
) -> Validation:
    """What is wrong with these tasks' predictions among a run's files."""
    examples, problems = 0, []
    for task in tasks:
        saved = read_run(run, files, task)
        in_layout = opened.read_as(task)
        if opened.records:
            expected = pd.DataFrame({task.keys[0]: _checked_ids(saved, opened.records, task, run), "lang": None})
            opened.skips.report()
        elif in_layout and opened.pan_files is not None:
            expected = pd.DataFrame([(f.author_id, f.lang) for f in opened.pan_files], columns=["author_id", "lang"])
            if not saved.pan:
                saved.fault("tables where PAN input needs XML files", str(run))
        else:
            expected = draw(task, opened.corpus, settle(task.options, settings))[0].table
        match(saved, task, expected)
        examples += len(expected)
        prefix = f"{task.name}: " if len(tasks) > 1 else ""
        problems += [prefix + sentence for sentence in sentences(saved.faults)]
    return Validation(", ".join(task.name for task in tasks), examples, tuple(problems))
