"""Run long work on several threads, with a progress bar in a terminal or a notebook."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count, islice, takewhile
from typing import TypeVar

from profiler.support.display import in_notebook

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each job holds a batch in memory, and past this many the interpreter's lock leaves threads waiting.
MOST_JOBS = 8
# Only the command sets this. Another program's threads may hold locks that a copy of it would wait for for ever.
may_fork = False
_worker_threads = 0  # In a copy of the command's process, its share of the cores.


def become_worker(threads: int) -> None:
    """Keep a copy of the command's process to its share of the cores, and from drawing progress bars."""
    global _worker_threads
    _worker_threads = threads
    if os.environ.get("OPENBLAS_NUM_THREADS") != "1" or "sklearn" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)  # With more, OpenMP would wait for ever for threads that were not copied.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # For libraries that it loads later.


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    """The same items. If going through them takes over a second, a terminal or a notebook shows a bar.

    >>> sum(profiler.progress(range(4), "Adding"))
    6
    """
    stream = sys.stdout if in_notebook() else sys.stderr  # A notebook shows the latter as an error.
    if _worker_threads or not (in_notebook() or stream.isatty()):
        return items
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, delay=1, leave=False, unit="", file=stream)


def ahead(items: Iterator[Item], most: int = 1) -> Iterator[Item]:
    """The same items, of which another thread makes up to `most` while the one before them is being used."""
    pool = ThreadPoolExecutor(1)
    try:
        made = in_order((pool.submit(list, islice(items, 1)) for _ in count()), most)
        yield from (item for (item,) in takewhile(bool, made))
    finally:
        pool.shutdown(cancel_futures=True)


def in_order(futures: Iterator[Future[Result]], window: int) -> Iterator[Result]:
    """Their results in order, with no more than `window` of them made ahead."""
    waiting = deque(islice(futures, window))
    while waiting:
        result = waiting.popleft().result()
        waiting.extend(islice(futures, 1))
        yield result


def usual_jobs() -> int:
    """One for each core that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return _worker_threads or min(cores, MOST_JOBS)


def in_parallel(
    function: Callable[[Item], Result], items: Iterable[Item], label: str, jobs: int | None = None
) -> Iterator[Result]:
    """`function` of each item, in order, on `jobs` threads: by default one for each core.

    >>> list(profiler.in_parallel(len, ["one", "three"], "Counting"))
    [3, 5]
    """
    threads, total = jobs or usual_jobs(), len(items) if isinstance(items, Sized) else None
    if total == 1 or threads == 1:
        yield from progress(map(function, items), label, total)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        futures = (pool.submit(function, item) for item in items)
        # Items that are made as they are needed may be large.
        yield from progress(in_order(futures, threads + 1 if total is None else 4 * threads), label, total)
    finally:
        pool.shutdown(cancel_futures=True)
