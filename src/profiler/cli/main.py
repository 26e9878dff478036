"""The `profiler` program: how it starts, and how it ends."""

import gc
import logging
import sys
from collections.abc import Sequence

from profiler.cli import process
from profiler.errors import ProfilerError


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line. A user's mistake gets a sentence, and a bug a traceback."""
    from profiler.cli.commands import cli

    process.tolerate_any_streams()
    logger = logging.getLogger("profiler")
    logger.setLevel(logging.INFO)
    logger.addHandler(handler := logging.StreamHandler())
    try:
        cli(arguments, prog_name="profiler")
    except ProfilerError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.")
    except MemoryError:
        sys.exit("Error: There is not enough memory. Try a part of the input, or `run` with fewer --jobs.")
    finally:
        logger.removeHandler(handler)


def program() -> None:
    """`main`, as a process of its own."""
    with process.quiet_interrupts():
        process.tune()
        try:
            main()
        finally:
            gc.freeze()
