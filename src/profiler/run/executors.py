"""Where work runs: on threads, in other processes, or on a Dask cluster. They all have one interface."""

import logging
import os
import pickle
import signal
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol, TypeAlias, TypeVar
from uuid import uuid4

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
_KILLED = "A worker process was killed, perhaps for its memory. Try fewer --jobs."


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
            raise ProfilerError(_KILLED) from None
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
class NewProcesses:
    """joblib's workers, for a program that cannot be copied safely. They take a second to start, and are kept."""

    jobs: int

    def map(
        self, work: Work[Shared, Item, Result], shared: Shared, items: Iterable[Item], label: str
    ) -> Generator[Result, None, None]:
        from concurrent.futures.process import BrokenProcessPool

        import joblib

        waiting, threads = list(items), max(parallel.usual_jobs() // self.jobs, 1)
        job = _Job(uuid4().hex, os.getpid(), Path.cwd(), threads, _pickled((work, shared)))
        calls = (joblib.delayed(job.call)(_pickled(item)) for item in waiting)
        try:
            with closing(joblib.Parallel(self.jobs, return_as="generator", batch_size=1)(calls)) as results:
                yield from progress(results, label, len(waiting))
        except BrokenProcessPool:
            raise ProfilerError(_KILLED) from None


@dataclass(frozen=True)
class _Job:
    """Work and what its items share, which a worker opens once, so that they share what it works out too."""

    key: str
    parent: int
    folder: Path
    threads: int
    pickled: bytes = field(compare=False)

    def call(self, item: bytes) -> Any:
        return _call_pickled(*_opened(self), item)


@lru_cache(maxsize=1)
def _opened(job: _Job) -> tuple[Any, Any]:
    if os.getpid() != job.parent:  # joblib may be set to use threads.
        parallel.become_worker(job.threads)
        os.chdir(job.folder)
    return pickle.loads(job.pickled)


def _pickled(value: object) -> bytes:
    """With the code of plugins that were loaded from files, which workers do not have."""
    import cloudpickle

    for module in registry.file_modules():
        cloudpickle.register_pickle_by_value(module)
    return cloudpickle.dumps(value)


@dataclass
class Dask:
    """A cluster's workers, which need share no disk with this machine. Only a few items are taken ahead."""

    client: Any

    def map(
        self, work: Work[Shared, Item, Result], shared: Shared, items: Iterable[Item], label: str
    ) -> Iterator[Result]:
        from distributed import KilledWorker

        def submit(call: Callable[..., Any], *arguments: Any) -> Any:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                return self.client.submit(call, *arguments, pure=False)

        # As tasks' arguments, which the scheduler keeps. Data that was scattered would be lost with its worker.
        loaded = submit(pickle.loads, _pickled(shared))
        futures = (submit(_call_pickled, work, loaded, _pickled(item)) for item in items)
        try:
            yield from progress(in_order(futures, 2 * sum(self.client.nthreads().values()) or 2), label)
        except KilledWorker:
            raise ProfilerError(
                "A part of the work killed every worker that tried it. Give them more memory."
            ) from None


def _call_pickled(work: Callable[[Any, Any], Result], shared: object, item: bytes) -> Result:
    return work(shared, pickle.loads(item))


@contextmanager
def open_executor(scheduler: str | None, jobs: int | None = None, *, forks: bool = False) -> Iterator[Executor]:
    """The workers of a Dask `scheduler`. With none, `jobs` threads, or processes if the work `forks` safely."""
    if scheduler is None:
        yield Processes(jobs) if forks and parallel.may_fork and jobs and jobs > 1 else Threads(jobs)
        return
    DASK.require("--scheduler")
    from distributed import Client

    logging.getLogger("distributed").setLevel(logging.ERROR)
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
