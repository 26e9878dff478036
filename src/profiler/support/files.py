"""Write a file so that it is either whole or untouched."""

import glob
import lzma
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from profiler.errors import ProfilerError

_SCRATCH = ".profiler-draft-"


def _abandoned(folder: Path, prefix: str, suffix: str) -> Iterator[Path]:
    """What processes that were killed left in a folder. Their numbers follow the prefix."""
    for path in folder.glob(f"{glob.escape(prefix)}[0-9]*{suffix}"):
        import psutil

        number = re.split(r"\D", path.name.removeprefix(prefix))[0]
        if len(number) < 10 and not psutil.pid_exists(int(number)):
            yield path


@contextmanager
def scratch(folder: Path | None) -> Iterator[Path]:
    """A hidden folder for work in progress, in the output folder if there is one. It is removed afterwards."""
    folder = folder or Path(tempfile.gettempdir())
    folder.mkdir(parents=True, exist_ok=True)
    for abandoned in _abandoned(folder, _SCRATCH, ""):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=f"{_SCRATCH}{os.getpid()}-", dir=folder) as name:
        yield Path(name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write to, which takes the place of `path` if the block ends well."""
    if path.is_dir():
        raise ProfilerError(f"{path} is a folder. Give the name of a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    for abandoned in _abandoned(path.parent, f".{path.name}.", ".part"):
        abandoned.unlink(missing_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Replace a file with UTF-8 text."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
