"""Time whole processes. Peak memory needs a POSIX system."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

PROFILER = [sys.executable, "-m", "profiler"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def timed(*command: str | Path, one_core: bool = False, **environment: str) -> Cost:
    """The wall time of one run of a command, and the peak memory of its largest process."""
    pin = (lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})) if one_core else None
    start = time.perf_counter()
    process = subprocess.Popen(command, env=os.environ | environment, preexec_fn=pin, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def median(runs: Iterable[Cost]) -> Cost:
    """The median time and the highest peak of several runs."""
    costs = list(runs)
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def shared_peak(*command: str | Path) -> float:
    """The peak megabytes of a command and its children together, with shared pages counted once. It needs Linux."""
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_full_info().pss for each in [process, *process.children()]))
        time.sleep(0.01)
    return peak / 2**20
