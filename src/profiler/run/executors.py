"""Where work runs: on threads, in copies of this process, or on a Dask cluster. All three have one interface."""

import logging
import os
import signal
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, TypeVar

from profiler.errors import ProfilerError
from profiler.plugins import registry
from profiler.plugins.declarations import Extra
from profiler.support import parallel
from profiler.support.parallel import in_order, in_parallel, progress

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")
Work: TypeAlias = Callable[[Shared, Item], Result]

DASK = Extra("author-profiler[dask]", ("distributed",))
WAIT_SECONDS = 30


class Executor(Protocol):
    """Somewhere to run work."""

    def map(
        self, work: Work[Shared, Item, Result], shared: Shared, items: Iterable[Item], label: str
    ) -> Iterator[Result]:
        """`work(shared, item)` for each item, in order. `label` is for the progress bar."""


@dataclass
class Threads:
    """`jobs` threads, by default one for each core. Only a few items are taken ahead."""

    jobs: int | None

    def map(
        self, work: Work[Shared, Item, Result], shared: Shared, items: Iterable[Item], label: str
    ) -> Iterator[Result]:
        return in_parallel(lambda item: work(shared, item), items, label, self.jobs)


@dataclass
class Processes:
    """Copies of this process, which never wait for one interpreter's lock. Only the results are pickled."""

    jobs: int

    def map(
        self, work: Work[Shared, Item, Result], shared: Shared, items: Iterable[Item], label: str
    ) -> Generator[Result, None, None]:
        from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
        from multiprocessing import active_children, get_context

        waiting, fork = list(items), get_context("fork")
        inherited = lambda number: work(shared, waiting[number]), max(parallel.usual_jobs() // self.jobs, 1)
        pool = ProcessPoolExecutor(self.jobs, fork, _start_process, inherited)
        try:
            yield from progress(pool.map(_call_inherited, range(len(waiting))), label, len(waiting))
        except BrokenProcessPool:
            raise ProfilerError("A worker process was killed, perhaps for its memory. Try fewer --jobs.") from None
        except BaseException:
            for worker in active_children():  # A fold may have minutes to go.
                worker.kill()
            raise
        finally:
            pool.shutdown(cancel_futures=True)


_inherited: list[Callable[[int], Any]] = []


def _start_process(work: Callable[[int], Any], threads: int) -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(1)

    _inherited.append(work)
    parallel.become_worker(threads)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which stops the work.
    threading.Thread(target=end_with_parent, daemon=True).start()


def _call_inherited(number: int) -> Any:
    return _inherited[-1](number)


@dataclass
class Dask:
    """A cluster's workers, which need share no disk with this machine. Only a few items are taken ahead."""

    client: Any

    def map(
        self, work: Work[Shared, Item, Result], shared: Shared, items: Iterable[Item], label: str
    ) -> Iterator[Result]:
        import cloudpickle
        from distributed import KilledWorker

        def submit(call: Callable[..., Any], *arguments: Any) -> Any:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                return self.client.submit(call, *arguments, pure=False)

        # As tasks' arguments, which the scheduler keeps. Data that was scattered would be lost with its worker.
        loaded = submit(cloudpickle.loads, cloudpickle.dumps(shared))
        futures = (submit(_call_pickled, work, loaded, cloudpickle.dumps(item)) for item in items)
        try:
            yield from progress(in_order(futures, 2 * sum(self.client.nthreads().values()) or 2), label)
        except KilledWorker:
            raise ProfilerError(
                "A part of the work killed every worker that tried it. Give them more memory."
            ) from None


def _call_pickled(work: Callable[[Any, Any], Result], shared: object, item: bytes) -> Result:
    import cloudpickle

    return work(shared, cloudpickle.loads(item))


@contextmanager
def open_executor(scheduler: str | None, jobs: int | None = None, *, forks: bool = False) -> Iterator[Executor]:
    """The workers of a Dask `scheduler`. With none, `jobs` threads, or processes if the work `forks` safely."""
    if scheduler is None:
        yield Processes(jobs) if forks and parallel.may_fork and jobs and jobs > 1 else Threads(jobs)
        return
    DASK.require("--scheduler")
    import cloudpickle
    from distributed import Client

    logging.getLogger("distributed").setLevel(logging.ERROR)
    for module in registry.file_modules():  # The workers do not have these files.
        cloudpickle.register_pickle_by_value(module)
    try:
        client = Client(scheduler, timeout=WAIT_SECONDS / 3, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ProfilerError(f"No Dask scheduler answers at {scheduler} ({error}). Check the address.") from None
    with client:
        try:
            client.wait_for_workers(1, WAIT_SECONDS)
        except TimeoutError:
            raise ProfilerError(
                f"The scheduler at {scheduler} has no workers. Start some with `dask worker`."
            ) from None
        yield Dask(client)
