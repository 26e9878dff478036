"""Files that spare later processes some work, and that any process can make again."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from profiler.support.files import replacing


def cache_paths(name: str, source: Path) -> list[Path]:
    """Where a file may be: beside the source that it serves, or else in the user's cache folder."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, name)]
    own = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "author-profiler", name)  # noqa: PTH111
    return [source.with_name("__pycache__") / name, own] if source.is_file() else [own]


def keep(paths: Sequence[Path], write: Callable[[Path], object]) -> None:
    """Write a file to the first of these paths that takes it, if any does."""
    for path in paths:
        with suppress(OSError), replacing(path) as draft:
            write(draft)
            return
