"""Run work in copies of this process, where threads would wait for the interpreter's lock."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any, TypeVar

from profiler.errors import ProfilerError
from profiler.support.parallel import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_inherited: list[Callable[[Any], Any]] = []


def _start(function: Callable[[Any], Any]) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    _inherited.append(function)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which stops the work.
    threading.Thread(target=end_with_parent, daemon=True).start()


def _call(item: Any) -> Any:
    return _inherited[-1](item)


def in_forks(function: Callable[[Item], Result], items: Sequence[Item], label: str, count: int) -> Iterator[Result]:
    """`function` of each item, in order. The processes inherit it, so only items and results are pickled."""
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (function,))
    try:
        yield from progress(pool.map(_call, items), label, len(items))
    except BrokenProcessPool:
        raise ProfilerError("A worker process was killed, perhaps for its memory. Try fewer --jobs.") from None
    finally:
        pool.shutdown(cancel_futures=True)
