"""Train and score several systems on the same folds."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

from profiler.corpus.own_targets import with_own_types
from profiler.errors import ProfilerError, explained
from profiler.evaluate.contest import Contest
from profiler.evaluate.fold_runs import Scorer, scorers
from profiler.evaluate.folds import Folds, OneFold
from profiler.evaluate.given_runs import RunLike
from profiler.evaluate.results import Result, file_name, folder_for, name_suffix, result_in, save, short_hash
from profiler.evaluate.scores import evaluator_of
from profiler.evaluate.splits import configured
from profiler.models.labelled import labelled, open_labelled
from profiler.models.model import with_labels
from profiler.plugins import registry
from profiler.plugins.declarations import System, Task
from profiler.plugins.options import Settings, among, settle, varied
from profiler.read.inputs import InputLike, Opened

logger = logging.getLogger(__name__)


class SomeFailed(ProfilerError):
    """Some systems failed. The others ran, were saved, and are in `results`.

    >>> profiler.SomeFailed(["linear: out of memory"], results=[]).failures
    ['linear: out of memory']
    """

    def __init__(self, failures: list[str], results: list[Result]) -> None:
        super().__init__("\n  ".join(["Not everything could be compared:", *failures]))
        self.failures, self.results = failures, results


@dataclass(frozen=True)
class Comparison:
    """What to compare, and on which split. The fields are `compare`'s arguments."""

    systems: Sequence[str] = ()
    runs: Mapping[str, RunLike] | None = None
    truth: str | Path | None = None
    test: InputLike | None = None
    test_truth: str | Path | None = None
    test_from: str | None = None
    dataset: str | None = None
    official: bool = False
    settings: Settings | None = None
    intervals: bool = True
    errors: bool = False

    def __post_init__(self) -> None:
        if self.test_from and self.held_out:
            raise ProfilerError("Give a test set or --test-from, not both.")
        runs_alone = self.runs and not self.systems and not self.test_from
        if (self.runs or self.official) and not self.held_out and not runs_alone:
            raise ProfilerError(
                "--run and --official need a test set. Give --test, or give --run alone with that set as -i."
            )

    @property
    def held_out(self) -> bool:
        """Whether there is a test set apart from the training data."""
        return self.test is not None or bool(self.test_truth)


def run_comparison(
    opened: Opened,
    task: Task,
    wanted: Comparison,
    output: str | Path | None = None,
    scheduler: str | None = None,
    resume: bool = False,
    jobs: int | None = None,
) -> list[Result]:
    """`compare`, for an input that is open and a task that is chosen. Each result is saved as soon as it is made."""
    task = varied(task, wanted.settings)
    sign, runs = -1 if evaluator_of(task).metrics[0].higher_is_better else 1, wanted.runs or {}
    named = [registry.find_system(task, name) for name in wanted.systems]
    systems = {each.name: each for each in (named if named or runs else _usual_systems(task))}
    if clash := set(systems) & set(runs):
        raise ProfilerError(f"A run and a system are both called {clash.pop()}. Give the run another name.")
    settings = settle(
        [*task.options, *(option for each in systems.values() for option in each.options)], wanted.settings
    )
    contest = _contest(opened, task, wanted, settings, output)

    recipes = {name: _recipe(contest, each) for name, each in systems.items()} if resume else {}
    due = [each for each in systems.values() if not _is_saved(contest, each, recipes.get(each.name), output)]
    results, failures = [], []
    for name, make_result in chain(scorers(contest, due, scheduler, jobs), _run_scorers(contest, runs)):
        try:
            result = make_result()
        except Exception as error:
            if len(systems) + len(runs) == 1:
                raise
            failures.append(f"{task.name} on {contest.dataset}, {name}: {explained(error)}")
            continue
        result.details.update({"recipe": recipes[name]} if name in recipes else {})
        results.append(result)
        if output is not None:
            save(result, Path(output))
    results.sort(key=lambda each: (each.overlapping, sign * each.scores.metrics["value"].iloc[0]))
    if failures:
        raise SomeFailed(failures, results)
    return results


def in_own_types(result: Result, task: Task) -> Result:
    """A result with its labels as the user gave them."""
    truth, predictions = (with_own_types(table, task.targets) for table in (result.truth, result.predictions))
    return replace(result, truth=truth, predictions=predictions)


def _contest(opened: Opened, task: Task, wanted: Comparison, settings: Settings, output: str | Path | None) -> Contest:
    """Read the truth, make the folds and name the data."""
    data, own_settings = labelled(opened, task, wanted.truth, settings), among(task.options, settings)
    name = trained_on = _data_name(opened.path, wanted.truth)
    if wanted.systems or not wanted.runs:
        data.require_variety(task)
    if wanted.held_out:
        tested = open_labelled(opened.input if wanted.test is None else wanted.test, task, None, output)
        tested.read_as(task)
        tested.follow(opened)
        folds = Folds(data, [OneFold(None, labelled(tested, task, wanted.test_truth, settings))])
        name = _data_name(tested.path, wanted.test_truth)
    elif wanted.runs:
        folds = Folds(data, [OneFold(None, data)])
    else:
        folds = Folds.of(task, data, configured(evaluator_of(task).splitter, own_settings, wanted.test_from))
    name += f"-from-{file_name(wanted.test_from)}" if wanted.test_from else ""
    name += name_suffix(
        {each.name: settings[each.name] for each in task.options if settings[each.name] != each.default}
    )
    return Contest(
        with_labels(task, data.truth),
        folds,
        dataset=file_name(wanted.dataset) if wanted.dataset else name,
        trained_on=trained_on,
        settings=wanted.settings or {},
        pan=opened.pan_files is not None or opened.records is not None,
        official=wanted.official,
        intervals=wanted.intervals,
        errors=wanted.errors,
    )


def _usual_systems(task: Task) -> list[System]:
    """The systems to compare when none is named. A user's own labels may have a task's name, but are not that task."""
    systems = [each for each in registry.systems_for(task) if task.general_systems or each.task or not each.features]
    systems = [each for each in systems if not each.slow and not (task.own and each.task)]
    for system in systems:
        if system.extra and not system.extra.installed:
            logger.warning("Left out %s: it needs `%s`.", system.name, system.extra.command)
    return [system for system in systems if system.extra is None or system.extra.installed]


def _run_scorers(contest: Contest, runs: Mapping[str, RunLike]) -> list[Scorer]:
    return [(name, partial(contest.score_run, name, run)) for name, run in runs.items()]


def _recipe(contest: Contest, system: System) -> str:
    """A hash of the data, the settings and the code that a result would be made from."""
    return short_hash(contest.details(system), registry.code_digest())


def _is_saved(contest: Contest, system: System, recipe: str | None, output: str | Path | None) -> bool:
    saved = result_in(folder_for(Path(output), contest.details(system))) if recipe and output is not None else None
    if saved and saved.recipe == recipe:
        logger.info("%s on %s: %s is up to date.", contest.task.name, contest.dataset, saved.name)
        return True
    return False


def _data_name(path: Path | None, truth: str | Path | None) -> str:
    """A name for an input. A file is named with its folder, since so many are called posts.csv."""
    parts = ["table"]
    if path is not None:
        place = path.resolve()
        parts = [place.name] if place.is_dir() else [place.parent.name, place.name.split(".")[0]]
    return file_name("-".join([*parts, *([Path(truth).stem] if truth else [])]))
