"""Settings for a process that is only the command. A program that imports the library keeps its own."""

import ctypes
import gc
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # glibc's names for `mallopt`.


def tune() -> None:
    """Call it before the numerical libraries are imported."""
    from profiler.support import parallel

    # Importing them makes a million objects that live to the end. Searching those for garbage, then and at exit, would
    # take a fifth of a usual run.
    gc.set_threshold(1_000_000, 20, 100)
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # Idle BLAS threads would spin beside the batches'.
    os.environ.setdefault("GOMP_SPINCOUNT", "20000")  # On a busy machine, boosting's threads would spin for minutes.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow then shares the memory that NumPy has freed.
    parallel.may_fork = sys.platform == "linux"
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # Each batch takes the last one's memory, instead of new pages that the system must clear.
        mallopt(_MMAP_THRESHOLD, 32 * 2**20)
        mallopt(_TRIM_THRESHOLD, 256 * 2**20)
        mallopt(_ARENA_MAX, 1)


def predicting() -> None:
    """For a command whose batches keep every core busy, where BLAS's own threads would only get in their way.

    Call it before NumPy is imported, as making an `Input` does.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def tolerate_any_streams() -> None:
    """Escape what the encoding of standard output or error lacks, and discard what goes to one that is closed."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def quiet_interrupts() -> Iterator[None]:
    """End with one word after Ctrl-C, whatever error a library has made of it. A second one kills the process."""

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        raise KeyboardInterrupt

    def unraisable(fault: Any) -> None:
        if fault.exc_type is KeyboardInterrupt:  # It came in a destructor or a callback, which would swallow it.
            signal.raise_signal(signal.SIGINT)
        elif signal.getsignal(signal.SIGINT) is interrupt:
            sys.__unraisablehook__(fault)

    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # As for a shell's background job.
        yield
        return
    sys.unraisablehook = unraisable
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except BaseException as error:
        said = isinstance(error, SystemExit) and error.code == 1  # By click, which saw the interrupt itself.
        if signal.getsignal(signal.SIGINT) is interrupt or said:
            raise
        sys.exit("Aborted!")
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
