"""Measure the time and the peak memory of a block."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

SAMPLE_SECONDS = 0.02


@contextmanager
def measuring() -> Iterator[dict[str, float]]:
    """Yields a dict that has `seconds` and `peak_memory_mb`, of the whole process, once the block has ended."""
    process, done, start = psutil.Process(), threading.Event(), time.perf_counter()
    cost = {"seconds": 0.0, "peak_memory_mb": 0.0}

    def sample() -> None:
        while True:
            cost["peak_memory_mb"] = max(cost["peak_memory_mb"], round(process.memory_info().rss / 2**20))
            if done.wait(SAMPLE_SECONDS):
                return

    sampler = threading.Thread(target=sample, daemon=True)
    sampler.start()
    try:
        yield cost
    finally:
        done.set()
        sampler.join()
        cost["seconds"] = round(time.perf_counter() - start, 3)
