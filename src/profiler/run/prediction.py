"""The one path from a plan and models to predictions, whatever the input and wherever the work runs."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from profiler.corpus.corpus import Corpus
from profiler.corpus.examples import Examples
from profiler.errors import ProfilerError, counted
from profiler.models.answers import shared_answers
from profiler.models.model import UNDECIDED, Model
from profiler.plugins.declarations import Task
from profiler.plugins.options import call
from profiler.read.skips import Skip
from profiler.run.batches import Batching, Tables, in_batches
from profiler.run.carried import carried
from profiler.run.executors import open_executor
from profiler.run.plan import Partition, Plan, small_files
from profiler.run.summaries import per_author
from profiler.write.pan import GENRE

if TYPE_CHECKING:
    from profiler.run.spilled import SpilledTable

logger = logging.getLogger(__name__)

Write = Callable[[pd.DataFrame], None]


@dataclass(frozen=True, eq=False)
class Job:
    """What to do with each partition.

    Attributes:
        summarise: Tasks on posts give a row for each author.
        choose: The user named no task, so models that do not suit the input are left out.
        pan: The model whose predictions go into a shared task's output, which has a label for every author.
        only_xml: Nobody will see that model's table.
        decide: Tables leave no label open that has scores.
        carry: Columns of the input to copy into the tables.
        compact: The tables are only to be summed up, and take half the memory.
    """

    models: Sequence[Model]
    explain: bool = False
    summarise: bool = False
    choose: bool = False
    pan: Model | None = None
    only_xml: bool = False
    decide: bool = False
    carry: Sequence[str] = ()
    compact: bool = False

    def answer(self, model: Model, batch: Examples) -> pd.DataFrame:
        """A model's predictions for a batch. Doubtful ones are not yet withheld."""
        table = model.propose(batch, explain=self.explain and not (self.summarise and model.task.unit == "post"))
        return _compact(model.task, table) if self.compact else table


def _compact(task: Task, table: pd.DataFrame) -> pd.DataFrame:
    """With scores in single precision, and one list for all the rows that have the same labels."""
    lists: dict[tuple[str, ...], list[str]] = {}
    sets = {
        target.name: table[target.name].map(lambda labels: lists.setdefault(tuple(labels), labels), "ignore")
        for target in task.targets
        if target.kind == "labels"
    }
    scores = [f"{target.name}:{label}" for target in task.targets for label in target.labels]
    return table.astype(dict.fromkeys(scores, np.float32)).assign(**sets)


@dataclass
class Tally:
    """What a run met: each task's examples, reasons for nulls and for open labels, languages, and skipped files."""

    examples: Counter[str] = field(default_factory=Counter)
    reasons: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    left_open: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    languages: set[str] = field(default_factory=set)
    skips: list[Skip] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        """Take in another partition's."""
        self.examples += other.examples
        self.languages |= other.languages
        self.skips += other.skips
        for task, reasons in other.reasons.items():
            self.reasons[task] += reasons
        for task, reasons in other.left_open.items():
            self.left_open[task] += reasons

    def report(self, model: Model, outcome: str = "got null") -> None:
        """Log what was run, and how many examples had each reason for their `outcome`."""
        task = model.task
        logger.info("Ran %s (%s) on %s.", task.name, model.system.name, counted(self.examples[task.name], task.unit))
        for reason, count in self.reasons[task.name].most_common():
            logger.warning("  %s %s: %s.", counted(count, task.unit), outcome, reason)
        for reason, count in self.left_open[task.name].most_common():
            logger.warning("  %s left open: %s.", counted(count, task.unit), reason)
        if self.left_open[task.name]:
            logger.warning("  Their scores are kept: for a group's shares, average the scores. --decide labels them.")


def _count(reasons: pd.Series) -> Counter[str]:
    counts = Counter[str]()
    for reason, count in reasons.value_counts(sort=False).items():
        counts[reason.partition(": ")[0]] += count
    return counts


def _predict_partition(shared: tuple[Job, Batching], partition: Partition) -> tuple[Tables, pd.DataFrame | None, Tally]:
    """What a worker does. It gives each task's table, the rows for any PAN XML, and the tally."""
    job, batching = shared
    corpus, skips = partition.read()
    tables = in_batches(job.answer, corpus, job.models, batching)
    guesses, tally = None, Tally(skips=skips)
    if job.choose:
        languages = corpus.with_post_languages().posts["lang"].fillna("?")
        tally.languages = {*languages.unique(), *corpus.authors["lang"].dropna().unique()}
    for model in job.models:
        task, table = model.task, tables[model.task.name]
        tally.examples[task.name] = len(table)
        reasons, undecided = table["reason"], table[UNDECIDED].to_numpy(bool)
        tally.reasons[task.name] = _count(reasons[~undecided])
        if not (job.decide or job.only_xml):
            tally.left_open[task.name] = _count(reasons[undecided])
        if model is job.pan:
            guesses = shared_answers(model, table).assign(**{GENRE: corpus.authors.get("genre")})
        table = model.withhold(table, decide=job.decide)
        if task.arrange:
            table = call(task.arrange, table)
        if job.summarise and task.unit == "post":
            table = per_author(task, table)
        elif task.unit == "post" and partition.places is not None:
            table = table.set_axis(partition.places)
        tables[task.name] = carried(table, corpus, job.carry)
    return tables, guesses, tally


def execute(plan: Plan, job: Job, write: Write | None = None) -> tuple[dict[str, Iterable[pd.DataFrame]], Tally]:
    """Each task's predictions in parts, and the tally. `write` gets a shared task's as its partitions finish."""
    names, tally = [model.task.name for model in job.models], Tally()
    parts = {name: _holder(plan, number) for number, name in enumerate(names)}
    with open_executor(plan.scheduler, plan.jobs, forks=plan.forks) as executor:
        results = executor.map(_predict_partition, (job, plan.batching), plan.partitions, ", ".join(names))
        for tables, guesses, more in results:
            tally.add(more)
            for name, table in tables.items():
                parts[name].append(table)
            if write:
                with small_files:
                    write(guesses)
    # What another process skipped is known here only through its tally.
    plan.skips.records += set(tally.skips).difference(plan.skips.records)
    return dict(parts), tally


def _holder(plan: Plan, number: int) -> "list[pd.DataFrame] | SpilledTable":
    if plan.spill is None:
        return []
    from profiler.run.spilled import SpilledTable

    return SpilledTable(plan.spill, f"t{number}")


def predict(
    corpus: Corpus,
    *models: Model,
    explain: bool = False,
    decide: bool = False,
    compact: bool = False,
    jobs: int | None = None,
) -> dict[str, pd.DataFrame]:
    """Each model's table of predictions for a corpus, by the name of its task. Labels are text."""
    if twice := [name for name, times in Counter(model.task.name for model in models).items() if times > 1]:
        raise ProfilerError(f"Two of the models are for a task called '{twice[0]}'. Give each in a call of its own.")
    parts, tally = execute(Plan.whole(corpus, jobs), Job(models, explain, decide=decide, compact=compact))
    for model in models:
        tally.report(model)
    return {task: table for task, (table,) in parts.items()}
