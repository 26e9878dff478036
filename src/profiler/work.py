"""Run long work on several threads, with a progress bar on a terminal."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds a batch in memory, and past this many the interpreter's lock leaves them waiting.
MOST_THREADS = 4


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    """The same items. If going through them takes over a second, a terminal shows a bar."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, delay=1, leave=False, unit="")


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    """The same items, each made on another thread while the one before it is being used."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(list, islice(items, 1))
        while made := coming.result():
            coming = pool.submit(list, islice(items, 1))
            yield made[0]


def in_parallel(
    function: Callable[[Item], Result], items: Sequence[Item], label: str, jobs: int | None = None
) -> Iterator[Result]:
    """`function` of each item, in order, on `jobs` threads: by default one for each core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    pool = ThreadPoolExecutor(jobs or min(cores, MOST_THREADS))
    try:
        yield from progress(pool.map(function, items), label, len(items))
    finally:
        pool.shutdown(cancel_futures=True)
