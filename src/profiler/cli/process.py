"""Settings for a process that is only the command. A program that imports the library keeps its own."""

import ctypes
import gc
import os
import sys

from profiler.support import parallel

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's names for `mallopt`.


def tune() -> None:
    """Call it before the numerical libraries are imported."""
    # Importing them makes a million objects that live to the end. Searching those for garbage, then and at exit, would
    # take a fifth of a usual run.
    gc.set_threshold(1_000_000, 20, 100)
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # Idle BLAS threads would spin beside the batches'.
    os.environ.setdefault("GOMP_SPINCOUNT", "20000")  # On a busy machine, boosting's threads would spin for minutes.
    parallel.may_fork = sys.platform == "linux"
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # Each batch takes the last one's memory, instead of new pages that the system must clear.
        mallopt(_MMAP_THRESHOLD, 32 * 2**20)
        mallopt(_TRIM_THRESHOLD, 256 * 2**20)


def predicting() -> None:
    """For a command whose batches keep every core busy, so that BLAS's own threads would only get in their way."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
