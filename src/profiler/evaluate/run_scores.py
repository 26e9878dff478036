"""`profiler evaluate` and `profiler validate`: the two commands that read a run back."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from profiler.corpus.targets import Unit
from profiler.errors import ProfilerError, listed
from profiler.evaluate.matching import match, scorable, sentences
from profiler.evaluate.runs import is_per_post, own_task_of, read_run, run_files, tables_in
from profiler.evaluate.scores import Scores, score
from profiler.models.labelled import Names, choose_task, labelled, open_labelled, pan_truth
from profiler.models.model import with_labels
from profiler.plugins import registry
from profiler.plugins.declarations import Task
from profiler.plugins.drawing import draw
from profiler.plugins.options import Settings, settle
from profiler.read.inputs import InputLike, Opened
from profiler.read.pan_truth import SEPARATOR, read_truth
from profiler.read.sources import Source
from profiler.support.files import write_text
from profiler.support.ledger import marked_task as task_in
from profiler.support.protection import protects_inputs

PROTOTEXT = "evaluation.prototext"


@dataclass(frozen=True)
class Validation:
    """What is wrong with a run, a sentence for each kind of fault. It is true if nothing is."""

    task: str
    examples: int
    problems: tuple[str, ...]

    def __bool__(self) -> bool:
        return not self.problems


def _task_of(run: Path, files: list[Source], task: str | None) -> Task:
    """The named task, or else the one that the run's files show."""
    tables = tables_in(files)
    if task is None and (first := next((file for file in files if file.suffix == ".xml"), None)):
        return registry.find(Task, name) if (name := task_in(first.head)) else registry.default_pan_task()
    if task is None and len(tables) != 1:
        found = f"several tasks ({listed(tables, 9)}). Choose one with --task" if tables else "no predictions"
        raise ProfilerError(f"{run} holds {found}.")
    name = task or next(iter(tables))
    if name in tables and name not in [each.name for each in registry.declared(Task)]:
        return own_task_of(tables[name])
    named = registry.find(Task, name)
    per_post = named.also_per_post and name in tables and is_per_post(tables[name])
    return replace(named, unit="post") if per_post else named


@protects_inputs
def evaluate(
    run: str | Path,
    truth: InputLike,
    output: str | Path | None = None,
    *,
    task: str | None = None,
    truth_name: str | None = None,
    target: Names = None,
    unit: Unit | None = None,
    settings: Settings | None = None,
) -> Scores:
    """Score a run, and write `evaluation.prototext` to the folder `output` if that is given.

    `truth` is a PAN truth file, a folder with such files called `truth_name`, or a dump with label columns. An example
    without a prediction counts as wrong.
    """
    files = run_files(Path(run))
    found = None if target else _task_of(Path(run), files, task)
    opened = open_labelled(truth, found, target)
    chosen = found or choose_task(opened, task, target, unit)
    expected = _truth(opened, chosen, truth_name, settle(chosen.options, settings))
    saved = read_run(Path(run), files, chosen)
    predictions = scorable(saved, chosen, expected, Path(run))
    if saved.pan and predictions["lang"].notna().any():  # A lone truth file does not say its language.
        expected["lang"] = expected["lang"].fillna(predictions["lang"]).fillna(predictions["lang"].mode()[0])
    in_pan = saved.pan or opened.pan_files is not None
    scores = score(with_labels(chosen, expected), expected, predictions, in_pan)
    if output is not None:
        write_text(Path(output, PROTOTEXT), scores.to_prototext())
    return scores


def _truth(opened: Opened, task: Task, name: str | None, settings: Settings) -> pd.DataFrame:
    texts = [source for source in opened.sources if source.suffix == ".txt"]
    in_pan = opened.pan_files is not None or any(SEPARATOR.encode() in text.head.replace(b"\0", b"") for text in texts)
    if not (task.pan and in_pan):
        return labelled(opened, task, name, settings, weak=False).table  # The run saw what weak labels are made of.
    truth = (
        read_truth(texts, task)
        if len(opened.sources) == len(texts) == 1 and not name
        else pan_truth(opened, task, name)
    )
    return truth.assign(lang=truth["lang"].fillna(opened.language)) if opened.language else truth


def validate(
    run: str | Path, input: InputLike, *, task: str | None = None, settings: Settings | None = None
) -> Validation:
    """Check a run against the input that it was made from, for what the official evaluators miss or crash on."""
    files, opened = run_files(Path(run)), Opened(input, apart_from=run)
    several = task is None and opened.pan_files is None and len(tables_in(files)) > 1
    tasks = [_task_of(Path(run), files, name) for name in (tables_in(files) if several else [task])]
    examples, problems = 0, []
    for each in tasks:
        saved = read_run(Path(run), files, each)
        if opened.pan_files is not None and each.pan:
            expected = pd.DataFrame([(f.author_id, f.lang) for f in opened.pan_files], columns=["author_id", "lang"])
            if not saved.pan:
                saved.fault("tables where PAN input needs XML files", str(run))
        else:
            expected = draw(each, opened.corpus, settle(each.options, settings))[0].table
        match(saved, each, expected)
        examples += len(expected)
        problems += [f"{each.name}: " * several + sentence for sentence in sentences(saved.faults)]
    return Validation(", ".join(each.name for each in tasks), examples, tuple(problems))
