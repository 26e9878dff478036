"""Share out the folds of a comparison's systems: among other processes, or a Dask cluster's workers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice, product
from typing import cast

import psutil

from profiler.errors import ProfilerError, explained
from profiler.evaluate.contest import Contest, FoldRun
from profiler.evaluate.results import Result
from profiler.plugins.declarations import System
from profiler.run.executors import NewProcesses, Processes, open_executor
from profiler.support import parallel

Scorer = tuple[str, Callable[[], Result]]  # A name, and what gives its result or raises.
FOLD_MEMORY = 5  # How many times the memory that holds the data a fold may take.


def scorers(contest: Contest, systems: Sequence[System], scheduler: str | None, jobs: int | None) -> Iterator[Scorer]:
    """One for each system. Call each before taking the next."""
    numbers = range(len(contest.folds.each))
    # A slow system, and any on one fold, makes better use of all the cores itself.
    shared = [each for each in systems if not each.slow and len(numbers) > 1 and not scheduler]
    jobs = min(jobs or (_affordable_jobs() if parallel.may_fork else 1), len(shared) * len(numbers))
    if jobs > 1:
        yield from _in_processes(contest, shared, jobs)
    with open_executor(scheduler, jobs=1) as executor:
        for system in (each for each in systems if jobs < 2 or each not in shared):
            folds = executor.map(Contest.predict_fold, contest, [(system, each) for each in numbers], system.name)
            yield system.name, partial(contest.score_system, system, folds)


def _affordable_jobs() -> int:
    room = psutil.virtual_memory().available // (FOLD_MEMORY * psutil.Process().memory_info().rss)
    return max(min(parallel.usual_jobs(), room), 1)


def _in_processes(contest: Contest, systems: Sequence[System], jobs: int) -> Iterator[Scorer]:
    """All their folds wait in one queue, so that no core idles while a system's last one runs."""
    size = len(contest.folds.each)

    def attempt(contest: Contest, entry: tuple[System, int]) -> FoldRun | ProfilerError:
        try:
            return contest.predict_fold(entry)
        except Exception as error:
            if len(systems) == 1:
                raise
            return ProfilerError(explained(error))

    def score(system: System) -> Result:
        folds = list(islice(attempts, size))
        if len(folds) < size:
            raise ProfilerError("It was stopped when a worker process was killed.")
        if failed := [each for each in folds if isinstance(each, ProfilerError)]:
            raise failed[0]
        return contest.score_system(system, cast(list[FoldRun], folds))

    workers = Processes(jobs) if parallel.may_fork else NewProcesses(jobs)
    # After an error or Ctrl-C, closing it ends the workers.
    with closing(workers.map(attempt, contest, product(systems, range(size)), "Folds")) as attempts:
        yield from ((system.name, partial(score, system)) for system in systems)
        next(attempts, None)  # To its end, or closing it would stop the workers as after an error.
