"""`profiler compare`."""

import logging
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from profiler.corpus.targets import Unit
from profiler.errors import ProfilerError, explained
from profiler.evaluate.contest import Contest
from profiler.evaluate.folds import Folds
from profiler.evaluate.results import Result, earlier, folder_for, safe, save, variant
from profiler.evaluate.scores import evaluator_of
from profiler.evaluate.splits import configured
from profiler.models.labelled import Names, choose_task, labelled, names_of, open_labelled
from profiler.models.model import with_labels
from profiler.plugins import registry
from profiler.plugins.declarations import System, Task
from profiler.plugins.options import Settings, settle
from profiler.read.inputs import InputLike, Opened
from profiler.run.executors import Executor, open_executor
from profiler.support.protection import protects_inputs

logger = logging.getLogger(__name__)


class SomeFailed(ProfilerError):
    """Some systems failed. The others ran, were saved, and are in `results`."""

    def __init__(self, failures: list[str], results: list[Result]) -> None:
        super().__init__("\n  ".join(["Not everything could be compared:", *failures]))
        self.failures, self.results = failures, results


@protects_inputs
def compare(
    input: InputLike | Opened,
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
    runs: Mapping[str, str | Path] | None = None,
    dataset: str | None = None,
    official: bool = False,
    settings: Settings | None = None,
    scheduler: str | None = None,
    intervals: bool = True,
    resume: bool = False,
) -> list[Result]:
    """Train and score systems on the same folds, best first. By default, every system that suits the task.

    The folds are the task's own, unless there is a `test` input, PAN truth files called `test_truth` in this one, or a
    date to `test_from`. Results go to `output/<task>/<dataset>/<system>/` if that is given. With a Dask
    `scheduler`, a system's folds run on its workers.

    `runs` are folders of finished predictions by name, to score on the test set. With no test set and no system, the
    input is the test set. `official` says that it is the task's official one. With `resume`, a system whose saved
    result is up to date is left out. If one of several systems fails, the rest run before `SomeFailed` is raised.
    """
    held_out, names = test is not None or bool(test_truth), names_of(system)
    if test_from and held_out:
        raise ProfilerError("Give a test set or --test-from, not both.")
    if (runs or official) and not held_out and (names or test_from or not runs):
        raise ProfilerError(
            "--run and --official need a test set. Give --test, or give --run alone with that set as -i."
        )
    opened = input if isinstance(input, Opened) else open_labelled(input, task, target, output)
    chosen = choose_task(opened, task, target, unit)
    evaluator = evaluator_of(chosen)
    named = [registry.find_system(chosen, name) for name in names]
    systems = list({each.name: each for each in named or ([] if runs else _usual(chosen))}.values())
    settled = settle([*chosen.options, *(option for each in systems for option in each.options)], settings)
    data, name = labelled(opened, chosen, truth, settled), _dataset(opened.path, truth)
    if held_out:
        tested = open_labelled(opened.input if test is None else test, chosen, target, output)
        tested.follow(opened)
        folds = Folds.held_out(chosen, settled, data, labelled(tested, chosen, test_truth, settled))
        name = _dataset(tested.path, test_truth)
    elif runs:
        folds = Folds.held_out(chosen, settled, data, data)
    else:
        own = {option.name: settled[option.name] for option in chosen.options}
        folds = Folds.of(chosen, settled, data, configured(evaluator.splitter, own, test_from))
    name += f"-from-{safe(test_from)}" if test_from else ""
    name += variant({each.name: settled[each.name] for each in chosen.options if settled[each.name] != each.default})
    contest = Contest(
        with_labels(chosen, data.truth),
        folds,
        safe(dataset) if dataset else name,
        settings or {},
        opened.pan_files is not None,
        official,
        intervals,
    )
    if clash := {each.name for each in systems} & set(runs or {}):
        raise ProfilerError(f"A run and a system are both called {clash.pop()}. Give the run another name.")
    with open_executor(scheduler, jobs=1) as workers:
        entries = {each.name: partial(_enter, contest, each, workers, output, resume) for each in systems}
        finished = {name: partial(contest.enter_run, name, Path(run)) for name, run in (runs or {}).items()}
        results, failures = _attempt(entries | finished, output)
    ranking = evaluator.metrics[0]
    results.sort(key=lambda result: result.scores[ranking.name], reverse=ranking.higher_is_better)
    if failures:
        raise SomeFailed([f"{chosen.name} on {contest.dataset}, {failure}" for failure in failures], results)
    return results


def _usual(task: Task) -> list[System]:
    """The systems to enter when none is named."""
    systems = [each for each in registry.systems_for(task) if task.general_systems or each.task or not each.features]
    systems = [each for each in systems if not each.slow]
    for system in systems:
        if system.extra and not system.extra.installed:
            logger.warning("Left out %s: it needs `%s`.", system.name, system.extra.command)
    return [system for system in systems if system.extra is None or system.extra.installed]


def _enter(
    contest: Contest, system: System, workers: Executor, output: str | Path | None, resume: bool
) -> Result | None:
    if not resume or output is None:
        return contest.enter(system, workers)
    recipe, saved = contest.recipe(system), earlier(folder_for(Path(output), contest.details(system)))
    if saved and saved.recipe == recipe:
        logger.info("%s on %s: %s is up to date.", contest.task.name, contest.dataset, saved.name)
        return None
    result = contest.enter(system, workers)
    result.details["recipe"] = recipe
    return result


def _attempt(
    entries: Mapping[str, Callable[[], Result | None]], output: str | Path | None
) -> tuple[list[Result], list[str]]:
    results, failures = [], []
    for name, enter in entries.items():
        try:
            result = enter()
        except Exception as error:
            if len(entries) == 1:
                raise
            failures.append(f"{name}: {explained(error)}")
            continue
        if result is not None:
            results.append(result)
            if output is not None:
                save(result, folder_for(Path(output), result.details))
    return results, failures


def _dataset(path: Path | None, truth: str | Path | None) -> str:
    """A name for the data that is tested on. A file is named with its folder, since so many are called posts.csv."""
    parts = ["table"]
    if path is not None:
        place = path.resolve()
        parts = [place.name] if place.is_dir() else [place.parent.name, place.name.split(".")[0]]
    return safe("-".join([*parts, *([Path(truth).stem] if truth else [])]))
