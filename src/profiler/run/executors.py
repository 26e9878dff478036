"""Run the same functions on this machine's threads, or on a Dask cluster's workers."""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from profiler.errors import ProfilerError
from profiler.plugins import registry
from profiler.plugins.declarations import Extra
from profiler.support.parallel import in_order, in_parallel, progress

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

DASK = Extra("author-profiler[dask]", ("distributed",))
WAIT_SECONDS = 30


class Executor(Protocol):
    """Somewhere to run things."""

    remote: bool

    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item], label: str
    ) -> Iterator[Result]:
        """`function(shared, item)` for each item, in order. Only a few items are taken ahead."""


class _Threads:
    remote = False

    def __init__(self, jobs: int | None) -> None:
        self.jobs = jobs

    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item], label: str
    ) -> Iterator[Result]:
        return in_parallel(lambda item: function(shared, item), items, label, self.jobs)


class _Dask:
    remote = True

    def __init__(self, client: Any) -> None:
        self.client = client

    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item], label: str
    ) -> Iterator[Result]:
        import cloudpickle
        from distributed import KilledWorker

        def submit(call: Callable[..., Any], *arguments: Any) -> Any:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                return self.client.submit(call, *arguments, pure=False)

        # As tasks' arguments, which the scheduler keeps. Data that was scattered would be lost with its worker.
        loaded = submit(cloudpickle.loads, cloudpickle.dumps(shared))
        futures = (submit(_call, function, loaded, cloudpickle.dumps(item)) for item in items)
        try:
            yield from progress(in_order(futures, 2 * sum(self.client.nthreads().values()) or 2), label)
        except KilledWorker:
            raise ProfilerError(
                "A part of the work killed every worker that tried it. Give them more memory."
            ) from None


def _call(function: Callable[[Any, Any], Result], shared: object, item: bytes) -> Result:
    import cloudpickle

    return function(shared, cloudpickle.loads(item))


@contextmanager
def open_executor(scheduler: str | None, jobs: int | None = None) -> Iterator[Executor]:
    """The workers of a Dask scheduler, or with none `jobs` threads."""
    if scheduler is None:
        yield _Threads(jobs)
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
        yield _Dask(client)
